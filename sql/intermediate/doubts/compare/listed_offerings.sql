-- One row per offering that tonight's scrapes list, or that carries on unscraped.
create or replace table listed_offerings as
with inherited as (
    select
        cloud,
        region
    from coverage
    where feed = 'offerings' and state = 'inherited'
),

listed as (
    select * from scraped_offerings
    anti join inherited using (cloud, region)
    union by name
    select * from previous_offerings
    semi join inherited using (cloud, region)
    union by name
    select * from public_offerings
)

select listed.*
from listed
anti join raw_given_up as given_up
    on listed.cloud = given_up.cloud and listed.region = coalesce(given_up.region, listed.region)
where listed.instance_type is not null and listed.region is not null;
