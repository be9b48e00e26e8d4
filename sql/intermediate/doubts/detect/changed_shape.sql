-- The changes to what decides how many pods fit on a type.
-- into: shape_suspicions
create or replace table changed_shape as
select
    cloud,
    instance_type,
    field,
    'changed_shape' as reason
from paired_shapes
where
    field in ('vcpus', 'memory_mib', 'max_enis', 'ipv4_per_eni', 'architecture')
    and last_good is not null
    and not is_steady;
