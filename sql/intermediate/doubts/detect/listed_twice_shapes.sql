-- The fields of types that the provider describes in several ways.
-- into: shape_suspicions
create or replace table listed_twice_shapes as
select
    cloud,
    instance_type,
    field,
    'listed_twice' as reason
from paired_shapes
where has_conflict;
