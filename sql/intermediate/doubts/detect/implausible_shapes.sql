-- The new and changed fields of types that no real machine has.
-- into: shape_suspicions
create or replace table implausible_shapes as
select
    cloud,
    instance_type,
    field,
    'implausible' as reason
from paired_shapes
semi join implausible_fields('listed_types') using (cloud, instance_type, field)
where not is_steady;
