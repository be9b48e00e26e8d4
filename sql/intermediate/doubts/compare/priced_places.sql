-- One row per type and region that offers it, and one without a type for each such region.
-- Only their rates and fees are published.
create or replace table priced_places as
select distinct cloud, instance_type, region from offerings
union all
select distinct cloud, null as instance_type, region from offerings;
