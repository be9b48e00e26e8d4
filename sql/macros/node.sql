-- One node, with the columns of `nodes`.
-- noqa: disable=ST03,AM04

-- Public: A row of `nodes` for any machine: `from machine_node('tiered', 8, 32768)`. It is assumed
-- to support prefix delegation.
create or replace macro machine_node(
    profile, vcpus, memory_mib, max_pods := null, capacity_memory_kib := null,
    hugepages_kib := null, disk_gib := null, cloud := null, architecture := null,
    max_enis := null, ipv4_per_eni := null, profile_rows := 'profiles'
) as table (
    with one_machine as (
        select
            profile::varchar as profile,
            vcpus::integer as vcpus,
            memory_mib::bigint as memory_mib,
            max_pods::integer as max_pods,
            capacity_memory_kib::bigint as capacity_memory_kib,
            hugepages_kib::bigint as hugepages_kib,
            disk_gib::integer as disk_gib,
            cloud::varchar as cloud,
            architecture::varchar as architecture,
            max_enis::integer as max_enis,
            ipv4_per_eni::integer as ipv4_per_eni,
            'nitro' as hypervisor
    )

    select * exclude (label) from node_terms('one_machine', profile_rows := profile_rows)
);

-- Public: A row of `nodes` with other settings, or none for an unknown name: `from
-- type_node('m5.large', 'eks-bottlerocket', max_pods := 110)`. `profile_rows` names a table to use
-- in place of `profiles`.
create or replace macro type_node(
    type_name, profile_name, max_pods := null, hugepages_kib := null, disk_gib := null,
    profile_rows := 'profiles'
) as table (
    with one_type as (
        select
            listed.*,
            known.profile,
            max_pods::integer as max_pods,
            hugepages_kib::bigint as hugepages_kib,
            coalesce(disk_gib::integer, known.disk_gib) as disk_gib,
            known.capacity_source,
            case
                when known.capacity_source in ('measured', 'given') then known.capacity_memory_kib
            end as capacity_memory_kib
        from instance_types as listed
        inner join nodes as known
            on listed.cloud = known.cloud and listed.instance_type = known.instance_type
        where lower(listed.instance_type) = lower(type_name) and known.profile = profile_name
    )

    select * exclude (label) from node_terms('one_type', profile_rows := profile_rows)
);
