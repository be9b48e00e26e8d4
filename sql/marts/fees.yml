description: >-
  The prices of things other than a machine, such as disks and control planes, each as an hourly figure.
grain: [cloud, region, fee, instance_type]
columns:
  cloud: instance_types
  region: offerings
  fee:
    type: varchar
    description: What is charged for.
    required: true
  instance_type:
    type: varchar
    description: The instance type, where the fee depends on it. Otherwise null.
  effective_usd_per_hour:
    type: double
    description: The price of one unit for an hour. A month is 730 hours.
    required: true
    min: 0
    max: 100000
  source: rates
  source_ids:
    type: varchar[]
    description: The SKUs or meters behind the price, where they are recorded.
  scraped_at: rates
  is_stale: rates
  stated_at: rates
  stale_at: rates
  expires_at: rates
