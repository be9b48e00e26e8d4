-- What a plan costs, and where the money goes. `plans` names a table of rows of fit_offers with
-- nodes, nodes_lower_bound, pods, pods_per_node, limited_by, and the sums over all pods of
-- requested_cpu, requested_memory, requested_gpus, cpu_limits and memory_limits.
create or replace macro fit_report(plans) as table (
    with bought as (
        select
            *,
            nodes * vcpus::double * 1000 as total_cpu,
            nodes * memory_mib::double * 1048576 as total_memory,
            nodes * available_cpu_millicores::double as open_cpu,
            nodes * available_memory_bytes::double as open_memory,
            (usd_per_hour::decimal(38, 9) * nodes)::double as hourly,
            (usd_per_hour::decimal(38, 9) * nodes * 730)::double as monthly
        from query_table(plans)
    ),

    split as (
        select
            *,
            (requested_cpu / total_cpu + requested_memory / total_memory) / 2 as used,
            ((total_cpu - open_cpu) / total_cpu + (total_memory - open_memory) / total_memory) / 2
                as reserved,
            (
                (open_cpu - requested_cpu) / total_cpu
                + (open_memory - requested_memory) / total_memory
            ) / 2 as unused
        from bought
    )

    select
        cloud,
        instance_type,
        region,
        profile,
        nodes,
        nodes_lower_bound,
        pods,
        pods_per_node,
        limited_by,
        reason,
        usd_per_hour,
        monthly as usd_per_month,
        hourly / nullif(pods, 0) as usd_per_pod_hour,
        monthly / nullif(pods, 0) as usd_per_pod_month,
        100 * used as fit_score,
        used as used_share,
        reserved as reserved_share,
        unused as unused_share,
        monthly * used as used_usd_per_month,
        monthly * reserved as reserved_usd_per_month,
        monthly * unused as unused_usd_per_month,
        requested_cpu / nullif(open_cpu, 0) as cpu_efficiency,
        requested_memory / nullif(open_memory, 0) as memory_efficiency,
        requested_gpus / nullif(nodes * available_gpus, 0) as gpu_efficiency,
        nullif(cpu_limits, 0) / total_cpu as cpu_overcommitment,
        nullif(memory_limits, 0) / total_memory as memory_overcommitment,
        greatest(available_cpu_millicores, 0) as available_cpu_millicores,
        greatest(available_memory_bytes, 0) as available_memory_bytes,
        greatest(available_pods, 0) as available_pods,
        greatest(available_gpus, 0) as available_gpus,
        platform,
        family,
        architecture,
        vcpus,
        memory_mib,
        gpu_model,
        max_pods,
        is_spot,
        is_stale,
        is_confirmed,
        is_burstable,
        is_deprecated,
        unsupported_reason,
        unpriced_reason,
        reason_code,
        retires_on,
        is_retired,
        plan,
        term_years,
        payment,
        fee_usd_per_hour,
        price_age_days,
        cpu_score,
        cpu_score_source,
        usd_per_hour::double / (vcpus * cpu_score) as usd_per_cpu_work_hour
    from split
);
