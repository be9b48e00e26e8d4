-- One row per type of the previous release, with the `coverage` of its shape: the best of the
-- regions that offered it, or of its cloud's if none did.
create or replace table type_coverage as
with shapes as (
    select
        *,
        list_position(['inherited', 'scraped', 'replaced', 'gap'], state) as preference
    from coverage
    where feed = 'shapes'
),

by_cloud as (
    select
        cloud,
        arg_min(state, preference) as state,
        max(source) as source,
        max(seen_at) as seen_at
    from shapes
    group by cloud
),

by_type as (
    select
        cloud,
        instance_type,
        arg_min(state, preference) as state,
        max(seen_at) as seen_at
    from previous_offerings
    inner join shapes using (cloud, region)
    group by cloud, instance_type
)

select
    cloud,
    instance_type,
    previous_instance_types.family,
    coalesce(by_type.state, by_cloud.state, 'gap') as state,
    by_cloud.source,
    coalesce(by_type.seen_at, by_cloud.seen_at) as seen_at
from previous_instance_types
left join by_type using (cloud, instance_type)
left join by_cloud using (cloud);
