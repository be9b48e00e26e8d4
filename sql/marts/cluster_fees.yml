description: What the control plane of one EKS, GKE or AKS cluster costs, whatever its size, before any credit.
grain: [cloud, region, tier]
columns:
  cloud: instance_types
  region: offerings
  tier:
    type: varchar
    description: >-
      Every cloud has `standard` (on GKE, a regional cluster) and `extended`, for a version in extended
      support (on AKS, the Premium tier). GKE also has `zonal` and `autopilot`, and AKS `free` and
      `automatic`. Autopilot and Automatic have further charges, for pods and for vCPUs.
    required: true
  usd_per_hour:
    type: double
    description: The whole fee. For `extended` it includes the standard one.
    required: true
    min: 0
    max: 100000
  is_stale: rates
  stated_at: node_fees
  stale_at: node_fees
  expires_at: node_fees
