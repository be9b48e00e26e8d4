-- One row per rate or fee and source that lists it, or in whose name it carries on unscraped.
create or replace table rates_1_with_inherited as
with listed as (
    select * from scraped_rates
    union all by name
    select * exclude (rate_key, stale_at, expires_at)
    from previous_charges as earlier
    semi join inherited_units as units
        on
            earlier.cloud = units.cloud
            and earlier.source = units.source
            and units.region in (earlier.region, 'global')
)

select
    *,
    rate_key(listed) as rate_key
from listed
anti join replaced_sources using (cloud, source, region)
where coalesce(instance_type, fee) is not null;
