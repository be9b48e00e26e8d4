-- One row per type that has gone from a scrape which would list it.
create or replace table lost_types as
select
    'instance_types' as table_name,
    cloud,
    instance_type,
    family,
    source,
    seen_at as last_seen_at,
    'listed' as last_good
from type_coverage
anti join listed_types using (cloud, instance_type)
where state = 'scraped';
