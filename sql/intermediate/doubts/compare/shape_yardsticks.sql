-- The fields of the types in a table that no real machine has. Real ones have 0.25 to 37 GiB for
-- each vCPU, within a factor of 6.5 of their family, and only those with 1 GiB or less have as few
-- as two addresses on an interface.
create or replace macro implausible_shapes(types) as table (
    with rated as (
        select
            *,
            memory_mib / 1024 / coalesce(parent_vcpus, vcpus) as gib_per_vcpu,
            median(gib_per_vcpu) over (partition by cloud, family) as usual,
            count(*) over (partition by cloud, family) as relatives
        from query_table(types)
    ),

    judged as (
        select
            cloud,
            instance_type,
            gib_per_vcpu not between 0.2 and 64
            or (relatives >= 3 and not is_burstable and factor(gib_per_vcpu, usual) > 10)
                as is_unbalanced,
            ipv4_per_eni <= 2 and memory_mib > 2048 and not is_unbalanced as has_too_few_addresses,
            unnest([
                if(is_unbalanced, 'vcpus', null),
                if(is_unbalanced, 'memory_mib', null),
                if(max_enis > 256, 'max_enis', null),
                if(ipv4_per_eni > 1024, 'ipv4_per_eni', null),
                if(has_too_few_addresses, 'ipv4_per_eni', null)
            ]) as field
        from rated
    )

    select distinct
        cloud,
        instance_type,
        field
    from judged
    where field is not null
);
