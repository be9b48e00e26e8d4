-- Every reservation of every platform is a rule: the least of the straight lines that apply to a
-- machine. docs/explanations/nodes.md describes a rule's fields.
-- noqa: disable=AL03

-- One row per line of each rule of each profile.
create or replace macro rule_lines(profile_rows) as table (
    with chosen as (
        -- A user's copy of `profiles` may be older than this column.
        select * from query_table(profile_rows)
        union all by name
        select null as launcher_capacity_memory_kib
        where false
    ),

    terms as (
        select
            profile,
            unnest([
                { 'term': 'pod_cap', 'rule': pod_cap },
                { 'term': 'kube_cpu', 'rule': kube_reserved_cpu_millicores },
                { 'term': 'system_cpu', 'rule': system_reserved_cpu_millicores },
                { 'term': 'kube_memory', 'rule': kube_reserved_memory_kib },
                { 'term': 'system_memory', 'rule': system_reserved_memory_kib },
                { 'term': 'eviction_memory', 'rule': eviction_memory_kib },
                { 'term': 'disk', 'rule': default_disk_gib },
                { 'term': 'filesystem', 'rule': filesystem_bytes },
                { 'term': 'kube_disk', 'rule': kube_reserved_ephemeral_bytes },
                { 'term': 'system_disk', 'rule': system_reserved_ephemeral_bytes },
                { 'term': 'eviction_disk', 'rule': eviction_ephemeral_bytes },
                { 'term': 'launcher_capacity', 'rule': launcher_capacity_memory_kib }
            ], recursive := true)
        from chosen
    )

    select
        * exclude (summary, lines),
        unnest(lines, recursive := true)
    from terms
);

-- One row per node and rule that applies to it. A line holds for above < x <= up_to, and lines
-- that name the machine's type or architecture replace those that name nothing.
create or replace macro rule_values(facts, all_lines) as table (
    with placed as (
        select
            node.id,
            node.reservation_pods,
            line.* exclude (only_for),
            len(line.only_for) > 0 as is_named,
            case line.basis
                when 'vcpus' then node.cpus
                when 'parent_vcpus' then coalesce(node.parent_vcpus, node.cpus)
                when 'memory_mib' then node.memory_mib
                when 'capacity_mib' then node.capacity_kib // 1024
                when 'disk_gib' then node.disk_gib
            end // line.per as x
        from query_table(facts) as node
        inner join query_table(all_lines) as line on node.profile = line.profile
        where
            len(line.only_for) = 0
            or list_contains(line.only_for, node.instance_type)
            or list_contains(line.only_for, node.architecture)
    ),

    valued as (
        select
            id,
            term,
            is_named,
            step * (
                base + (carry + rate * (x - above)) // divisor + per_pod * reservation_pods
                + case when reservation_pods > extra_above_pods then extra else 0 end
            ) as amount
        from placed
        where (x > above or above = 0) and x <= coalesce(up_to, x)
    )

    select
        id,
        term,
        coalesce(min(amount) filter (where is_named), min(amount)) as amount
    from valued
    group by id, term
);

-- An aggregate over rule_values. A term without a rule is 0.
create or replace macro rule_amount(terms, amounts, wanted) as
coalesce(min(case when terms = wanted then amounts end), 0);
