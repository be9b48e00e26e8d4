-- One row per hourly VM rate, on demand or spot, that was in force when it was fetched.
-- `isPrimaryMeterRegion` tells nothing about duplicates.
create or replace table stg_azure_prices as
with items as (
    select
        region,
        scraped_at,
        unnest(retail_rows(page)) as item
    from raw_azure_prices
)

select
    region,
    trim(item.armskuname) as size_name,
    lower(size_name) as size_key,
    -- Such as `Dsv5 Series Windows`, `NCCadsv5 Srs Win` and `ECasv7 Series Windows VM`.
    if(regexp_matches(item.productname, '(?i)windows|\bwin\b'), 'windows', 'linux') as os,
    if(item.skuname like '% Spot', 'spot', 'on_demand') as plan,
    lower(item.meterid) as meter_id,
    item.effectivestartdate as effective_at,
    nine_decimals(item.retailprice) as usd_per_hour,
    item.savingsplan as savings_plans
from items
where
    item.type = 'Consumption'
    and lower(item.armregionname) = region
    and item.unitofmeasure in ('1 Hour', '1/Hour')
    and is_virtual_machine(item)
    and is_in_force(item, scraped_at);
