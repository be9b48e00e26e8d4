-- One row per region or cloud that is back from a gap with under nine tenths of its last good
-- size. What it lists is published; the rows that it lacks are too old to stand in.
create or replace table size_verdicts as
with scrapes as (
    select
        sizes.key,
        max(units.source) as source,
        max(units.scraped_at) as last_seen_at
    from sizes
    inner join unit_feeds as units
        on
            sizes.cloud = units.cloud
            and units.feed = if(sizes.region is null, 'shapes', 'offerings')
            and coalesce(units.region in (sizes.region, 'global'), true)
    group by sizes.key
),

suspected as (  -- noqa: ST03
    select
        if(region is null, 'instance_types', 'offerings') as table_name,
        cloud,
        region,
        'count' as field,
        source,
        if(has_lost_most_of_cloud, 'lost_most_of_cloud', 'smaller_than_before') as reason,
        listed::varchar as scraped_value,
        last_seen_at
    from sizes
    inner join scrapes using (key)
    where not is_in_gap and greatest(listed, previous) < 0.9 * baseline
)

select * from verdicts('suspected');
