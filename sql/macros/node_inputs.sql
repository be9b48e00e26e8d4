-- The first step of node_terms: each machine, numbered, with its profile's plain parameters.
-- Only `profile`, `vcpus` and `memory_mib` must be given; a column that is absent counts as null.
-- noqa: disable=AL03
create or replace macro node_inputs(machines, profile_rows) as table (
    with given as (
        select * from query_table(machines)
        union all by name
        select
            null::varchar as label,
            null::varchar as cloud,
            null::varchar as instance_type,
            null::varchar as architecture,
            null::integer as parent_vcpus,
            null::integer as max_enis,
            null::integer as ipv4_per_eni,
            null::varchar as hypervisor,
            null::boolean as is_bare_metal,
            null::double as local_disk_gib,
            null::integer as max_ephemeral_os_disk_gib,
            null::integer as max_attached_disks,
            null::boolean as is_disk_limit_shared,
            null::integer as max_pods,
            null::bigint as capacity_cpu_millicores,
            null::bigint as capacity_memory_kib,
            null::varchar as capacity_source,
            null::bigint as capacity_ephemeral_bytes,
            null::bigint as hugepages_kib,
            null::integer as disk_gib
        where false
    )

    select
        row_number() over () as id,
        given.label,
        given.cloud,
        given.instance_type,
        given.profile,
        given.architecture,
        given.vcpus,
        given.parent_vcpus,
        given.memory_mib::bigint as memory_mib,
        coalesce(booted.max_enis, given.max_enis) as max_enis,
        coalesce(booted.ipv4_per_eni, given.ipv4_per_eni) as ipv4_per_eni,
        coalesce(given.hypervisor = 'nitro' or given.is_bare_metal, false) as takes_prefixes,
        coalesce(given.hypervisor = 'xen', false) as is_xen,
        given.max_attached_disks,
        given.is_disk_limit_shared,
        given.max_pods as given_pods,
        coalesce(given.capacity_cpu_millicores, given.vcpus::bigint * 1000) as cpu,
        coalesce(given.capacity_cpu_millicores // 1000, given.vcpus) as cpus,
        given.capacity_memory_kib as given_kib,
        coalesce(given.capacity_source, 'given') as given_source,
        given.capacity_ephemeral_bytes as given_filesystem,
        coalesce(given.hugepages_kib, 0) as hugepages,
        coalesce(
            given.disk_gib,
            -- The whole local disk, as far as an OS disk may use it; or else the cache.
            case
                when given.max_ephemeral_os_disk_gib < chosen.local_disk_from_gib then null
                when given.local_disk_gib >= chosen.local_disk_from_gib
                    then least(floor(given.local_disk_gib), given.max_ephemeral_os_disk_gib, 2040)
                when chosen.local_disk_from_gib is not null then given.max_ephemeral_os_disk_gib
            end
        )::integer as given_disk_gib,
        chosen.image,
        chosen.max_pods as default_pods,
        chosen.pods_per_core,
        chosen.pod_addressing,
        chosen.unused_enis,
        chosen.host_network_pods,
        chosen.reserves_for,
        chosen.eviction_memory_percent,
        chosen.eviction_ephemeral_percent
    from given
    inner join query_table(profile_rows) as chosen on given.profile = chosen.profile
    left join eni_corrections as booted
        on given.cloud = 'aws' and given.instance_type = booted.instance_type
);

-- The reason, for each of those machines that its platform refuses.
create or replace macro node_refusals(inputs, profile_rows) as table (
    with entries as (
        select
            profile,
            generate_subscripts(refusals, 1) as position,
            unnest(refusals, recursive := true)
        from query_table(profile_rows)
    ),

    patterns as (
        select
            *,
            unnest(type_patterns) as pattern
        from entries
    )

    select
        node.id,
        arg_min_null(patterns.reason, patterns.position) as reason
    from query_table(inputs) as node
    inner join patterns on node.profile = patterns.profile
    where
        coalesce(node.instance_type, '') glob patterns.pattern
        and coalesce(node.vcpus < patterns.below_vcpus, true)
        and coalesce(node.memory_mib < patterns.below_memory_mib, true)
    group by node.id
);
