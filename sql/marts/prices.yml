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
    description: The on-demand rate of the offer given as --azure-offer. It is private; see `offer_rates`.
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
    description: When the release was made, one of its prices was stale, or its shape or offering was carried forward.
    required: true
  credit:
    type: varchar
    description: For a second-hand price, whose copy it was read from. Null where it came from the provider.
    json: false
  withheld_reason:
    type: varchar
    description: Why prices that a second-hand source lists for this row, under any plan, are not published.
    json: false
  stated_at:
    type: timestamp
    if_absent: >-
      rate_scraped_at(prices.instance_type, prices.region, 'on_demand')
    description: When its source last stated the on-demand price, in UTC. Null without a price.
    json: false
  stale_at:
    type: timestamp
    if_absent: >-
      usual_stale_at(rate_scraped_at(prices.instance_type, prices.region, 'on_demand'), is_stale)
    description: From when the on-demand price is stale; see `rates`.
    json: false
  expires_at:
    type: timestamp
    if_absent: >-
      usual_expires_at(rate_scraped_at(prices.instance_type, prices.region, 'on_demand'))
    description: From when the on-demand price is too old to use; see `rates`.
    json: false
  spot_stated_at:
    type: timestamp
    if_absent: >-
      rate_scraped_at(prices.instance_type, prices.region, 'spot')
    description: When its source last stated the spot price, in UTC. Null without a price.
    json: false
  spot_stale_at:
    type: timestamp
    if_absent: >-
      usual_stale_at(rate_scraped_at(prices.instance_type, prices.region, 'spot'), is_stale)
    description: From when the spot price is stale.
    json: false
  spot_expires_at:
    type: timestamp
    if_absent: >-
      usual_expires_at(rate_scraped_at(prices.instance_type, prices.region, 'spot'))
    description: From when the spot price is too old to use.
    json: false
  spot_unpriced_reason:
    type: varchar
    description: Why there is no spot price, where one has expired. Otherwise null.
    json: false
tests:
  - (on_demand_usd_per_hour is null) = (unpriced_reason is not null)
  - spot_usd_per_hour <= spot_max_usd_per_hour
  - region = lower(region)
