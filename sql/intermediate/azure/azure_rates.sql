-- One row per on-demand or spot rate of a VM size.
-- into: scraped_rates
create or replace table azure_rates as
select
    'azure' as cloud,
    'prices' as source,
    instance_type,
    region,
    os,
    plan,
    usd_per_hour as effective_usd_per_hour,
    if(plan = 'spot', usd_per_hour, null) as max_usd_per_hour,
    if(os = 'linux' and plan = 'on_demand', [meter_id], null) as source_ids
from azure_current_prices;
