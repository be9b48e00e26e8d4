-- `rates` for a release that has only `prices`. DuckDB would mistake a bare column's name for the
-- parameter of a macro that reads these rows.
create or replace macro migrated_rates(prices) as table
    select
        old.cloud,
        old.instance_type,
        old.region,
        'linux' as os,
        plans.plan,
        if(plans.plan = 'spot', old.spot_usd_per_hour, old.on_demand_usd_per_hour)::double
            as effective_usd_per_hour,
        if(plans.plan = 'spot', old.spot_max_usd_per_hour, null)::double as max_usd_per_hour,
        if(plans.plan = 'spot', null, old.offer_usd_per_hour)::double as offer_usd_per_hour,
        case
            when old.cloud = 'gcp' then 'skus'
            when old.cloud = 'aws' and plans.plan = 'spot' then 'spot'
            else 'prices'
        end as source,
        if(plans.plan = 'spot', null, old.source_ids) as source_ids,
        old.scraped_at,
        old.is_stale
    from query_table(prices) as old
    cross join (values ('on_demand'), ('spot')) as plans (plan)
    where effective_usd_per_hour is not null;
