-- The changes to a field that is implausible for most of a cloud's types, as in another unit.
-- into: shape_suspicions
create or replace table suspect_scrape_shapes as
with suspect as (
    select
        cloud,
        field
    from paired_shapes
    cross join doubt_limits as limits
    left join implausible_shapes as wrong using (cloud, instance_type, field)
    group by cloud, field, limits.fewest_values, limits.most
    having count(wrong.reason) > greatest(limits.fewest_values - 1, limits.most * count(*))
)

select
    cloud,
    instance_type,
    field,
    'suspect_scrape' as reason
from paired_shapes
semi join suspect using (cloud, field)
where scraped_value != last_good;
