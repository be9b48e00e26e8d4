description: The scrape behind each part of this release, and the error if the latest one failed.
grain: [cloud, source, region]
columns:
  cloud: instance_types
  source:
    type: varchar
    description: The API call, such as prices or offerings.
    required: true
  region:
    type: varchar
    description: The region asked about, or `global` for a call that covers the whole cloud.
    required: true
  scraped_at:
    type: timestamp
    description: When the scrape in use was fetched, in UTC. Null where there is none, and the unit's rows are missing.
  row_count:
    type: bigint
    description: Rows in the provider's replies, before any filter. Null where no scrape is in use.
    min: 0
  is_stale:
    type: boolean
    description: The latest attempt failed or was rejected.
    required: true
  error:
    type: varchar
    description: >-
      Why the latest attempt failed. It has the provider's error code but never its message, which can
      name an account.
  attempted_at:
    type: timestamp
    description: When the latest attempt ended, in UTC.
    required: true
  run_id:
    type: varchar
    description: The run whose scrape is in use, as the raw archive names it.
  error_code:
    type: varchar
    description: The kind of error, for programs. Null where there is none, or the archive does not say.
    values: [no_credentials, denied, refused, throttled, unavailable, damaged, held_back, rolled_back]
  credit:
    type: varchar
    description: Whose copy of the provider's data this source is. Null where it is the provider's own.
tests:
  - is_stale or scraped_at is not null
