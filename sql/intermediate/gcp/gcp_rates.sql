-- One row per source, machine type, region that offers it, and plan, for Linux.
-- into: scraped_rates
create or replace table gcp_rates as
with totals as (
    select * from gcp_sku_totals
    union all by name
    select * from gcp_public_totals
),

-- Sustained use and flexible commitments have no usable SKUs: they are shares of on demand.
discounts as materialized (
    select
        types.instance_type,
        listed.*
    from (select distinct totals.instance_type from totals) as types
    inner join ref_gcp_discounts as listed
        on regexp_full_match(types.instance_type, listed.types)
),

plans as (
    select
        totals.source,
        instance_type,
        region,
        plan,
        term_years,
        if(unpriced_reason is null, usd_per_hour, null) as effective_usd_per_hour,
        if(plan = 'spot', effective_usd_per_hour, null) as max_usd_per_hour,
        if(plan = 'on_demand', skus, null) as source_ids,
        unpriced_reason
    from totals

    union all by name

    select
        totals.source,
        instance_type,
        region,
        discounts.plan,
        discounts.term_years::integer as term_years,
        nine_decimals(
            (usd_per_hour - ssd_usd_per_hour) * share_paid + ssd_usd_per_hour * local_ssd_share_paid
        ) as effective_usd_per_hour
    from totals
    inner join discounts using (instance_type)
    where totals.plan = 'on_demand' and unpriced_reason is null
)

select
    'gcp' as cloud,
    'linux' as os,
    *
from plans;
