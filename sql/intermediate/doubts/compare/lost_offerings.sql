-- One row per offering that has gone from a scrape which would list it. Those of a type that is
-- suspected too share its verdict instead.
create or replace table lost_offerings as
with gone as (
    select cloud, instance_type, region, zone from previous_offerings
    except
    select cloud, instance_type, region, zone from listed_offerings
)

select
    'offerings' as table_name,
    gone.*,
    coverage.source,
    coverage.seen_at as last_seen_at,
    'listed' as last_good
from gone
inner join coverage using (cloud, region)
anti join lost_type_verdicts using (cloud, instance_type)
where coverage.feed = 'offerings' and coverage.state = 'scraped';
