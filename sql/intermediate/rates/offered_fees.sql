-- One row per fee and region that offers machines. Price lists also name edge zones, government
-- regions and regions that the account has not enabled. A `global` fee holds in every region.
-- into: scraped_rates
create or replace table offered_fees as
with regions as (
    select distinct
        cloud,
        region,
        unnest([region, 'global']) as listed_region
    from offerings
)

select listed_fees.* replace (regions.region as region)
from listed_fees
inner join regions
    on listed_fees.cloud = regions.cloud and listed_fees.region = regions.listed_region;
