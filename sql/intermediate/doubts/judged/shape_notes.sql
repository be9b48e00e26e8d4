-- One row per type whose shape may have changed, with what readers are told.
create or replace table shape_notes as
with unscraped as (
    select cloud, instance_type from type_coverage
    where state = 'inherited'
),

changed as (
    select cloud, instance_type, field, last_good, scraped_value, stand_in
    from shape_verdicts
    where verdict = 'held' and reason = 'changed_shape'
    union all
    select cloud, instance_type, field, last_good_value, scraped_value, published_value
    from standing_doubts
    semi join unscraped using (cloud, instance_type)
    anti join shape_verdicts using (key)
    where reason = 'changed_shape'
)

select
    cloud,
    instance_type,
    string_agg(
        format(
            'Its {} is in doubt: {} before, {} now. {} is used.',
            field, coalesce(last_good, stand_in), coalesce(scraped_value, 'none'), stand_in
        ),
        ' ' order by field
    ) as shape_doubt
from changed
group by cloud, instance_type;
