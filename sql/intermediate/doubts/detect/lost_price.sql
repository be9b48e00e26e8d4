-- The rates and fees that have gone from a place that is still published.
-- into: rate_suspicions
create or replace table lost_price as
select
    rate_key,
    'lost_price' as reason
from rate_moves
where is_lost;
