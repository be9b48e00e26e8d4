create or replace table sources as
with dated as (
    select
        raw_units.*,
        raw_units.stated_at + limits.stale_after as stale_at,
        -- What the user left out of the run does not expire, but neither does it come back.
        raw_units.is_left_out and earlier.is_expired is not true as is_spared,
        if(is_spared, null, raw_units.stated_at + limits.expires_after) as expires_at
    from raw_units
    inner join age_limits as limits using (cloud, source)
    left join previous_sources as earlier using (cloud, source, region, run_id)
    anti join replaced_sources as replaced
        on
            raw_units.cloud = replaced.cloud
            and raw_units.source = replaced.source
            and raw_units.region = replaced.unit_region
            and replaced.has_unit_ended
)

select
    dated.* exclude (offer),
    ref_sources.credit,
    dated.error is not null or coalesce(dated.stale_at <= raw_build.now, false) as is_stale,
    coalesce(dated.expires_at <= raw_build.now, false) as is_expired
from dated
cross join raw_build
inner join ref_sources using (cloud, source);
