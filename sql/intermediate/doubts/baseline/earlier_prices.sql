-- One row per rate and fee that has made a large move back to a price of the last 30 days, with
-- when that price stopped holding. A price that the provider took back itself does not count.
create or replace table earlier_prices as
with moved as materialized (
    select
        rate_key,
        price,
        plan
    from rate_moves
    semi join large_move using (rate_key)
)

select
    moved.rate_key,
    max(ended.valid_to) as held_until
from previous_rate_history as ended
inner join moved on rate_key(ended) = moved.rate_key
cross join doubt_limits as limits
where
    ended.valid_to > (select raw_build.forget_before from raw_build)
    and not ended.was_reverted
    and is_same_value(moved.price, ended.effective_usd_per_hour, moved.plan, limits)
group by moved.rate_key;
