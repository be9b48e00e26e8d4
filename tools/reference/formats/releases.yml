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
    '`transport/`': 'In a release of over a million rows, a compact copy for `pull`: the database
      without rows (`empty.duckdb.zst`), and the other files concatenated in the order of their
      paths (`charts-YEAR.zst`, `files.zst`). `pull` fills the database without running the publisher''s
      macros, so its bytes differ; for an exact mirror, copy the folder. It fetches every file
      if `catalog.transport.format` is a later one'
JSON for browsers:
  note: Each field has one type, and is null if unknown. `format` is 1. The nodes and prices files
    hold an array for each column, in the order of `instance_type`.
  columns:
  - File under `json/`
  - Holds
  rows:
    '`index.json`': The version and its time; each cloud's profiles, regions and defaults, with
      the paths of their files; the platforms' DaemonSets; the pricing plans that have prices;
      the profiles that charge a fee; the history's files; and what is stale
    '`CLOUD/nodes/PROFILE.json`': Every type's shape, and its columns of `nodes`, from advertised
      down to allocatable
    '`CLOUD/prices/REGION.json`': The prices of the types that the region offers, and its `zones`,
      each with the types that it lacks. `zones` is empty where the region has none, and null
      where they are unknown
    '`CLOUD/hardware.json`': The cloud's rows of `instance_types` and `regions` (see hardware),
      and in `type_paths` each type's file of the next kind
    '`CLOUD/summary.json`': The columns of that file that the calculator needs, and each region's
      `credit`
    '`CLOUD/alternatives.json`': Each type's alternatives with Linux, in the cloud's default region
      or else the first that prices it
    '`CLOUD/ages.json`': For each region and kind of price, such as `linux/spot`, its `stated_at`,
      `stale_at` and `expires_at`. Types whose price is older than the others' are named. Compare
      these times with the reader's clock
    '`gcp/custom.json`': The shapes that a custom type may have, where each series is offered,
      and the rates of their vCPUs and memory
    '`CLOUD/types/NUMBER.json`': Sixteen types, each with its Linux and Windows prices in every
      region, its allocatable under every profile, its prices on the last seven days, and in `history_paths`
      its files of the next kind
    '`history/YEAR/NUMBER.json`, `history/recent/NUMBER.json`': The periods of some types' Linux
      on-demand and spot prices, for a chart. `recent` has those that ended this month or still
      hold. A year has those that ended in its other months, with only each Monday's spot price
    '`plans.json`': The table `plans`, and the paths of the rates and fees files
    '`CLOUD/rates/REGION.OS.json`, `REGION.OS.1yr.json`, `REGION.OS.3yr.json`': A list `instance_types`,
      and an array of their prices for each pricing plan and payment option of that term, with
      the sums paid up front
    '`CLOUD/fees/REGION.json`': The region's `cluster_fees`, `disk_prices` and `node_fees`, with
      an array for each column
    '`profiles.json`': The tables `profiles`, `memory_models` and `eni_corrections`
    '`vectors.json`': Test vectors
    '`schema/NAME.json`': The JSON Schemas of `index`, `nodes`, `prices`, `hardware`, `summary`,
      `alternatives`, `ages`, `custom`, `types`, `history`, `plans`, `rates`, `fees`, `profiles`
      and `vectors`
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
