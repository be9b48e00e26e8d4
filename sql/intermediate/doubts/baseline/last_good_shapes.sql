-- One row per field of a type in the previous release, with the last value that was believed.
create or replace table last_good_shapes as
-- What an account corrects in a public source's description is no change of shape.
with corrected as (
    select
        cloud,
        instance_type
    from previous_instance_types
    semi join account_types using (cloud, instance_type)
    where is_public_shape(previous_instance_types)
),

described as (
    select
        cloud,
        instance_type,
        to_json(previous_instance_types) as description
    from previous_instance_types
    anti join corrected using (cloud, instance_type)
),

published as (
    select
        cloud,
        instance_type,
        field,
        json_extract_string(description, field) as value
    from described
    cross join shape_fields
)

-- What was published may be a new and smaller figure that is still in doubt.
select
    cloud,
    instance_type,
    field,
    coalesce(standing_doubts.last_good_value, published.value) as last_good
from published
left join standing_doubts using (cloud, instance_type, field)
anti join implausible_fields('previous_instance_types') using (cloud, instance_type, field);
