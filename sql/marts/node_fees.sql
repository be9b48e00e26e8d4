create or replace table node_fees as
select
    cloud,
    instance_type,
    region,
    split_part(fee, '/', 2) as profile,
    effective_usd_per_hour as usd_per_hour,
    is_stale,
    stated_at,
    stale_at,
    expires_at
from fees
where fee like 'node/%';
