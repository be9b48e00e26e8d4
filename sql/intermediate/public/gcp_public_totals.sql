-- One row per machine type, region that offers it and plan that pricing.yml prices, as in
-- gcp_sku_totals. On demand always has a row. A price that is known to be wrong has a reason.
create or replace table gcp_public_totals as
with storage as (
    select * from stg_gcp_public_prices
    where section = 'storage'
),

offered as (
    select distinct
        instance_type,
        types.region,
        shapes.local_disk_gib,
        coalesce(own_ssd.name, 'local') as ssd
    from gcp_public_listing as types
    inner join gcp_public_shapes as shapes using (instance_type)
    left join stg_gcp_public_items as own_ssd
        on own_ssd.section = 'storage' and own_ssd.name = 'local-' || shapes.family
),

listed as (
    select
        offered.*,
        plans.plan,
        plans.term_years,
        prices.usd_per_hour
    from offered
    cross join (
        values ('on_demand', null), ('spot', null), ('committed_use', 1), ('committed_use', 3)
    ) as plans (plan, term_years)
    left join stg_gcp_public_prices as prices
        on
            prices.section = 'instance'
            and offered.instance_type = prices.name
            and offered.region = prices.place
            and plans.plan = prices.plan
            and plans.term_years is not distinct from prices.term_years
    where plans.plan = 'on_demand' or prices.usd_per_hour is not null
),

errors as materialized (
    select
        shapes.instance_type,
        unnest(string_split(known.plans, ' ')) as plan,
        known.reason
    from gcp_public_shapes as shapes
    inner join ref_gcp_public_errors as known
        on regexp_full_match(shapes.instance_type, known.types)
)

select
    'public_prices' as source,
    listed.instance_type,
    listed.region,
    listed.plan,
    listed.term_years,
    nine_decimals(listed.usd_per_hour) as usd_per_hour,
    nine_decimals(coalesce(listed.local_disk_gib * storage.usd_per_hour, 0)) as ssd_usd_per_hour,
    case
        when listed.usd_per_hour is null then 'the second-hand price list lacks it'
        when errors.reason is not null then errors.reason
        -- The file then sums the other parts, as it does for C4 in asia-southeast3.
        when listed.local_disk_gib > 0 and storage.usd_per_hour is null
            then 'the second-hand price leaves out the local SSD'
    end as unpriced_reason
from listed
left join errors on listed.instance_type = errors.instance_type and listed.plan = errors.plan
left join storage
    on
        listed.ssd = storage.name
        and listed.region = storage.place
        and listed.plan = storage.plan
        and listed.term_years is not distinct from storage.term_years;
