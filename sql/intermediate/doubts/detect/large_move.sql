-- The rates and fees that have moved a long way.
-- into: rate_suspicions
create or replace table large_move as
-- Spot prices move far and often, but not most of a region's at once.
with spot_upheavals as (
    select
        cloud,
        region,
        os
    from paired_rates
    cross join doubt_limits as limits
    where plan = 'spot' and price is not null and last_good is not null
    group by cloud, region, os, limits.fewest_values, limits.most
    having
        count(*) filter (factor(price, last_good) >= limits.large_spot_move_together)
        > greatest(limits.fewest_values - 1, limits.most * count(*))
)

select
    rate_key,
    'large_move' as reason
from rate_moves
cross join doubt_limits as limits
left join spot_upheavals using (cloud, region, os)
where case
    when plan is distinct from 'spot' then drift >= limits.large_move
    when spot_upheavals.cloud is null then move >= limits.large_spot_move
    else move >= limits.large_spot_move_together
end;
