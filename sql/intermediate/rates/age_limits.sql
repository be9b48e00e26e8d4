-- One row per source: the age at which its prices become stale, and the age at which they expire.
-- The sample shows past prices, so it has neither.
create or replace table age_limits as
select
    ref_sources.cloud,
    ref_sources.source,
    to_seconds(if(raw_build.is_sample, null, 3600 * coalesce(ref_sources.fresh_hours, 36)))
        as stale_after,
    stale_after + to_seconds(
        86400 * greatest(ref_sources.max_stale_days::double, raw_build.max_stale_days)
    ) as expires_after
from ref_sources
cross join raw_build;
