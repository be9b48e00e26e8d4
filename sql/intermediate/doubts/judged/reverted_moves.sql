-- One row per rate and fee that has returned tonight to its price before a large move. The history
-- marks its rows since `moved_at`.
create or replace table reverted_moves as
select
    rate_key,
    held_until as moved_at
from rate_verdicts
where verdict = 'reverted';
