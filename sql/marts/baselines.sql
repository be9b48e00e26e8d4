create or replace table baselines as
with believed as (
    select * from all_verdicts
    where verdict in ('reverted', 'confirmed', 'accepted')
),

-- A loss that is believed changes the size of its region, or of its whole cloud.
shrunk as (
    select distinct
        cloud,
        region
    from believed
    where table_name in ('instance_types', 'offerings') and coalesce(field, 'count') = 'count'
),

published_sizes as (
    select
        concat_ws('/', cloud, region) as key,
        count(*) as size
    from offerings
    group by cloud, region
    union all
    select
        cloud as key,
        count(*) as size
    from instance_types
    group by cloud
),

judged_sizes as (
    select
        sizes.key,
        sizes.baseline,
        coalesce(sizes.set_at, raw_build.now) as set_at,
        coalesce(published_sizes.size, 0) as size,
        (
            select count(*) > 0 from shrunk
            where shrunk.cloud = sizes.cloud and coalesce(shrunk.region = sizes.region, true)
        ) as has_shrunk,
        sizes.is_in_gap,
        coalesce(sizes.set_at < raw_build.forget_before, false) as is_old
    from sizes
    cross join raw_build
    left join published_sizes using (key)
),

renewed_sizes as (
    select
        *,
        size >= baseline
        or (
            not is_in_gap
            and (has_shrunk or (is_old and size not between 1 and limits.kept_share * baseline))
        ) as is_reset
    from judged_sizes
    cross join doubt_limits as limits
),

kept as (
    select * from previous_baselines
    anti join believed using (key)
    where kind in ('price', 'shape') and set_at > (select raw_build.forget_before from raw_build)
)

select
    'size' as kind,
    key,
    if(is_reset, size, baseline) as value,
    if(is_reset, raw_build.now, set_at) as set_at
from renewed_sizes
cross join raw_build
where value > 0

union all by name

select * from kept

union all by name

select
    'price' as kind,
    key,
    last_good as value,
    raw_build.now as set_at
from rate_moves
cross join raw_build
anti join all_verdicts using (key)
anti join kept using (key)
where plan is distinct from 'spot' and price != last_good

union all by name

select
    'shape' as kind,
    key,
    try_cast(last_good as double) as value,
    raw_build.now as set_at
from believed
cross join raw_build
where reason = 'changed_shape' and verdict != 'reverted' and value is not null

union all by name

select
    'accepted' as kind,
    all_verdicts.key,
    scraped_value::double as value,
    coalesce(earlier.set_at, raw_build.now) as set_at
from all_verdicts
cross join raw_build
left join previous_baselines as earlier
    on all_verdicts.key = earlier.key and earlier.kind = 'accepted'
where
    verdict in ('accepted', 'accepted_before')
    and reason in ('implausible', 'suspect_scrape')
    and scraped_value is not null;
