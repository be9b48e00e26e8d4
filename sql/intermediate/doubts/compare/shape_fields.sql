-- One row per column of instance_types that a provider's description fills, with its range.
create or replace view shape_fields as
select
    name as field,
    is_required,
    minimum,
    maximum,
    allowed
from mart_columns
where mart = 'instance_types' and name not in ('unknown_reason', 'shape_doubt');
