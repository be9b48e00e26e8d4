description: >-
  What a node costs for each allocatable core, GiB and pod slot, in each region that offers its type.
  Each of those figures divides the node's whole price, including any platform fee, so do not add them
  up.
view: true
grain: [cloud, instance_type, profile, region]
columns:
  cloud: instance_types
  instance_type: instance_types
  profile: profiles
  region: offerings
  allocatable_cpu_millicores: nodes
  allocatable_memory_kib: nodes
  max_pods: nodes
  unsupported_reason: nodes
  on_demand_usd_per_hour: prices
  spot_usd_per_hour: prices
  is_stale: prices
  usd_per_core_hour:
    type: double
    description: >-
      The on-demand price per allocatable core. Null without a price, or where nothing is
      allocatable.
  usd_per_gib_hour:
    type: double
    description: >-
      The on-demand price per allocatable GiB. Null without a price, or where nothing is
      allocatable.
  usd_per_pod_hour:
    type: double
    description: >-
      The on-demand price per pod slot. Null without a price, or where nothing is allocatable.
  spot_usd_per_core_hour:
    type: double
    description: >-
      The spot price per allocatable core. Null without a price, or where nothing is allocatable.
  spot_usd_per_gib_hour:
    type: double
    description: >-
      The spot price per allocatable GiB. Null without a price, or where nothing is allocatable.
  spot_usd_per_pod_hour:
    type: double
    description: >-
      The spot price per pod slot. Null without a price, or where nothing is allocatable.
  fee_usd_per_hour:
    type: double
    description: >-
      What the platform adds to the machine's price: EKS Auto Mode's fee, and otherwise 0. Where Auto
      Mode lists none it is null, and so are the prices per core, GiB and pod.
  price_age_days:
    type: double
    description: Where one of the row's prices is stale now, the days since the oldest was last stated. Otherwise null.
