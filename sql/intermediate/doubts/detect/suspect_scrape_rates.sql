-- The new and changed prices of a scrape whose prices are mostly implausible, as they would be in
-- another currency.
-- into: rate_suspicions
create or replace table suspect_scrape_rates as
with suspect as (
    select
        cloud,
        source,
        region
    from anchor_prices
    cross join doubt_limits as limits
    where fee is null and price is not null
    group by cloud, source, region, limits.fewest_values, limits.most
    having
        count(*) >= limits.fewest_values
        and count(*) filter (is_implausible) > limits.most * count(*)
)

select
    rate_key,
    'suspect_scrape' as reason
from paired_rates
semi join suspect using (cloud, source, region)
where price is not null and not is_steady;
