-- The open rows of rate_history must be the current prices, one for each.
with held as (
    select
        cloud,
        instance_type,
        region,
        count(*) > count(distinct plan) as is_repeated,
        max(effective_usd_per_hour) filter (plan = 'on_demand') as on_demand,
        max(effective_usd_per_hour) filter (plan = 'spot') as spot
    from rate_history
    where valid_to is null and os = 'linux' and plan in ('on_demand', 'spot')
    group by cloud, instance_type, region
)

select
    cloud,
    instance_type,
    region
from prices
full join held using (cloud, instance_type, region)
where
    held.is_repeated
    or prices.on_demand_usd_per_hour is distinct from held.on_demand::decimal(18, 9)
    or prices.spot_usd_per_hour is distinct from held.spot::decimal(18, 9);
