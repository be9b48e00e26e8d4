description: >-
  EKS Auto Mode's fee for each node, which is added to the machine's price and which no pricing plan
  discounts. A type without a row cannot run in Auto Mode; it is not free there.
grain: [cloud, instance_type, region, profile]
columns:
  cloud: instance_types
  instance_type: instance_types
  region: offerings
  profile:
    type: varchar
    description: The profile whose nodes pay it.
    required: true
  usd_per_hour:
    type: double
    description: The fee for one node.
    required: true
    min: 0
    max: 100000
  is_stale: rates
  stated_at:
    type: timestamp
    json: false
    description: When its source last stated the price, in UTC.
  stale_at:
    type: timestamp
    json: false
    description: From when the price is stale; see `rates`.
  expires_at:
    type: timestamp
    json: false
    description: From when the price is too old to use; see `rates`.
