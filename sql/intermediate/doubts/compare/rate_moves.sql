-- changed_rates, each with its key, its scrape, and the price that it is measured against: the one
-- before its first move of the last 30 days, so that many small moves add up.
create or replace table rate_moves as
with drifting as (
    select * from previous_baselines
    where kind = 'price' and set_at > (select raw_build.forget_before from raw_build)
)

select
    named.*,
    price_key(named) as key,
    units.scraped_at as last_seen_at,
    units.cloud is not null and units.run_id is null as is_in_gap,
    factor(named.price, named.last_good) as move,
    greatest(move, factor(named.price, drifting.value)) as drift
from changed_rates as named
left join drifting on price_key(named) = drifting.key
left join region_units as units using (cloud, source, region)
semi join priced_places as places
    on
        named.cloud = places.cloud
        and named.instance_type is not distinct from places.instance_type
        and named.region = places.region;
