description: >-
  Each row of `prices`, with the period for which it was valid, since the first release. Retired types
  keep their rows. It is a view of `rate_history`, and is quick with a filter on the type or region.
  The macro prices_at(moment) gives the prices at one moment.
view: true
grain: [cloud, instance_type, region, valid_from]
columns:
  cloud: instance_types
  instance_type: instance_types
  region: offerings
  on_demand_usd_per_hour: prices
  spot_usd_per_hour: prices
  spot_max_usd_per_hour: prices
  offer_usd_per_hour:
    type: decimal(18, 9)
    description: As in `rate_history`.
  valid_from:
    type: timestamp
    description: >-
      The time of the first release that saw these prices, in UTC. The provider changed them somewhat
      earlier.
    required: true
  valid_to:
    type: timestamp
    description: The time of the first release that no longer saw them. Null while they are current.
