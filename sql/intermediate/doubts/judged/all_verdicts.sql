-- One row per suspected value of any table. `last_good` is what stands in for it, if it is held.
create or replace table all_verdicts as
with unfit_offers as (  -- noqa: ST03
    select
        'rates' as table_name,
        cloud, instance_type, region, os, plan, source,
        'offer_usd_per_hour' as field,
        'out_of_range' as reason,
        price_text(offer_usd_per_hour) as scraped_value
    from rates_2_deduplicated
    semi join offerings using (cloud, instance_type, region)
    where not is_fit_offer(rates_2_deduplicated)
)

select * from shape_verdicts
union all by name
select * from rate_verdicts
union all by name
select * from verdicts('unfit_offers')
union all by name
select * from size_verdicts
union all by name
select
    *,
    'listed' as last_good
from lost_type_verdicts
union all by name
select
    *,
    'listed' as last_good
from lost_offering_verdicts;
