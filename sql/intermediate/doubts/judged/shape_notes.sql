-- One row per type with a suspected field, and what readers are told if its shape may have changed.
create or replace table shape_notes as
select
    cloud,
    instance_type,
    string_agg(
        format(
            'Its {} is in doubt: {} before, {} now. {} is used.',
            field, last_good, coalesce(scraped_value, 'none'), stand_in
        ),
        ' ' order by field
    ) filter (verdict = 'held' and reason = 'changed_shape') as note
from shape_verdicts
group by cloud, instance_type;
