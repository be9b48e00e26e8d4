-- The previous release's doubts. A plausible change that no scrape has repeated for a long time, as
-- after a move to public sources, can never be confirmed. It lapses, and what was published stays.
create or replace view standing_doubts as
select earlier.*
from previous_doubts as earlier
cross join raw_build
inner join ref_doubt_reasons as rules using (reason)
where not rules.is_confirmed_by_repetition or earlier.last_seen_at >= raw_build.stale_before;
