-- The lost prices of a region that has lost most of its Linux on-demand prices. No provider goes on
-- offering a region's types and stops pricing them.
-- into: rate_suspicions
create or replace table lost_most_prices as
with emptied as (
    select
        cloud,
        region
    from anchor_prices
    cross join doubt_limits as limits
    where fee is null and last_good is not null
    group by cloud, region, limits.fewest_values, limits.most
    having
        count(*) >= limits.fewest_values
        and count(*) filter (price is null) > limits.most * count(*)
)

select
    rate_key,
    'lost_most_prices' as reason
from rate_moves
semi join emptied using (cloud, region)
where is_lost;
