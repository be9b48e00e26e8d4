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
    description: The latest attempt failed or was rejected, or the scrape in use is past `stale_at`.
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
    values: [no_credentials, denied, refused, throttled, unavailable, damaged, held_back, rolled_back, frozen]
  credit:
    type: varchar
    description: Whose copy of the provider's data this source is. Null where it is the provider's own.
  stated_at:
    type: timestamp
    if_absent: scraped_at
    description: >-
      When the source last stated these rows, in UTC: the time of the scrape, or the date of a file that
      is rebuilt on a schedule. Null where no scrape is in use.
  stale_at:
    type: timestamp
    if_absent: usual_stale_at(scraped_at, false)
    description: When the source's usual period ends, counted from `stated_at`. Null in the sample.
  expires_at:
    type: timestamp
    if_absent: usual_expires_at(scraped_at)
    description: When its prices expire. Null in the sample, and while runs leave the unit out.
  is_expired:
    type: boolean
    if_absent: "false"
    description: It was past `expires_at` when the release was made, so its prices are not published.
    required: true
  is_left_out:
    type: boolean
    if_absent: "false"
    description: The user's own --cloud or --region kept the latest run from it.
    required: true
tests:
  - is_stale or scraped_at is not null
