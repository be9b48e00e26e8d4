-- One row per rate and fee that had a price and is no longer listed with one. A doubt outlasts its
-- stand-in, so that the null keeps its reason.
create or replace table lost_rates as
with listed as (
    select rate_key from rates_2_deduplicated
    where effective_usd_per_hour is not null or has_conflict
),

lost as materialized (
    select rate_key from last_good_prices
    anti join listed using (rate_key)
),

described as (
    select rate_key, cloud, instance_type, region, os, plan, term_years, payment, fee, source
    from previous_charges
    union all
    select
        rate_key(previous_doubts) as rate_key,
        cloud, instance_type, region, os, plan, term_years, payment, fee, source
    from previous_doubts
    where table_name in ('rates', 'fees') and scraped_value is null and not is_standing_in
)

select * from described
semi join lost using (rate_key)
anti join replaced_sources using (cloud, source, region);
