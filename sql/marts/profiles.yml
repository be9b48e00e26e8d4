description: >-
  Each platform's rules for reservations and pod limits, as data. A rule computes an amount from a
  machine's size, in the unit that its column names, and a null rule gives 0.
  docs/explanations/nodes.md explains
  how to evaluate one.
grain: [profile]
columns:
  profile:
    type: varchar
    description: The profile's name.
    required: true
  platform:
    type: varchar
    description: The Kubernetes service or distribution.
    required: true
  description:
    type: varchar
    description: The version, image and network mode that it stands for.
    required: true
  cloud:
    type: varchar
    description: The provider whose types it applies to. Null means any.
  is_default:
    type: boolean
    description: The profile that its cloud's types get unless another is asked for.
    required: true
  is_confirmed:
    type: boolean
    description: The vendor's documentation or source shows the rule.
    required: true
  source:
    type: varchar
    description: Where the rules come from, as URLs separated by spaces.
    required: true
  image:
    type: varchar
    description: >-
      The node image, where the profile fixes one. GKE's images have their own memory models.
  max_pods:
    type: integer
    description: >-
      The pod limit. It applies if the node's addresses do not limit its pods, or if its interface
      limits are unknown.
    required: true
    min: 1
  pods_per_core:
    type: integer
    description: The kubelet's podsPerCore. 0 means no such limit.
    required: true
    min: 0
  pod_addressing:
    type: varchar
    description: >-
      How interfaces limit pods: not at all, by secondary addresses, or by prefixes of 16.
    required: true
    values: [none, secondary, prefix]
  unused_enis:
    type: integer
    description: How many of the node's interfaces give no addresses to pods.
    required: true
    min: 0
  host_network_pods:
    type: integer
    description: Pod slots added for pods that need no address.
    required: true
    min: 0
  pod_cap:
    type: &rule >-
      struct(summary varchar, basis varchar, per bigint, step bigint, lines struct(only_for varchar[],
      above bigint, up_to bigint, base bigint, rate bigint, divisor bigint, carry bigint,
      per_pod bigint, extra bigint, extra_above_pods bigint)[])
    description: The rule for the most pods, however many addresses there are. Null means no cap.
  reserves_for:
    type: varchar
    description: >-
      Which number of pods the reservations are sized for: the node's pod limit (`max_pods`), or what
      the secondary addresses of all its interfaces allow (`addresses`).
    required: true
    values: [max_pods, addresses]
  kube_reserved_cpu_millicores:
    type: *rule
    description: The rule for kubeReserved CPU.
  system_reserved_cpu_millicores:
    type: *rule
    description: The rule for systemReserved CPU.
  kube_reserved_memory_kib:
    type: *rule
    description: The rule for kubeReserved memory.
  system_reserved_memory_kib:
    type: *rule
    description: The rule for systemReserved memory.
  eviction_memory_kib:
    type: *rule
    description: The rule for the hard memory.available threshold, where it is an amount.
  eviction_memory_percent:
    type: double
    description: That threshold where it is a share of capacity. Otherwise 0.
    required: true
    min: 0
    max: 100
  default_disk_gib:
    type: *rule
    description: The rule for the disk size that is assumed.
    required: true
  local_disk_from_gib:
    type: integer
    description: >-
      A local disk that can hold an OS disk of at least this size is the default disk, up to 2040 GiB.
      Null means never.
  filesystem_bytes:
    type: *rule
    description: The rule for what partitions and the filesystem take of the disk.
  kube_reserved_ephemeral_bytes:
    type: *rule
    description: The rule for kubeReserved ephemeral storage.
  system_reserved_ephemeral_bytes:
    type: *rule
    description: The rule for systemReserved ephemeral storage.
  eviction_ephemeral_bytes:
    type: *rule
    description: The rule for the hard nodefs.available threshold, where it is an amount.
  eviction_ephemeral_percent:
    type: double
    description: That threshold where it is a share of the filesystem. Otherwise 0.
    required: true
    min: 0
    max: 100
  other_evictions:
    type: varchar
    description: >-
      Hard thresholds that take nothing from allocatable, as --eviction-hard spells them. Null where
      they are not known.
  refusals:
    type: struct(type_patterns varchar[], below_vcpus integer, below_memory_mib bigint, reason varchar)[]
    description: >-
      Machines that the platform refuses or advises against. An entry applies if one of its patterns
      matches the type's whole name (* is any text) and the machine is under its limits. The first that
      applies gives nodes.unsupported_reason, so one without a reason is an exception to those after it.
    required: true
  launcher_capacity_memory_kib:
    type: *rule
    description: >-
      The rule for the memory capacity that the launcher, such as Karpenter, assumes before it has
      seen a node. Null where no launcher chooses types.
tests:
  - cloud is not null or not is_default
