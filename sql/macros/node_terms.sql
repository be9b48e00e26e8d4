-- The kubelet holds a percentage as a 32-bit float, and truncates the product. 100% means none.
-- noqa: disable=ST03
create or replace macro eviction_share(amount, percent) as
case
    when percent >= 100 then 0
    else floor(amount::double * (percent::float / 100::float)::double)::bigint
end;

create or replace macro eviction_kib(kib, percent) as
(eviction_share(kib * 1024, percent) + 1023) // 1024;

-- Public: Every step from advertised to allocatable, for each row of the named table. That must
-- have `profile`, `vcpus` and `memory_mib`. It may also have any argument of `machine_node`, any
-- column of `instance_types`, `capacity_cpu_millicores`, `capacity_ephemeral_bytes`, and a `label`
-- that is passed through.
create or replace macro node_terms(machines, profile_rows := 'profiles') as table (
    with numbered_nodes as materialized (select * from node_inputs(machines, profile_rows)),

    profile_lines as materialized (select * from rule_lines(profile_rows)),

    known_facts as materialized (select * from node_facts('numbered_nodes', 'profile_lines')),

    reserved as (
        select
            id,
            rule_amount(term, amount, 'kube_cpu') as kube_cpu,
            rule_amount(term, amount, 'system_cpu') as system_cpu,
            rule_amount(term, amount, 'kube_memory') as kube_memory,
            rule_amount(term, amount, 'system_memory') as system_memory,
            rule_amount(term, amount, 'eviction_memory') as fixed_memory,
            rule_amount(term, amount, 'filesystem') as filesystem,
            rule_amount(term, amount, 'kube_disk') as kube_disk,
            rule_amount(term, amount, 'system_disk') as system_disk,
            rule_amount(term, amount, 'eviction_disk') as fixed_disk,
            min(amount) filter (where term = 'launcher_capacity') as launcher_capacity
        from rule_values('known_facts', 'profile_lines')
        group by id
    ),

    summed as (
        select
            *,
            fixed_memory + eviction_kib(capacity_kib, eviction_memory_percent) as eviction_memory,
            kube_memory + system_memory + eviction_memory + hugepages as memory_taken,
            coalesce(
                given_filesystem, greatest(0, disk_gib * 1073741824 - filesystem) // 1024 * 1024
            ) as disk,
            fixed_disk + eviction_share(disk, eviction_ephemeral_percent) as eviction_disk,
            -- Karpenter knows the kubelet's settings, but not the kernel's memory or hugepages.
            launcher_capacity - kube_memory - system_memory - fixed_memory
            - eviction_kib(launcher_capacity, eviction_memory_percent) as launcher_memory
        from known_facts
        inner join reserved using (id)
        left join node_refusals('numbered_nodes', profile_rows) using (id)
        left join node_volumes('numbered_nodes') using (id)
    )

    select
        label,
        cloud,
        instance_type,
        profile,
        vcpus,
        memory_mib,
        cpu as capacity_cpu_millicores,
        kube_cpu as kube_reserved_cpu_millicores,
        system_cpu as system_reserved_cpu_millicores,
        greatest(0, cpu - kube_cpu - system_cpu) as allocatable_cpu_millicores,
        capacity_kib as capacity_memory_kib,
        capacity_low_kib as capacity_memory_low_kib,
        capacity_source,
        kube_memory as kube_reserved_memory_kib,
        system_memory as system_reserved_memory_kib,
        eviction_memory as eviction_memory_kib,
        hugepages as hugepages_kib,
        greatest(0, capacity_kib - memory_taken) as allocatable_memory_kib,
        greatest(0, capacity_low_kib - memory_taken) as allocatable_memory_low_kib,
        disk_gib::integer as disk_gib,
        disk as capacity_ephemeral_bytes,
        kube_disk as kube_reserved_ephemeral_bytes,
        system_disk as system_reserved_ephemeral_bytes,
        eviction_disk as eviction_ephemeral_bytes,
        greatest(0, disk - kube_disk - system_disk - eviction_disk) as allocatable_ephemeral_bytes,
        max_pods,
        max_pods_reason,
        reservation_pods,
        case
            when reason is not null then reason
            when capacity_kib <= memory_taken then 'The reservations leave no memory for pods.'
            when cpu <= kube_cpu + system_cpu then 'The reservations leave no CPU for pods.'
        end as unsupported_reason,
        case
            when launcher_memory is not null
                then greatest(0, vcpus::bigint * 1000 - kube_cpu - system_cpu)
        end as launcher_cpu_millicores,
        case when launcher_memory is not null then greatest(0, launcher_memory) end
            as launcher_memory_kib,
        max_volumes
    from summed
);
