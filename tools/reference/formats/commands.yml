What verify compares:
  note: A node's type is its label `node.kubernetes.io/instance-type`, or else the machine of
    your own that has its name. Its labels and `providerID` show a provider that we do not cover.
    GKE's disk reservation is checked only for the default disk.
  columns:
  - Term
  - Differs when
  - Causes that it recognises
  rows:
    capacity cpu:
    - The node's CPU count is not its type's
    - Simultaneous multithreading is off
    capacity memory:
    - It is below our low estimate, or over 2% above our best estimate
    - A crash kernel, a confidential VM, a wrong type label
    hugepages:
    - Any are preallocated
    - ''
    max pods:
    - It is not the profile's
    - '`maxPods` was set, or the managed node group also has a smaller type'
    reserved cpu, memory, ephemeral-storage:
    - Capacity less allocatable is not what the rule gives for the node's own CPUs, memory and
      pods
    - GKE image streaming, a reservation sized for `maxPods`, a percentage or missing eviction
      signal, `reservedSystemCPUs`, other flags
    '`--configz`':
    - '`kubeReserved`, `systemReserved`, `evictionHard`, `reservedSystemCPUs` or `podsPerCore`
      is not the profile''s'
    - ''
    '`off_defaults`':
    - '`imageGCHighThresholdPercent`, `imageGCLowThresholdPercent`, `imageMinimumGCAge`, `failSwapOn`,
      `shutdownGracePeriod` or `enforceNodeAllocatable` is not the kubelet''s default'
    - ''
Exit status:
  note: Answers go to standard output, and notes and errors to standard error. In CSV, text that
    a spreadsheet would run as a formula gets a leading `'`.
  columns:
  - Status
  - Meaning
  rows:
    '0': The command succeeded, even if `fit` found no type or `verify` found differences
    '1': 'The command failed, and published nothing. From `status`: there is no release, or it
      is damaged or too old'
    '2': An option or an input file is wrong
    '3': 'A release was published, but parts of it are stale, missing or in doubt. From `export-site`:
      the site was written, but is near its size limit'
