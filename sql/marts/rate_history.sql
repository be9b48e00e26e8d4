-- The rows of the history that a night writes: the open ones, and those that ended or were
-- corrected tonight. Publishing merges the latter into their months, and leaves the others alone.
-- A carried-forward price equals its open row, so a missed scrape changes nothing.
create or replace table rate_history as
with open_before as not materialized (
    select
        *,
        rate_key(earlier) as rate_key
    from previous_rate_history as earlier
    where valid_to is null
),

before as (
    select rate_key, effective_usd_per_hour, upfront_usd, max_usd_per_hour
    from open_before
),

after as (
    select rate_key, effective_usd_per_hour, upfront_usd, max_usd_per_hour
    from charges
),

changed as materialized (
    select
        rate_key,
        coalesce(dated_changes.changed_at, raw_build.now) as changed_at
    from before
    full join after using (rate_key)
    cross join raw_build
    left join dated_changes using (rate_key)
    where before is distinct from after
)

select
    open_before.* exclude (rate_key) replace (
        changed.changed_at as valid_to,
        coalesce(open_before.valid_from >= reverted_moves.moved_at, false) as was_reverted
    )
from open_before
left join changed using (rate_key)
left join reverted_moves using (rate_key)
-- A row that a rebuild corrects at the moment it began never held.
where coalesce(open_before.valid_from < changed.changed_at, true)

union all by name

select ended.* replace (true as was_reverted)
from previous_rate_history as ended
inner join reverted_moves
    on rate_key(ended) = reverted_moves.rate_key and ended.valid_from >= reverted_moves.moved_at
where
    ended.valid_to is not null
    and ended.valid_from >= (select min(moves.moved_at) from reverted_moves as moves)

union all by name

select
    cloud, instance_type, region, os, plan, term_years, payment, fee,
    effective_usd_per_hour, upfront_usd, max_usd_per_hour,
    changed.changed_at as valid_from,
    false as was_reverted
from charges
inner join changed using (rate_key);
