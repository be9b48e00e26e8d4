-- The listed types with each doubted field replaced by its stand-in, or by null, and the
-- types whose loss is in doubt. A type that then lacks a required field is left out.
create or replace table instance_types as
with held as (
    select
        cloud as held_cloud,
        instance_type as held_type,
        map(list(field), list(stand_in)) as held_values,
        bool_or(stand_in is null and mart_columns.is_required) as is_incomplete
    from shape_verdicts
    inner join mart_columns on shape_verdicts.field = mart_columns.name
    where verdict = 'held' and mart_columns.mart = 'instance_types'
    group by cloud, instance_type
),

mended as (
    select distinct on (listed.cloud, listed.instance_type)
        case
            when map_contains(held_values, alias(columns(listed.*)))
                then cast_to_type(held_values[alias(columns(listed.*))], columns(listed.*))
            else columns(listed.*)
        end as "\0"  -- noqa: RF05
    from listed_types as listed
    left join held on listed.cloud = held.held_cloud and listed.instance_type = held.held_type
    where held.is_incomplete is not true
),

still_here as (
    select cloud, instance_type from lost_type_verdicts
    where verdict = 'held'
    union
    select cloud, instance_type from lost_offering_verdicts
    where verdict = 'held'
),

published as (
    select * from mended
    union all by name
    select * from previous_instance_types
    semi join still_here using (cloud, instance_type)
    anti join listed_types using (cloud, instance_type)
)

select published.* replace (shape_notes.shape_doubt as shape_doubt)
from published
left join shape_notes using (cloud, instance_type);
