-- The rates and fees that one source lists at several prices.
-- into: rate_suspicions
create or replace table listed_twice_rates as
select
    rate_key,
    'listed_twice' as reason
from paired_rates
where has_conflict;
