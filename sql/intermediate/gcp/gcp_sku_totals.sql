-- One row per machine type, region that offers it, and plan that has SKUs: the sum of its parts,
-- with a reason if that is no price.
create or replace table gcp_sku_totals as
select
    'skus' as source,
    instance_type,
    region,
    plan,
    term_years,
    nine_decimals(sum(costs.usd_per_hour)) as usd_per_hour,
    coalesce(sum(costs.usd_per_hour) filter (costs.part = 'local SSD'), 0) as ssd_usd_per_hour,
    list_sort(list(costs.sku)) as skus,
    coalesce(
        if(plan = 'on_demand', gcp_shapes.no_on_demand_reason, null),
        'no rate for ' || string_agg(costs.part, ', ' order by lower(costs.part))
        filter (costs.usd_per_hour is null)
    ) as unpriced_reason
from gcp_part_costs as costs
inner join gcp_shapes using (instance_type)
group by instance_type, region, plan, term_years, gcp_shapes.no_on_demand_reason;
