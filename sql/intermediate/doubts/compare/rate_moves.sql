-- One row per rate and fee that has changed or gone since its last good price. `move` is the factor
-- between the two. `drift` also looks back to before its first move of the last 30 days, so that
-- many small moves add up.
create or replace table rate_moves as
with drifting as (
    select * from previous_baselines
    where kind = 'price' and set_at > (select raw_build.forget_before from raw_build)
),

changed as (
    select * from paired_rates
    anti join disbelieved_prices using (rate_key)
    where not is_steady and last_good is not null
)

select
    changed.*,
    price_key(changed) as key,
    -- A price that went with its whole scrape is a gap, which `sources` reports.
    changed.price is null and (units.cloud is null or units.run_id is not null) as is_lost,
    factor(changed.price, changed.last_good) as move,
    greatest(move, factor(changed.price, drifting.value)) as drift
from changed
left join drifting on price_key(changed) = drifting.key
left join region_units as units using (cloud, source, region)
semi join priced_places as places
    on
        changed.cloud = places.cloud
        and changed.instance_type is not distinct from places.instance_type
        and changed.region = places.region;
