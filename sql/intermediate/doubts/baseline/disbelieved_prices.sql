-- One row per rate and fee whose last published price was implausible, as an early release's can
-- be. Such a price stands in for nothing, and its correction is no move.
create or replace table disbelieved_prices as
with anchors as (
    select * from anchor_prices
    where was_implausible
)

select rate_key from anchors

union

select rate.rate_key
from paired_rates as rate
cross join doubt_limits as limits
inner join anchors using (cloud, instance_type, region)
inner join instance_types as types using (cloud, instance_type)
where
    rate.fee is null
    and anchors.fee is null
    and goes_with(rate.last_good, anchors.last_good, rate, types, limits);
