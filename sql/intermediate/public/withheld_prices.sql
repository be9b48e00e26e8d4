-- One row per type and region where a second-hand source lists a price that is known to be wrong,
-- and no other source has one. Without a scrape of that source, the previous reasons carry on.
create or replace table withheld_prices as
with withheld as (
    select
        'gcp' as cloud,
        *
    from gcp_public_totals
    where usd_per_hour is not null and unpriced_reason is not null
),

published as (
    select * from rates
    where cloud = 'gcp' and os = 'linux'
)

select
    cloud,
    instance_type,
    region,
    min(withheld.unpriced_reason) as withheld_reason
from withheld
anti join published using (cloud, instance_type, region, plan)
group by cloud, instance_type, region

union all

select cloud, instance_type, region, withheld_reason from previous_prices
where
    withheld_reason is not null
    and (cloud, 'public_prices') in (select cloud, source from inherited_units)
    and (cloud, 'public_prices', region)
    not in (select cloud, source, region from replaced_sources);
