-- One row per rate and fee to publish: as listed, or the last good row where that is in doubt.
create or replace view rates_3_with_stand_ins as
with held as (
    select * from rate_verdicts
    where verdict = 'held'
),

standing_in as (
    select * from held
    where last_good is not null
)

select
    listed.* exclude (unpriced_reason, has_conflict, is_stale) replace (
        coalesce(listed.scraped_at, units.scraped_at) as scraped_at,
        coalesce(listed.stated_at, listed.scraped_at, units.stated_at) as stated_at
    ),
    units.error is not null or listed.is_stale is true as is_carried_forward
from rates_2_deduplicated as listed
inner join region_units as units using (cloud, source, region)
semi join priced_places as places
    on
        listed.cloud = places.cloud
        and listed.instance_type is not distinct from places.instance_type
        and listed.region = places.region
anti join held using (rate_key)
where listed.effective_usd_per_hour is not null

union all by name

select
    * exclude (is_stale, stale_at, expires_at) replace (
        coalesce(stated_at, scraped_at) as stated_at
    ),
    true as is_carried_forward
from previous_charges
semi join standing_in using (rate_key);
