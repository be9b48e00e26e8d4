-- One row per region with the number of its offerings, and one per cloud, without a region, with
-- that of its types: as listed tonight, in the previous release, and at best in the last 30 days.
create or replace table sizes as
with counted as (
    select cloud, region, 'listed' as side from listed_offerings
    union all
    select cloud, region, 'previous' as side from previous_offerings
    union all
    select distinct on (cloud, instance_type) cloud, null as region, 'listed' as side
    from listed_types
    union all
    select cloud, null as region, 'previous' as side from previous_instance_types
),

totals as (
    select
        cloud,
        region,
        count(*) filter (side = 'listed') as listed,
        count(*) filter (side = 'previous') as previous,
        concat_ws('/', cloud, region) as key
    from counted
    group by cloud, region
),

remembered as (
    select * from previous_baselines
    where kind = 'size'
),

-- Public sources count differently, so an account that takes over from them starts afresh.
restarted as (
    select unnest([cloud, cloud || '/' || region]) as key from coverage
    where state = 'replaced'
),

every_size as (
    select
        key,
        split_part(key, '/', 1) as cloud,
        nullif(split_part(key, '/', 2), '') as region,
        coalesce(totals.listed, 0) as listed,
        coalesce(totals.previous, 0) as previous,
        case
            when key in (select restarted.key from restarted) then 0
            else greatest(remembered.value, totals.previous, 0)
        end as baseline,
        remembered.set_at
    from totals
    full join remembered using (key)
)

select
    every_size.*,
    -- One region's gap makes its cloud's count of types tell nothing.
    (
        select count(*) > 0 from unit_feeds as units
        where
            units.cloud = every_size.cloud
            and units.is_missing
            and units.feed in ('shapes', 'offerings')
            and coalesce(units.region in (every_size.region, 'global'), true)
    ) as is_in_gap
from every_size
anti join raw_given_up as given_up
    on
        every_size.cloud = given_up.cloud
        and (given_up.region is null or every_size.region = given_up.region);
