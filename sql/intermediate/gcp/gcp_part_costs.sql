-- One row per machine type, region that offers it, plan that has SKUs, and part. A part without a
-- SKU has a null cost.
create or replace table gcp_part_costs as
with offered as (
    select distinct
        instance_type,
        region
    from gcp_offerings
),

-- M2's premium cannot be committed. It is billed on demand, in full, on top of a commitment.
billed as (
    select
        gcp_parts.instance_type,
        gcp_parts.part,
        plans.plan,
        plans.term_years,
        plans.plan = 'committed_use' and gcp_parts.part like '% premium' as is_left_on_demand,
        if(is_left_on_demand, 'on_demand', plans.plan) as sku_plan,
        if(is_left_on_demand, null, plans.term_years) as sku_term_years,
        if(sku_plan = 'committed_use', gcp_parts.committed_names, gcp_parts.names) as names,
        gcp_parts.quantity
    from gcp_parts
    cross join (
        values ('on_demand', null), ('spot', null), ('committed_use', 1), ('committed_use', 3)
    ) as plans (plan, term_years)
),

choices as (
    select distinct
        names,
        unnest(names) as name,
        generate_subscripts(names, 1) as preference
    from billed
),

-- Where one rate has two SKUs, the dearer is taken, so that no price is too low.
chosen as (
    select
        choices.names,
        skus.region,
        skus.plan,
        skus.term_years,
        skus.sku,
        skus.usd_per_hour
    from choices
    inner join stg_gcp_skus as skus on choices.name = skus.part and skus.source = 'skus'
    qualify row_number() over (
        partition by choices.names, skus.region, skus.plan, skus.term_years
        order by choices.preference asc, skus.usd_per_hour desc, skus.sku asc
    ) = 1
)

select
    instance_type,
    offered.region,
    billed.plan,
    billed.term_years,
    billed.part,
    nine_decimals(billed.quantity * chosen.usd_per_hour) as usd_per_hour,
    chosen.sku
from offered
inner join billed using (instance_type)
left join chosen
    on
        billed.names = chosen.names
        and offered.region = chosen.region
        and billed.sku_plan = chosen.plan
        and billed.sku_term_years is not distinct from chosen.term_years;
