-- The rows that the tables would hold for `shapes`, a table of valid rows of named_shapes.

create or replace macro named_instance_types(shapes) as table (
    select
        listed.* replace (
            named.instance_type as instance_type,
            named.vcpus as vcpus,
            named.memory_mib as memory_mib,
            ceil(named.vcpus * listed.cores / listed.vcpus)::integer as cores,
            coalesce(named.card.gpus, 0)::double as gpus,
            coalesce(named.card.gpus, 0)::double as accelerators,
            case when named.card.gpus > 0 then 'gpu' end as accelerator_kind,
            named.card.accelerator_model as gpu_model,
            named.card.accelerator_model as accelerator_model,
            named.card.accelerator_manufacturer as accelerator_manufacturer,
            named.card.accelerator_memory_gib as accelerator_memory_gib,
            named.card.retires_on as retires_on,
            named.card.retires_on is not null as is_deprecated,
            'NVIDIA_' || named.card.accelerator_model || '_GPUS' as gpu_quota,
            'PREEMPTIBLE_NVIDIA_' || named.card.accelerator_model || '_GPUS' as spot_gpu_quota,
            'name' as shape_source
        )
    from query_table(shapes) as named
    inner join instance_types as listed
        on listed.cloud = 'gcp' and named.model_type = listed.instance_type
);

-- A custom type is offered in the zones where its series has a type with as many vCPUs. Attached
-- GPUs must be offered in the zone too.
create or replace macro named_offerings(shapes) as table (
    select distinct offerings.* replace (named.instance_type as instance_type)
    from query_table(shapes) as named
    inner join instance_types as listed
        on listed.cloud = 'gcp' and named.family = listed.family and named.vcpus <= listed.vcpus
    inner join offerings
        on listed.cloud = offerings.cloud and listed.instance_type = offerings.instance_type
    where
        (named.is_custom or named.machine = listed.instance_type)
        and coalesce(list_contains(named.card.zones, offerings.zone), named.card.gpus is null)
);

-- Linux only. A rate is the sum of all its parts under one plan, or there is none.
create or replace macro named_rates(shapes) as table (
    with amounts as (
        select
            instance_type,
            unnest([
                case when is_custom then family || '-custom-vcpu' else machine end,
                case when is_custom then family || '-custom-gib' end,
                family || '-custom-extended-gib',
                card.accelerator
            ]) as part,
            unnest([
                case when is_custom then vcpus else 1 end,
                (memory_mib - extended_mib) / 1024,
                extended_mib / 1024,
                card.gpus
            ]) as quantity
        from query_table(shapes)
    ),

    needed as (
        select
            *,
            count(*) over (partition by instance_type) as parts
        from amounts
        where part is not null and quantity > 0
    ),

    part_rates as (
        select
            * exclude (fee, instance_type),
            split_part(fee, '/', 2) as part,
            split_part(fee, '/', 3) as plan,
            try_cast(split_part(fee, '/', 4) as integer) as term_years
        from fees
        where cloud = 'gcp' and fee like 'part/%'
        union all by name
        select
            * exclude (instance_type),
            instance_type as part
        from rates
        where cloud = 'gcp' and os = 'linux' and instance_type in (select part from needed)
    ),

    totals as (
        select
            cloud,
            instance_type,
            region,
            plan,
            term_years,
            round(sum(quantity * effective_usd_per_hour), 9) as usd_per_hour,
            list_sort(flatten(list(source_ids))) as skus,
            min(source) as source,
            min(scraped_at) as scraped_at,
            bool_or(is_stale) as is_stale,
            min(stated_at) as stated_at,
            min(stale_at) as stale_at,
            min(expires_at) as expires_at
        from needed
        inner join part_rates using (part)
        group by cloud, instance_type, region, plan, term_years, parts
        having count(*) = parts
    )

    select
        * exclude (usd_per_hour, skus),
        'linux' as os,
        usd_per_hour as effective_usd_per_hour,
        case when plan = 'spot' then usd_per_hour end as max_usd_per_hour,
        case when plan = 'on_demand' then skus end as source_ids
    from totals
    semi join named_offerings(shapes) using (instance_type, region)
);

-- `offered` and `priced` hold the rows of named_offerings and named_rates.
create or replace macro named_prices(offered, priced) as table (
    with freshness as (
        select
            cloud,
            region,
            min(scraped_at) as scraped_at,
            bool_or(is_stale) as is_stale
        from prices
        where cloud = 'gcp'
        group by cloud, region
    ),

    on_demand as (
        select * from query_table(priced)
        where plan = 'on_demand'
    ),

    spot as (
        select * from query_table(priced)
        where plan = 'spot'
    )

    select distinct
        places.* exclude (zone),
        on_demand.effective_usd_per_hour::decimal(18, 9) as on_demand_usd_per_hour,
        spot.effective_usd_per_hour::decimal(18, 9) as spot_usd_per_hour,
        spot.max_usd_per_hour::decimal(18, 9) as spot_max_usd_per_hour,
        case when on_demand.plan is null then 'no rate for one of its parts' end as unpriced_reason,
        coalesce(on_demand.source_ids, []) as source_ids,
        freshness.scraped_at,
        freshness.is_stale,
        on_demand.stated_at,
        on_demand.stale_at,
        on_demand.expires_at,
        spot.stated_at as spot_stated_at,
        spot.stale_at as spot_stale_at,
        spot.expires_at as spot_expires_at
    from query_table(offered) as places
    inner join freshness using (cloud, region)
    left join on_demand using (cloud, instance_type, region)
    left join spot using (cloud, instance_type, region)
);
