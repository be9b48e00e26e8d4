-- The regions and clouds that are back from a gap with far fewer rows than they had. What they list
-- is published; the rows that they lack are too old to stand in.
create or replace table smaller_than_before as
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
)

select
    if(region is null, 'instance_types', 'offerings') as table_name,
    cloud,
    region,
    'count' as field,
    source,
    loss_reason(sizes.cloud, 'smaller_than_before') as reason,
    listed::varchar as scraped_value,
    last_seen_at
from sizes
cross join doubt_limits as limits
inner join scrapes using (key)
where not is_in_gap and greatest(listed, previous) < limits.kept_share * baseline;
