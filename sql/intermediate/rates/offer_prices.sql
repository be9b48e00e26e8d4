-- One row per size and region that tonight's --azure-offer has a rate for, matched by meter id.
-- A rate more than a factor of 10 from the list price is not believed.
create or replace table offer_prices as
with card as (
    select
        meter_id,
        min(usd_per_hour) as usd_per_hour
    from stg_azure_ratecard
    group by meter_id
    having min(usd_per_hour) = max(usd_per_hour)
),

unit as (
    select raw_units.*
    from raw_units
    inner join sources using (cloud, source, region)
    where source = 'ratecard' and not sources.is_expired
)

select
    listed.cloud, listed.instance_type, listed.region, unit.offer, card.usd_per_hour,
    factor(card.usd_per_hour, listed.effective_usd_per_hour) <= 10
    and card.usd_per_hour between 1e-6 and 1e5 as is_plausible
from rates_4_with_age as listed
inner join card on listed.source_ids[1] = card.meter_id
inner join unit on listed.cloud = unit.cloud
where listed.os = 'linux' and listed.plan = 'on_demand' and not listed.is_expired

union all

select
    cloud, instance_type, region, offer, usd_per_hour,
    true as is_plausible
from raw_offer_rates
where valid_to is null and (select bool_or(unit.is_inherited) from unit);
