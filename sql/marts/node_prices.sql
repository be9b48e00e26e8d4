-- One row per node and region that offers its type. An Auto Mode node without a fee is not free of
-- it, so its cost is unknown.
create or replace view node_prices as
with unexpired as (
    select
        * replace (
            case when not has_expired(expires_at) then on_demand_usd_per_hour end
                as on_demand_usd_per_hour,
            case when not has_expired(spot_expires_at) then spot_usd_per_hour end
                as spot_usd_per_hour
        )
    from prices
),

priced as (
    select
        cloud,
        instance_type,
        profile,
        region,
        allocatable_cpu_millicores,
        allocatable_memory_kib,
        max_pods,
        unsupported_reason,
        on_demand_usd_per_hour,
        spot_usd_per_hour,
        prices.is_stale
        or coalesce(node_fees.is_stale, false)
        or is_stale_now(least(prices.stale_at, prices.spot_stale_at, node_fees.stale_at))
            as is_stale,
        stale_age_days(
            least(prices.stated_at, prices.spot_stated_at, node_fees.stated_at),
            least(prices.stale_at, prices.spot_stale_at, node_fees.stale_at)
        ) as price_age_days,
        case when profile = 'eks-auto' then node_fees.usd_per_hour else 0 end as fee_usd_per_hour,
        on_demand_usd_per_hour::double + fee_usd_per_hour as on_demand_cost,
        spot_usd_per_hour::double + fee_usd_per_hour as spot_cost,
        nullif(allocatable_cpu_millicores, 0) / 1000 as cores,
        nullif(allocatable_memory_kib, 0) / 1048576 as gib,
        nullif(max_pods, 0) as slots
    from nodes
    inner join unexpired as prices using (cloud, instance_type)
    left join node_fees using (cloud, instance_type, region, profile)
)

select
    * exclude (cores, gib, slots, fee_usd_per_hour, on_demand_cost, spot_cost, price_age_days),
    on_demand_cost / cores as usd_per_core_hour,
    on_demand_cost / gib as usd_per_gib_hour,
    on_demand_cost / slots as usd_per_pod_hour,
    spot_cost / cores as spot_usd_per_core_hour,
    spot_cost / gib as spot_usd_per_gib_hour,
    spot_cost / slots as spot_usd_per_pod_hour,
    fee_usd_per_hour,
    price_age_days
from priced;
