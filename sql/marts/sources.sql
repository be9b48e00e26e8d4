create or replace table sources as
select
    cloud,
    source,
    region,
    scraped_at,
    row_count,
    error is not null as is_stale,
    error,
    attempted_at,
    run_id,
    error_code,
    ref_sources.credit
from raw_units
inner join ref_sources using (cloud, source)
anti join replaced_sources as replaced
    on
        raw_units.cloud = replaced.cloud
        and raw_units.source = replaced.source
        and raw_units.region = replaced.unit_region
        and replaced.has_unit_ended;
