The calculator:
  note: Keys follow the `#`, as in `index.html#pod=250m,512Mi,40&pod=2,8Gi,6,4,8Gi&daemonset=100m,128Mi&cloud=aws,us-east-1,eks-al2023-prefix`.
    Commas separate a key's values, each percent-encoded, and those at the end may be left out.
  columns:
  - Key
  - Values
  rows:
    '`pod`, repeated': CPU request, memory request, count, CPU limit, memory limit, GPUs. Up to 20 kinds
    '`daemonset`, repeated': CPU request, memory request
    '`machine`, repeated': Name, vCPUs, memory, dollars an hour, profile, max pods, GPUs
    '`cloud`, repeated': Cloud, region, profile. Without this key, all clouds are at their defaults.
      An empty one means no cloud
    '`unticked`, repeated': The same, for a cloud that is left out
    '`prices`': '`spot`, `1yr`, `3yr`, or one plan as `--pricing` takes it: `savings_plan_compute:3:all_upfront`'
    '`zones`': 2 to 6
    '`survive`': '`node` or `zone`'
    '`gpu_maker`': '`nvidia` or `amd`'
    '`platform`': '`no` leaves out the platform''s DaemonSets'
    '`memory`': '`best`'
    '`arch`': '`amd64` or `arm64`'
    '`min_nodes`, `min_cpu_score`': A number
    '`include`': Any of `burstable`, `deprecated` and `unsupported`
    '`search`': A name however spaced (`D4s v5`), a model with its memory (`a100 80gb`), or `gpu`,
      `nvidia`, `amd`, `intel`, `graviton` or `arm`
    '`sort`': A column such as `cpu_work` or `nodes`, or `-nodes` for descending
    '`type`': The chosen cloud and type
    '`release`': A version
The catalogue:
  note: As in `catalogue.html#cloud=aws,gcp&region=aws,eu-west-1&prices=3yr&vcpus=8..16`.
  columns:
  - Key in the catalogue
  - Value
  rows:
    '`search`': 'A name, a model or a plain word: `m5 large`, `a100 80gb`, `amd`'
    '`cloud`': 'The clouds to list: `aws,gcp`'
    '`region`': 'A cloud and its region: `aws,eu-west-1`. Repeat it for each cloud'
    '`prices`': '`on-demand`, `spot`, `1yr`, `3yr`, or one plan: `reserved_standard:3:all_upfront`'
    '`os`': '`windows`'
    '`priced`': '`yes` leaves out the types without such a price'
    A column's name: 'A filter: `vcpus=4..16`, `memory_gib=64..`, `category=memory`, `is_burstable=no`'
    '`columns`': The columns to show, named as in the CSV's header
    '`sort`': A column's name. With `-` before it, the largest comes first
    '`compare`, `view`': '`compare=aws,m5.large`, up to four times. `view=compare` puts them side
      by side'
    '`release`': A version
A type's view:
  columns:
  - Key
  - Value
  rows:
    '`cloud`, `type`': As in `type.html#cloud=aws&type=m5.large`. A GCP custom type works too
    '`region`, `profile`, `prices`, `os`, `release`': What to show it under
    '`sort`': 'For its regions: `region`, `on-demand`, `spot`, `1yr` or `3yr`'
Marks:
  columns:
  - Mark
  - Meaning
  rows:
    ≈: 'The figure rests on an estimate: the memory that the kernel keeps, or platform DaemonSets
      whose requests vary by version'
    sample: The release is the sample, with past prices
    stale, 5 days: Its source last stated the price that long ago, which is beyond its usual period
    second hand: The price is from a third party's copy, which the notice credits
    shape in doubt: The provider's figure for the type changed oddly, and the safer one is used
    unconfirmed: The vendor does not publish this profile's reservations
    burstable, deprecated, retired, unsupported: Not ranked unless you ask under **More options**
    unpriced: The type has no price under this plan, or its price has expired
    + system pool: Its nodes cannot be AKS's system pool, which costs extra
    unknown: The release lacks the fact. A filter leaves such types out, and counts them
    not offered: The region does not list the type
    not listed: Public sources have no price for it there. Whether it is offered is unknown
    no price: The region lists it, without a price under this plan
