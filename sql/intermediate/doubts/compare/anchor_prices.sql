-- One row per Linux on-demand price and fee, with whether it and its last good price are plausible.
-- Each is judged among its own night's prices. Every other rate is judged against these.
create or replace table anchor_prices as
with anchors as materialized (
    select
        *,
        price_key(paired_rates) as key
    from paired_rates
    semi join priced_places as places
        on
            paired_rates.cloud = places.cloud
            and paired_rates.instance_type is not distinct from places.instance_type
            and paired_rates.region = places.region
    where fee is not null or (os = 'linux' and plan = 'on_demand')
),

tonight as (  -- noqa: ST03
    select
        rate_key, cloud, instance_type, region, fee,
        price as effective_usd_per_hour
    from anchors
),

before as (  -- noqa: ST03
    select
        rate_key, cloud, instance_type, region, fee,
        last_good as effective_usd_per_hour
    from anchors
)

select
    anchors.* exclude (key),
    wrong.rate_key is not null as is_implausible,
    -- A price that a user has accepted vouches for its type's other rates, and can stand in.
    coalesce(factor(anchors.price, accepted.value) < limits.large_move, false) as is_accepted,
    was_wrong.rate_key is not null and coalesce(anchors.last_good != accepted.value, true)
        as was_implausible
from anchors
cross join doubt_limits as limits
left join implausible_prices('tonight') as wrong using (rate_key)
left join implausible_prices('before') as was_wrong using (rate_key)
left join previous_baselines as accepted
    on anchors.key = accepted.key and accepted.kind = 'accepted';
