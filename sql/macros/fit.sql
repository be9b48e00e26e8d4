-- The first of some names that is not a region of this release, or null.
create or replace macro fit_unknown_region(names) as (
    select min(typed.place)
    from (select unnest(fit_names(names)) as place) as typed
    anti join offerings as offered on typed.place = offered.region
);

create or replace macro fit_is_known_pricing(asked) as
asked in ('1yr', '3yr', 'on-demand', 'on_demand', 'spot')
or exists (
    select 1 from plans as known
    where
        known.plan = replace(split_part(asked, ':', 1), '-', '_')
        and known.is_commitment = regexp_full_match(asked, '[^:]+:[13](:(no|partial|all)_upfront)?')
);

-- Public: Every type, ranked for one kind of pod: `from fit(250, 512, replicas := 40)`. It has the
-- keys of `catalog fit` but `not_honoured`, `disk_gib`, `gpus`, `cpu_request_scale`, `qos_class`
-- and `cgroup_…`. Without `replicas`, each type's nodes are filled. Burstable, deprecated and
-- unsupported types follow the others, then retired ones, and last those that cannot hold the pod,
-- with a reason. A type whose pod limit is unknown has no row. `region`, `zone` and `profile` take
-- a name or a list.
create or replace macro fit(
    cpu_millicores, memory_mib, cpu_limit_millicores := null, memory_limit_mib := null, gpus := 0,
    replicas := null, min_nodes := 1, region := null, zone := null, profile := null, spot := false,
    low_memory := true, platform_pods := true, agents := 0, agent_cpu_millicores := 0,
    agent_memory_mib := 0, pricing := null, min_cpu_score := null, sort := 'cost'
) as table (
    with pod as (
        select
            ceil(coalesce(cpu_millicores, cpu_limit_millicores, 0))::bigint as pod_cpu,
            ceil(coalesce(memory_mib, memory_limit_mib, 0)::double * 1048576)::bigint as pod_memory,
            ceil(cpu_limit_millicores::double) as pod_cpu_limit,
            ceil(memory_limit_mib::double * 1048576) as pod_memory_limit,
            coalesce(gpus, 0)::bigint as pod_gpus
        where case
            when least(pod_cpu, pod_memory, pod_gpus, replicas - 1) < 0
                then error('fit: requests cannot be negative, and replicas must be at least 1')
            when cpu_millicores % 1 != 0 or cpu_limit_millicores % 1 != 0
                then error('fit: cpu_millicores and its limit are whole numbers: 500 is half a CPU')
            when sort not in ('cost', 'efficiency', 'cpu-work')
                then error('fit: sort is cost, efficiency or cpu-work')
            when pricing is not null and not fit_is_known_pricing(lower(pricing::varchar))
                then error(
                    'fit: pricing is on-demand, spot, 1yr, 3yr, or a plan such as '
                    || 'savings_plan_compute:3:all_upfront'
                )
            when fit_unknown_region(region) is not null
                then error('fit: this release has no region ' || fit_unknown_region(region))
            when
                zone is not null
                and false in (select listed.has_known_zones from regions as listed)
                and not exists (select 1 from fit_places(region, zone))
                then error(
                    'fit: this release knows no such zone. It was built from public sources, '
                    || 'which name no zones, so leave the argument out'
                )
            else true
        end
    ),

    counted as (
        select
            *,
            available_cpu_millicores // nullif(pod_cpu, 0) as by_cpu,
            available_memory_bytes // nullif(pod_memory, 0) as by_memory,
            available_gpus // nullif(pod_gpus, 0) as by_gpus,
            least(by_cpu, by_memory, available_pods, by_gpus) as most,
            coalesce(reason, nullif(concat_ws(
                ', ',
                case when available_cpu_millicores < pod_cpu then 'Insufficient cpu' end,
                case when available_memory_bytes < pod_memory then 'Insufficient memory' end,
                case when available_pods < 1 then 'Too many pods' end,
                case when available_gpus < pod_gpus then 'Insufficient gpus' end
            ), '')) as refusal,
            case
                when reason_code is not null then reason_code
                when available_cpu_millicores < pod_cpu then 'insufficient_cpu'
                when available_memory_bytes < pod_memory then 'insufficient_memory'
                when available_pods < 1 then 'too_many_pods'
                when available_gpus < pod_gpus then 'insufficient_gpus'
            end as refusal_code
        from
            fit_offers(
                region := region, zone := zone, profile := profile, spot := spot,
                low_memory := low_memory, platform_pods := platform_pods, agents := agents,
                agent_cpu_millicores := agent_cpu_millicores, agent_memory_mib := agent_memory_mib,
                pricing := pricing
            )
        cross join pod
        where coalesce(cpu_score, 0) >= coalesce(min_cpu_score, 0)
    ),

    sized as (
        select
            *,
            case when refusal is null then most end as held,
            greatest(min_nodes, zone_count, (coalesce(replicas, 1) + held - 1) // held) as needed,
            -- GKE gives each zone of a pool the same number of nodes.
            case when platform = 'gke' then greatest(zone_count, 1) else 1 end as step,
            case when held is not null then ((needed + step - 1) // step * step)::bigint end
                as node_count,
            case when held is not null then coalesce(replicas, node_count * held)::bigint end
                as pod_count
        from counted
    ),

    one_shape_plans as (  -- noqa: ST03
        select
            * replace (refusal as reason, refusal_code as reason_code),
            node_count as nodes,
            node_count as nodes_lower_bound,
            pod_count as pods,
            held as pods_per_node,
            case held
                when by_cpu then 'cpu'
                when by_memory then 'memory'
                when available_pods then 'pods'
                when by_gpus then 'gpus'
            end as limited_by,
            pod_count * pod_cpu::double as requested_cpu,
            pod_count * pod_memory::double as requested_memory,
            pod_count * pod_gpus::double as requested_gpus,
            pod_count * pod_cpu_limit as cpu_limits,
            pod_count * pod_memory_limit as memory_limits
        from sized
    )

    select report.*  -- noqa: AM04
    from fit_report('one_shape_plans') as report
    order by
        report.usd_per_pod_hour is null,
        report.nodes is null,
        report.is_retired asc,
        report.is_burstable or report.is_deprecated or report.unsupported_reason is not null,
        case sort
            when 'cpu-work' then round(report.usd_per_cpu_work_hour, 9)
            when 'efficiency' then -round(report.fit_score, 9)
        end asc nulls last,
        report.usd_per_pod_hour asc, report.cpu_score desc nulls last, report.fit_score desc,
        report.cloud asc, report.instance_type asc, report.region asc, report.profile asc
);
