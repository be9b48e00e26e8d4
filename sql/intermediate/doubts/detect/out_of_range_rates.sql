-- The rates and fees that their table could not hold.
-- into: rate_suspicions
create or replace table out_of_range_rates as
with declared as (
    select
        max(minimum) filter (mart = 'rates') as least_rate,
        max(minimum) filter (mart = 'fees') as least_fee,
        min(maximum) as most
    from mart_columns
    where mart in ('rates', 'fees') and name = 'effective_usd_per_hour'
)

select
    rate_key,
    'out_of_range' as reason
from paired_rates
cross join declared
where
    price < if(fee is null, declared.least_rate, declared.least_fee)
    or price > max_usd_per_hour
    or coalesce(max_usd_per_hour, price) > declared.most
    or upfront_usd not between 0 and 1e12;
