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
    listed.* exclude (unpriced_reason, has_conflict) replace (
        if(is_fit_offer(listed), listed.offer_usd_per_hour, null) as offer_usd_per_hour,
        coalesce(listed.scraped_at, units.scraped_at) as scraped_at,
        units.is_stale or listed.is_stale is true as is_stale
    )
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

select * replace (true as is_stale)
from previous_charges
semi join standing_in using (rate_key);
