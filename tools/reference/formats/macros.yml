# The macros that users may rely on. Their arguments are read from sql/macros.
fit: >-
  Every type, ranked for one kind of pod, with the columns of [a row of `fit`](library.md#fitrow)
  but `not_honoured`, `disk_gib`, `gpus`, `cpu_request_scale`, `qos_class` and `cgroup_…`. Those
  that the command would list come first. `region`, `zone` and `profile` take a name or a list.
alternatives: One machine's [alternatives](library.md#alternative).
fleet_alternatives: >-
  The same for the named table, which has the columns `instance_type`, `region`, `os` and `count`.
type_node: >-
  A row of `nodes` with other settings, or none for an unknown name. `profile_rows` names a table
  to use in place of `profiles`.
machine_node: The same for any machine. It is assumed to support prefix delegation.
node_terms: >-
  A node for each row of the named table, which must have `profile`, `vcpus` and `memory_mib`. It
  may also have any argument of `machine_node`, any column of `instance_types`,
  `capacity_cpu_millicores`, `capacity_ephemeral_bytes`, and a `label` that is passed through.
rates_for: The rates that `--pricing` would choose, in its exact spellings.
prices_at: The prices at a moment, which is in UTC unless it has an offset.
rates_at: The same for all rates.
boot_disk_usd_per_month: >-
  A disk's price with its default IOPS and throughput, or null. io1 and io2 have no default IOPS,
  so only their capacity counts.
volume_usd_per_month: The same with given IOPS and throughput.
is_stale_now: Whether a price is stale by now.
has_expired: Whether it has expired by now.
age_days: Its age by now.
