description: >-
  What a boot disk or a volume costs. AWS and GCP bill by the GiB, and Azure by the smallest tier that holds
  the disk. The macro `boot_disk_usd_per_month` does the sum.
grain: [cloud, region, disk_type, tier]
columns:
  cloud: instance_types
  region: offerings
  disk_type:
    type: varchar
    description: >-
      As the cloud's API names it. AWS: gp2, gp3, io1, io2, st1, sc1 and standard, which also pays for
      each request. GCP: pd-standard, pd-balanced, pd-ssd, hyperdisk-balanced.
      Azure: Premium_LRS, Premium_ZRS, StandardSSD_LRS, StandardSSD_ZRS, and Ephemeral, which is free.
    required: true
  tier:
    type: varchar
    description: Azure's tier, such as P10. Null for a disk that is billed by the GiB.
  max_size_gib:
    type: integer
    description: The largest disk of the tier.
    min: 1
  usd_per_month:
    type: double
    description: The price of one disk of the tier. A Standard SSD also pays for its operations.
    min: 0
  usd_per_gib_month:
    type: double
    description: The price of each GiB, where there are no tiers.
    min: 0
  usd_per_iops_month:
    type: double
    description: >-
      The price of each provisioned IOPS: all of them on io1 and io2, and otherwise those above the free
      3,000.
    min: 0
  usd_per_mib_per_second_month:
    type: double
    description: The price of each MiB/s above the free 125 (gp3) or 140 (Hyperdisk).
    min: 0
  billed_iops_per_gib:
    type: double
    description: >-
      A new disk can get more IOPS by default than are free. This is how many billed IOPS each GiB adds.
    required: true
    min: 0
  most_billed_iops:
    type: integer
    description: The most billed IOPS that one disk gets by default.
  billed_mib_per_second_per_gib:
    type: double
    description: >-
      A new disk can get more throughput by default than is free. This is how many billed MiB/s each GiB
      adds.
    required: true
    min: 0
  most_billed_mib_per_second:
    type: integer
    description: The most billed MiB/s that one disk gets by default.
  is_stale: rates
  stated_at: node_fees
  stale_at: node_fees
  expires_at: node_fees
  usd_per_iops_month_over_32000:
    type: double
    description: On io2, the lower price of each IOPS from 32,001 to 64,000.
    min: 0
  usd_per_iops_month_over_64000:
    type: double
    description: On io2, the price of each IOPS above 64,000.
    min: 0
tests:
  - (usd_per_month is null) != (usd_per_gib_month is null)
