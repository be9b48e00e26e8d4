The folder:
  note: In a bucket, a release's files are served as immutable, and `latest.json` and the pages
    as `no-cache`.
  columns:
  - Path
  - Holds
  rows:
    '`*.html`, `calculator/`, `browse/`': The web pages. They need a web server, not a `file://`
      address
    '`v1/latest.json`': The current release's `version`, `created` and `is_sample`, and the releases
      that were `rolled_back`
    '`v1/VERSION/`': One release, with all the files below. A version that ends in `-sample` is
      the sample
    '`datapackage.json`': 'The manifest: every other file''s size and hash, the columns and the
      sources. Under `catalog`: `ancestors`, the doubts that were `confirmed` or `accepted`, and
      in a pulled copy `copy_of`. Parquet files have the type `file`, since Frictionless 5 wrongly
      rejects them as `table`'
    '`TABLE.parquet`': One for each table but the history
    '`catalog.duckdb`': Those tables, the views and the macros
    '`rate_history/open.parquet`': The rows of the history that still hold
    '`rate_history/YYYY-MM.parquet`': The rows that ended in that month, in UTC. An unchanged
      month is a hard link to, or a copy of, the previous release's. A site has the history in
      its latest release only
    '`json/`': '[JSON for browsers](#json-for-browsers)'
    '`learnk8s/instances.json`': '[The learnk8s file](#the-learnk8s-file)'
    '`transport/`': 'In a release of over a million rows, a compact copy for `pull`: the database
      without rows (`empty.duckdb.zst`), and the other files concatenated in the order of their
      paths (`charts-YEAR.zst`, `files.zst`). `pull` fills the database without running the publisher''s
      macros, so its bytes differ; for an exact mirror, copy the folder. It fetches every file
      if `catalog.transport.format` is a later one'
Test vectors:
  columns:
  - List
  - Input
  - '`expected`'
  rows:
    '`nodes`':
    - A `profile` and a `machine`. Where `capacity_memory_kib` is null, estimate it from the group
      `any` of `memory_models`
    - The CPU, memory and pod columns of `nodes`, exactly. Karpenter's own two estimates are under
      `expected_launcher`
    '`fits`':
    - One `pod` shape with its count, what a `node` has available, and its price
    - Columns of `catalog fit`, with fractions to nine digits
    '`packings`':
    - Several `pods` and a `node`
    - How many nodes our packer uses, the lower bound, and the resource that runs out first. Another
      packer may use another number of nodes
What pull does:
  note: It keeps the last address in the home's `pulled-from.json`. Plain http is accepted only
    on loopback.
  columns:
  - If
  - Then
  rows:
    A download is cut off, or the server is busy or is silent for `CATALOG_TIMEOUT_SECONDS` (20): '`pull`
      starts that file again, for up to three tries'
    The file still fails, or is altered or missing: '`pull` changes nothing, and exits with 1'
    Less than 4 kB a second arrives, for 1.5 times that timeout: The same
    The manifest names a path outside its folder, or lists over 20,000 files or 8 GiB: The same,
      before it downloads them
    You press Ctrl-C, or send SIGTERM: '`pull` stops at once and removes `download/`. After `kill
      -9`, the next pull removes it'
    You already have the release: '`pull` verifies it, fetches any damaged files again, and makes
      it current'
    You have a different release with the same version, such as one that you built that day: '`pull`
      refuses. Set `CATALOG_RELEASES` to another folder'
The learnk8s file:
  note: '`learnk8s/instances.json` is an object keyed by `id`, with every type under its cloud''s
    default profile. It cannot say that a price is stale, or that a platform refuses a type.'
  columns:
  - Field
  - Value
  rows:
    '`id`': The cyrb53 hash (seed 0) of `instance_type`, in base 32
    '`name`': The type. On Azure it has no `Standard_`, and has spaces for underscores
    '`cloudProvider`': '`aws`, `gcp` or `azure`'
    '`totalCpu`, `totalMemory`': 'As advertised. CPU is in millicores. Memory is `{"value": MiB,
      "type": "binary"}`, and the value can have a fraction'
    '`os`, `kubelet`, `evictionThreshold`': Each is `{memory, cpu}`. `os` includes what the kernel
      takes, so the total less these three is allocatable
    '`maxPodCount`': '`max_pods`'
    '`costPerHour`': The on-demand price in us-east-1, us-east1 or eastus. Null where the type
      is not priced or not offered there
