-- The fields of the types in a table that no real machine has.
create or replace macro implausible_fields(types) as table (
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
            gib_per_vcpu not between limits.least_gib_per_vcpu and limits.most_gib_per_vcpu
            or (
                relatives >= limits.fewest_values
                and not is_burstable
                and factor(gib_per_vcpu, usual) > limits.memory_from_family
            ) as is_unbalanced,
            ipv4_per_eni <= limits.few_ipv4_per_eni
            and memory_mib > limits.small_memory_mib
            and not is_unbalanced as has_too_few_addresses,
            unnest([
                if(is_unbalanced, 'vcpus', null),
                if(is_unbalanced, 'memory_mib', null),
                if(max_enis > limits.most_enis, 'max_enis', null),
                if(ipv4_per_eni > limits.most_ipv4_per_eni, 'ipv4_per_eni', null),
                if(has_too_few_addresses, 'ipv4_per_eni', null)
            ]) as field
        from rated
        cross join doubt_limits as limits
    )

    select distinct
        cloud,
        instance_type,
        field
    from judged
    where field is not null
);
