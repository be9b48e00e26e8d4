create or replace table rates as
with offer as (
    select
        cloud,
        instance_type,
        region,
        'linux' as os,
        'on_demand' as plan,
        usd_per_hour
    from offer_rates
    where valid_to is null
)

select
    rate.* exclude (fee, is_expired) replace (
        ref_sources.credit as credit, offer.usd_per_hour as offer_usd_per_hour
    )
from rates_4_with_age as rate
inner join ref_sources using (cloud, source)
left join offer using (cloud, instance_type, region, os, plan)
where rate.fee is null and not rate.is_expired;
