-- One row per difference between the previous release's tables and the new ones.
-- `feed` names the kind of fact that a scrape would have to bring to cause it. A column that only
-- one of the releases has is no difference.
create or replace table differences as
with types as (
    select
        cloud,
        instance_type,
        if(before.vcpus is null, null, to_json(before)) as old_row,
        if(after.vcpus is null, null, to_json(after)) as new_row
    from previous_instance_types as before
    full join instance_types as after using (cloud, instance_type)
),

both_nodes as (
    select
        false as is_new,
        *
    from previous_nodes
    union all by name
    select
        true as is_new,
        *
    from nodes
),

node_figures as (
    select
        cloud,
        instance_type,
        profile,
        is_new,
        to_json(struct_pack(
            allocatable_cpu_millicores,
            allocatable_memory_kib,
            allocatable_memory_low_kib,
            max_pods,
            unsupported_reason
        )) as figures
    from both_nodes
),

changed_nodes as (
    select
        cloud,
        instance_type,
        profile,
        any_value(figures) filter (not is_new) as old_row,
        any_value(figures) filter (is_new) as new_row
    from node_figures
    group by cloud, instance_type, profile
    having old_row != new_row
),

cells as (
    select
        'shape' as subject,
        cloud,
        instance_type,
        null as profile,
        unnest(json_keys(new_row)) as field,
        old_row,
        new_row
    from types
    where old_row != new_row
    union all by name
    select
        'node' as subject,
        *,
        unnest(json_keys(new_row)) as field
    from changed_nodes
),

shared_columns as (
    select name from previous_columns
    where mart in ('instance_types', 'nodes')
    intersect
    select name from mart_columns
    where mart in ('instance_types', 'nodes') and name != 'shape_doubt'
),

lost_offerings as (
    select * from previous_offerings
    except
    select * from offerings
),

new_offerings as (
    select * from offerings
    except
    select * from previous_offerings
)

select
    if(old_row is null, 'type_added', 'type_removed') as kind,
    'shapes' as feed,
    cloud,
    instance_type
from types
where old_row is null or new_row is null

union all by name

select
    subject || '_changed' as kind,
    if(subject = 'shape', 'shapes', null) as feed,
    cloud,
    instance_type,
    profile,
    field,
    json_extract_string(old_row, field) as old,
    json_extract_string(new_row, field) as new
from cells
where
    json_extract_string(old_row, field) is distinct from json_extract_string(new_row, field)
    and field in (select shared_columns.name from shared_columns)

union all by name

select * from rate_differences

union all by name

select
    'offering_removed' as kind,
    'offerings' as feed,
    *
from lost_offerings

union all by name

select
    'offering_added' as kind,
    'offerings' as feed,
    *
from new_offerings;
