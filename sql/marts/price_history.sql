-- rate_history's Linux on-demand and spot rates side by side: a new row begins whenever either
-- changes. It reads rate_history once, so that a filter on the type or region reaches the files.
create or replace view price_history as
with bounds as (
    select
        cloud,
        instance_type,
        region,
        plan,
        case when is_start then valid_from else valid_to end as moment,
        case
            when is_start then
                struct_pack(effective_usd_per_hour, max_usd_per_hour, offer_usd_per_hour, valid_to)
        end as begun
    from rate_history
    cross join (values (true), (false)) as ends (is_start)
    where os = 'linux' and plan in ('on_demand', 'spot')
),

moments as (
    select
        cloud,
        instance_type,
        region,
        moment,
        any_value(begun) filter (plan = 'on_demand') as on_demand_begun,
        any_value(begun) filter (plan = 'spot') as spot_begun
    from bounds
    where moment is not null
    group by cloud, instance_type, region, moment
),

periods as (
    select
        cloud,
        instance_type,
        region,
        moment,
        lead(moment) over place as next_moment,
        last_value(on_demand_begun ignore nulls) over place as last_on_demand,
        last_value(spot_begun ignore nulls) over place as last_spot
    from moments
    window place as (partition by cloud, instance_type, region order by moment)
),

held as (
    select
        *,
        case when coalesce(last_on_demand['valid_to'] > moment, true) then last_on_demand end
            as on_demand,
        case when coalesce(last_spot['valid_to'] > moment, true) then last_spot end as spot
    from periods
)

select
    cloud,
    instance_type,
    region,
    (on_demand['effective_usd_per_hour'])::decimal(18, 9) as on_demand_usd_per_hour,
    (spot['effective_usd_per_hour'])::decimal(18, 9) as spot_usd_per_hour,
    (spot['max_usd_per_hour'])::decimal(18, 9) as spot_max_usd_per_hour,
    (on_demand['offer_usd_per_hour'])::decimal(18, 9) as offer_usd_per_hour,
    moment as valid_from,
    next_moment as valid_to
from held
where on_demand is not null or spot is not null;
