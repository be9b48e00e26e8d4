-- One row per field of a listed type that is suspected. `stand_in` is published while it is held:
-- the last good value, or of two plausible figures the smaller, on which pods fit either way.
create or replace table shape_verdicts as
with newest as (
    select * from newest_units
    where feed = 'shapes'
),

earlier_shapes as (
    select * from previous_baselines
    where kind = 'shape' and set_at > (select raw_build.forget_before from raw_build)
),

suspected as (  -- noqa: ST03
    select
        'instance_types' as table_name,
        shape_suspicions.*,
        shapes.scraped_value,
        shapes.last_good,
        -- A night counts only if the scrape that describes this type was made in it.
        coalesce(type_coverage.source, newest.source) as source,
        coalesce(type_coverage.seen_at, newest.scraped_at) as last_seen_at,
        earlier_shapes.set_at as held_until
    from shape_suspicions
    inner join paired_shapes as shapes using (cloud, instance_type, field)
    left join type_coverage using (cloud, instance_type)
    left join newest using (cloud)
    left join earlier_shapes
        on
            earlier_shapes.key = concat_ws('/', 'instance_types', cloud, instance_type, field)
            and earlier_shapes.value = try_cast(shapes.scraped_value as double)
)

select
    *,
    if(
        reason = 'changed_shape'
        and try_cast(scraped_value as double) < try_cast(last_good as double),
        scraped_value,
        last_good
    ) as stand_in
from verdicts('suspected');
