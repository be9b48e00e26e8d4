-- The rates and fees that no provider would charge. Linux on-demand prices and fees are the
-- anchors, and have yardsticks of their own. Every other rate is judged against its anchor.
-- into: rate_suspicions
create or replace table implausible_rates as
with machine_anchors as (
    select * from anchor_prices
    where fee is null
),

others as (
    select
        rate.rate_key,
        coalesce(rate.max_usd_per_hour, rate.price) as dearest,
        goes_with(rate.price, anchor.price, rate, types, limits)
        and goes_with(dearest, anchor.price, rate, types, limits) as goes_with_anchor,
        case
            when factor(rate.price, typical_price(types, limits)) > limits.any_rate_from_typical
                then true
            -- A rate that stood still while its anchor moved is not the one at fault.
            when rate.is_steady and coalesce(anchor.price != anchor.last_good, true) then false
            -- A rate that goes with an implausible anchor shares its fault.
            when anchor.is_implausible and not anchor.is_accepted then goes_with_anchor
            else not goes_with_anchor
        end as is_implausible
    from paired_rates as rate
    cross join doubt_limits as limits
    inner join instance_types as types using (cloud, instance_type)
    left join machine_anchors as anchor using (cloud, instance_type, region)
    where rate.fee is null and not (rate.os = 'linux' and rate.plan = 'on_demand')
),

found as (
    select rate_key from anchor_prices
    where is_implausible
    union
    select rate_key from others
    where is_implausible
    union
    select rate_key from rate_moves
    cross join doubt_limits as limits
    where fee is not null and move >= limits.fee_from_usual
)

select
    rate_key,
    'implausible' as reason
from found;
