Kubernetes objects:
  note: A folder stands for its `.yaml`, `.yml` and `.json` files, at any depth, hidden ones aside.
    Pipe a Helm chart or a Kustomize tree in, rendered. Of an object that is given twice, the
    later counts. A likely misspelling of a field is an error.
  columns:
  - Object
  - Counts as
  rows:
    Deployment, StatefulSet, ReplicaSet, ReplicationController: '`replicas`, or 1'
    HorizontalPodAutoscaler: 'Its target''s replicas: the minimum, or with `--hpa max` the maximum'
    Job, CronJob: 'The pods of one run: `parallelism`, or the remaining completions if they are
      fewer'
    An [operator's](#operators) resource: The pods that the operator makes, unless the input has them
    Pod: One pod, unless its owner is in the input too
    DaemonSet, its pods, static pods: One pod on each node that it selects
    LimitRange, RuntimeClass: Defaults and overhead for pods that are not yet in a cluster
    Namespace: Its labels and annotations decide sidecars and `namespaceSelector`
    StorageClass, PersistentVolumeClaim, PersistentVolume: A volume's disk type, size and zones
    ResourceClaim, ResourceClaimTemplate: GPUs by claim
    Service of type LoadBalancer, Ingress, Gateway: A load balancer, which the bill lists as not
      priced
    Finished pods and Jobs, suspended Jobs, Helm's test hooks, control-plane pods: Nothing
    Windows pods, and any other kind that seems to make pods: Not honoured, unless the input has
      its pods
Placement rules:
  columns:
  - Rule
  - What `fit` does
  rows:
    '`nodeSelector` or required node affinity, on a [well-known label](#well-known-labels) or one that you give with `--node-label KEY=VALUE`': Enforces
      it.
    The same, on any other label: Not honoured. It assumes that every node has the label, and
      `--emit` sets it. A DaemonSet that selects such a label counts only if the assumed labels
      satisfy it, or if the input shows its pods on most nodes.
    Required pod anti-affinity, within or between workloads: Enforces it by host or zone. It treats
      any other topology key as the host, and marks that as not honoured.
    Topology spread by host or zone, with `DoNotSchedule`: Enforces it. Without `--zone`, a spread
      over zones gets three of them, or its `minDomains`.
    '`nvidia.com/gpu`, `amd.com/gpu`, Neuron devices and cores, `google.com/tpu`, EFA, pod ENIs': Counts
      them as the device plugins would.
    Any other extended resource, such as a MIG slice: Ranks no type, since none is known to offer
      it.
    Volumes: Counts each claim against the node's `max_volumes`. It skips claims that are `ReadWriteMany`,
      or whose class or driver names a file share, a bucket or a local disk. A type whose limit
      is unknown is left out, unless you name it or it is your own.
    Ephemeral storage: Makes the boot disk large enough.
    Hugepages: Counts them against `--hugepages`. Without that option it counts them as memory,
      and marks them as not honoured.
    AKS's taint on spot pools: Requires your manifests to tolerate it.
    GKE's taint on Arm nodes: Ignores it, and `--emit` switches it off.
    GKE's taint on GPU and TPU nodes: Not honoured for pods that do not tolerate it, because whether
      GKE sets it depends on the cluster's other pools.
    Preferred affinity, `ScheduleAnyway`: They never block a pod, so `fit` ignores them. `plan` scores those about pods, by host or zone.
    Host ports: One user of a port, protocol and address on each node. No `hostIP` means every
      address
    Required pod affinity: Enforced by host or zone. With it, `fit`'s rows are sized by the scheduler's
      replay, not the tightest packing. Not honoured if its peers are not in the input, or for
      another topology key
    A volume's zone: A class's `allowedTopologies` and a bound volume's node affinity limit the
      pod's nodes. Each StatefulSet replica follows its own claim, if that is in the input
    A volume's disk type: 'Only types that attach it. GKE''s default class (pd-balanced) rules
      out C4, N4 and later series; Azure''s Premium disks need an `s` size. The scheduler does
      not check this, so `plan` applies it to every pool that the pod could land in. If the class
      or claim is not in the input: on Azure only premium sizes are used; on GCP it is taken for
      pd-balanced and not honoured. Another cloud''s class, pd-extreme, Premium v2 and Ultra are
      not honoured'
    GPUs by claim: '`gpu.nvidia.com` and `gpu.amd.com` count as whole cards. Such pods tolerate
      no GPU taint by themselves, so their pool is tainted only if they say so. Selectors, constraints,
      MIG slices, `allocationMode: All`, a claim shared by pods and other device classes are not
      honoured'
    '`--max-pods` on EKS': 'Pods off the host''s network are also limited by the node''s addresses:
      27 on a c5a.large without prefixes. `limited_by` is then `addresses`'
    A node's name, or one `ReadWriteOnce` claim for several replicas: Not honoured
Fleets:
  note: A region may be its code, its display name or one of its zones. A row without an `os`
    runs Linux, and one without a `count` is one machine.
  columns:
  - File
  - Read as
  rows:
    CSV, as any spreadsheet saves it: The columns `type` and `region`, and perhaps `count`, `os`,
      `name` and `state`. Others are ignored. Consoles' headers work too, such as `Instance Type`,
      `VM size`, `Location` or `Availability Zone`
    '`aws ec2 describe-instances`': Its JSON
    '`gcloud compute instances list --format json`': Its JSON, with custom types and N1's GPUs
    '`az vm list`': Its JSON. With `--show-details` it says which machines are stopped
Own machines:
  note: They can use any profile that is not tied to a cloud, and use `kubeadm` by default.
  columns:
  - Field
  - Meaning
  rows:
    '`name`': Required. It must not be the name of a type in the catalogue. Repeat a machine to
      price it in another region.
    '`vcpus`': Required. Hardware threads.
    '`memory`, `memory_gib` or `memory_mib`': Installed memory. `memory` needs its unit. `64Gi`,
      `64 GiB`, `64 GB` and `64G` are all 64 GiB, as makers of RAM mean it; so is 64 under `memory_gb`.
    '`capacity_memory`': '`MemTotal` from `/proc/meminfo`, such as `65761234 kB`. It replaces
      the estimate, and can stand in for `memory`.'
    '`usd_per_hour` or `usd_per_month`': A month is 730 hours. Without either, the machine is
      listed as unpriced.
    '`disk`, `disk_gib` or `disk_gb`': 'Default: the profile''s. `GB` and `TB` are powers of 1000,
      as makers of disks mean them.'
    '`region`': 'Default: `own`.'
    '`architecture`': '`amd64` (the default) or `arm64`.'
    '`gpus`, `gpu_model`, `family`, `notes`': Optional.
Own profiles:
  note: A profile is a copy of `based_on` (default `kubeadm`) that changes only what it names.
    In CSV, write a map as `"cpu=100m,memory=1Gi"`, or use the columns `kube_reserved_cpu`, `kube_reserved_memory`,
    `system_reserved_cpu`, `system_reserved_memory` and `eviction_memory`.
  columns:
  - Field
  - Meaning
  rows:
    '`name`, `based_on`, `description`': '`based_on` may be an earlier profile of the file. The
      new profile runs on the same clouds.'
    '`kubeReserved`, `systemReserved`': 'Maps with the keys `cpu`, `memory` and `ephemeral-storage`.
      Each value is a quantity, a percentage, or the sum of a `base`, an amount `per_pod` and
      `tiers`. A tier''s key is where it ends: `{4Gi: 10%, rest: 1%}`.'
    '`evictionHard`': Signals, each a quantity or a percentage.
    '`maxPods`, `podsPerCore`, `reservedSystemCPUs`': As the kubelet takes them.
    '`disk`': The default disk.
Files of machines and profiles:
  columns:
  - Form
  - Read as
  rows:
    CSV: Commas, semicolons, tabs or bars; title rows above the header; decimal commas and thousands
      marks. Export a workbook as CSV first
    YAML, JSON: 'A list, or a mapping by name, alone or under `machines:` or `profiles:`. Values
      are read as typed: `0750` and `no` are names'
    A field's name: In any letter case, with or without spaces and underscores. A likely misspelling
      is refused, and any other is ignored with a warning
    '`n/a`, `-`, `tbd`': An empty cell
    A row named `Total` or `Sum`, or commented out with `#`: Left out, with a note
    A number with two readings: 'Refused: `1,200` always, `1.024` GiB always, and `1.200` beside
      decimal commas or semicolons'
