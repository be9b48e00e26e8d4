create or replace table cluster_fees as
select
    cloud,
    region,
    split_part(fee, '/', 2) as tier,
    effective_usd_per_hour as usd_per_hour,
    is_stale,
    stated_at,
    stale_at,
    expires_at
from fees
where fee like 'cluster/%';
