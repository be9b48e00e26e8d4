-- The fields that have gone blank for many of a cloud's types at once. One type's can be a
-- correction.
-- into: shape_suspicions
create or replace table lost_value_shapes as
with known as (
    select
        *,
        coalesce(scraped_value, '0') in ('0', '0.0') as is_blank
    from paired_shapes
    where last_good not in ('0', '0.0')
)

select
    cloud,
    instance_type,
    field,
    'lost_value' as reason
from known
cross join doubt_limits as limits
window fact as (partition by cloud, field)
qualify
    is_blank
    and count(*) filter (is_blank) over fact
    >= greatest(limits.fewest_values, limits.blank_share * count(*) over fact);
