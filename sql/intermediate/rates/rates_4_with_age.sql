-- One row per rate and fee, with when it is stale and when it expires. Both follow from the time at
-- which its source last stated it, whatever has kept it from being refreshed since. A price that
-- was carried forward is stale at once.
create or replace view rates_4_with_age as
with dated as (
    select
        rate.* exclude (is_carried_forward),
        least(
            rate.stated_at + limits.stale_after, if(rate.is_carried_forward, raw_build.now, null)
        ) as stale_at,
        if(units.is_spared, null, rate.stated_at + limits.expires_after) as expires_at
    from rates_3_with_stand_ins as rate
    cross join raw_build
    inner join age_limits as limits using (cloud, source)
    left join region_units as units using (cloud, source, region)
)

select
    dated.*,
    coalesce(dated.stale_at <= raw_build.now, false) as is_stale,
    coalesce(dated.expires_at <= raw_build.now, false) as is_expired
from dated
cross join raw_build;
