description: >-
  What each instance type costs in each region that offers it, under each system and pricing plan,
  without disks, traffic or tax. There is no row without a price.
grain: [cloud, instance_type, region, os, plan, term_years, payment]
columns:
  cloud: instance_types
  instance_type: instance_types
  region: offerings
  os:
    type: varchar
    description: The operating system. A Windows price includes the licence.
    required: true
    values: [linux, windows]
  plan:
    type: varchar
    description: The pricing plan, such as on_demand or spot.
    required: true
  term_years:
    type: integer
    description: The length of the commitment. Null without one.
    min: 1
    max: 3
  payment:
    type: varchar
    description: How much is paid up front. Null without a commitment, and where the cloud prices the options alike.
    values: [no_upfront, partial_upfront, all_upfront]
  effective_usd_per_hour:
    type: double
    description: The hourly price, plus the upfront fee spread over every hour of the term. For spot, the cheapest zone's.
    required: true
    min: 0.000001
    max: 100000
  upfront_usd:
    type: double
    description: The fee that is paid up front for one instance. Null where the plan names none.
    min: 0
  max_usd_per_hour:
    type: double
    description: For spot, the price in the dearest zone. Otherwise null.
    min: 0.000001
    max: 100000
  offer_usd_per_hour:
    type: double
    description: For Linux on demand, the rate of the offer given as --azure-offer. It is private; see `offer_rates`.
    min: 0.000001
    max: 100000
  source:
    type: varchar
    description: The source that listed the price; see `sources`.
    required: true
  source_ids:
    type: varchar[]
    description: For Linux on demand, the SKUs or meters that the price was summed from. Otherwise null.
  scraped_at:
    type: timestamp
    description: When the price was last read from the provider, in UTC.
    required: true
  is_stale:
    type: boolean
    description: The price was past `stale_at` when the release was made.
    required: true
  credit:
    type: varchar
    description: For a second-hand price, whose copy it was read from. Null where it came from the provider.
  stated_at:
    type: timestamp
    if_absent: scraped_at
    description: When its source last stated the price, in UTC. A price's age is the time since.
    required: true
  stale_at:
    type: timestamp
    if_absent: usual_stale_at(scraped_at, is_stale)
    description: >-
      From when the price is stale: the end of its source's usual period, or at once if the latest scrape
      failed or was doubted. Null in the sample.
  expires_at:
    type: timestamp
    if_absent: usual_expires_at(scraped_at)
    description: From when the price is too old to use. Null in the sample, and while runs leave its region out.
tests:
  - effective_usd_per_hour <= max_usd_per_hour
