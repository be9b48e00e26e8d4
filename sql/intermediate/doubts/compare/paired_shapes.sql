-- One row per field of a listed type, with its last good value. Both are text.
create or replace table paired_shapes as
with described as (
    select
        cloud,
        instance_type,
        to_json(listed_types) as description
    from listed_types
),

listed as (
    select
        cloud,
        instance_type,
        field,
        max(json_extract_string(description, field)) as scraped_value,
        count(distinct json_extract_string(description, field)) > 1 as has_conflict
    from described
    cross join shape_fields
    group by all
)

select
    listed.*,
    before.last_good,
    coalesce(listed.scraped_value = before.last_good, false) as is_steady
from listed
left join last_good_shapes as before using (cloud, instance_type, field);
