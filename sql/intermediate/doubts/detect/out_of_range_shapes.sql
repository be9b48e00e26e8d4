-- The fields of types that instance_types could not hold.
-- into: shape_suspicions
create or replace table out_of_range_shapes as
select
    cloud,
    instance_type,
    field,
    'out_of_range' as reason
from paired_shapes
inner join shape_fields using (field)
where
    try_cast(scraped_value as double) < minimum
    or try_cast(scraped_value as double) > coalesce(maximum, 1e15)
    or (len(allowed) > 0 and not list_contains(allowed, scraped_value))
    or (is_required and scraped_value is null);
