create or replace table fees as
select
    cloud,
    region,
    fee,
    instance_type,
    effective_usd_per_hour,
    source,
    source_ids,
    scraped_at,
    is_stale,
    stated_at,
    stale_at,
    expires_at
from rates_4_with_age
where fee is not null and not is_expired;
