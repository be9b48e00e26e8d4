description: >-
  Linux list prices of each instance type in each region that offers it, without disks, traffic,
  tax or discounts.
grain: [cloud, instance_type, region]
columns:
  cloud: instance_types
  instance_type: instance_types
  region: offerings
  on_demand_usd_per_hour:
    type: decimal(18, 9)
    description: The on-demand price. Null where it is unknown; see unpriced_reason.
    min: 0.000001
    max: 100000
  spot_usd_per_hour:
    type: decimal(18, 9)
    description: The spot price in the cheapest zone. Null where none is published.
    min: 0.000001
    max: 100000
  spot_max_usd_per_hour:
    type: decimal(18, 9)
    description: The spot price in the dearest zone. GCP and Azure have one spot price for a region.
    min: 0.000001
    max: 100000
  offer_usd_per_hour:
    type: decimal(18, 9)
    description: The on-demand rate in the RateCard of the offer given as --azure-offer. Otherwise null.
    min: 0.000001
    max: 100000
  unpriced_reason:
    type: varchar
    description: Why there is no on-demand price. Null where there is one.
  source_ids:
    type: varchar[]
    description: The SKUs or meters that the on-demand price was summed from. Empty without a price.
    json: false
    required: true
  scraped_at:
    type: timestamp
    description: When the oldest reply behind this row was fetched, in UTC.
    json: false
    required: true
  is_stale:
    type: boolean
    description: The row uses older data, because the latest scrape failed or a value is in `doubts`.
    required: true
  credit:
    type: varchar
    description: For a second-hand price, whose copy it was read from. Null where it came from the provider.
    json: false
  withheld_reason:
    type: varchar
    description: Why prices that a second-hand source lists for this row, under any plan, are not published.
    json: false
tests:
  - (on_demand_usd_per_hour is null) = (unpriced_reason is not null)
  - spot_usd_per_hour <= spot_max_usd_per_hour
  - region = lower(region)
