Places:
  note: '`catalog run` and `schedule` turn Prefect''s telemetry off, unless you set its variables
    yourself.'
  columns:
  - Variable
  - Default
  - Meaning
  rows:
    '`CATALOG_HOME`':
    - your data folder, such as `~/.local/share/instance-catalog`
    - The home. It holds the lock, the build's scratch space, caches and the last run's `summary.md`.
      The path must have no `?`, since DuckDB cannot write to one that does
    '`CATALOG_ARCHIVE`':
    - '`raw/` in the home'
    - 'Where the raw archive is kept: a path, or a bucket''s fsspec URL. Keep it private, since
      replies can name your account'
    '`CATALOG_RELEASES`':
    - '`releases/` in the home'
    - 'Where releases are kept: a path, or a bucket''s fsspec URL. It holds nothing private'
    '`CATALOG_MACHINES`, `CATALOG_PROFILES`':
    - ''
    - Files of your own machines and profiles
    '`PREFECT_API_URL`':
    - ''
    - The Prefect server to report to. Without one, each run starts its own
    '`AWS_ENDPOINT_URL_EC2`, `AWS_ENDPOINT_URL_PRICING`, `AWS_ENDPOINT_URL_SAVINGSPLANS`':
    - AWS's own
    - Where boto3 calls those APIs
    '`FSSPEC_S3_ENDPOINT_URL`':
    - ''
    - Another S3 server for `s3://` addresses
    '`AZURE_STORAGE_ACCOUNT_NAME`':
    - ''
    - The account of `az://` addresses
