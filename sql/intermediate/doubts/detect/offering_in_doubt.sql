-- The prices that have gone with an offering whose loss is in doubt, and the spot prices that have
-- moved with one, since a region's spot price is chosen among its zones'.
-- into: rate_suspicions
create or replace table offering_in_doubt as
with listed_places as (
    select distinct cloud, instance_type, region from listed_offerings
    union all
    select distinct cloud, null as instance_type, region from listed_offerings
),

doubted_zones as (
    select * from lost_offering_verdicts
    where verdict = 'held'
),

found as (
    select moves.rate_key
    from rate_moves as moves
    anti join listed_places
        on
            moves.cloud = listed_places.cloud
            and moves.instance_type is not distinct from listed_places.instance_type
            and moves.region = listed_places.region
    where moves.is_lost
    union all
    select rate_key
    from rate_moves
    semi join doubted_zones using (cloud, instance_type, region)
    where plan = 'spot' and price is not null
)

select
    rate_key,
    'offering_in_doubt' as reason
from found;
