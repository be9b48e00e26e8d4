-- One row per price of a disk in pricing.yml, which has no Hyperdisk Balanced. It has no cluster
-- fees either, so the documented ones go with it.
-- into: listed_fees
create or replace table gcp_public_fees as
with fees as (
    select
        named.fee,
        prices.place as region,
        prices.usd_per_hour as effective_usd_per_hour
    from ref_gcp_fees as named
    inner join stg_gcp_public_prices as prices on named.public_storage = prices.name
    where prices.section = 'storage' and prices.plan = 'on_demand'
    union all by name
    select
        fee,
        'global' as region,
        usd_per_hour as effective_usd_per_hour,
        [source] as source_ids
    from ref_gcp_cluster_fees
    where exists (select 1 from stg_gcp_public_items)
)

select
    'gcp' as cloud,
    'public_prices' as source,
    *
from fees;
