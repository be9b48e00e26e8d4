description: >-
  Each row of `rates` and `fees`, with the period for which it was valid, since the first release.
  Retired types keep their rows. The macro rates_at(moment) gives the rates at one moment.
by_month: true
grain: [cloud, instance_type, region, os, plan, term_years, payment, fee, valid_from]
columns:
  cloud: instance_types
  instance_type:
    type: varchar
    description: The instance type. Null for a fee that does not depend on one.
  region: offerings
  os:
    type: varchar
    description: As in `rates`. Null for a fee.
  plan:
    type: varchar
    description: As in `rates`. Null for a fee.
  term_years: rates
  payment: rates
  fee:
    type: varchar
    description: As in `fees`. Null for a machine's rate.
  effective_usd_per_hour:
    type: double
    description: As in `rates` or `fees`.
    required: true
  upfront_usd: rates
  max_usd_per_hour: rates
  offer_usd_per_hour:
    type: double
    description: Null in a release's files, since the history is of list prices.
  valid_from: price_history
  valid_to: price_history
  was_reverted:
    type: boolean
    description: >-
      Whether the provider listed this large move for a few nights, and then returned to the price
      before.
    required: true
    if_absent: "false"
tests:
  - offer_usd_per_hour is null
  - valid_from < valid_to
