-- One row per type and region that public sources take to offer it: GCP's are listed, and the rest
-- have a price there. An account's list is better, so where there is one this adds only types that
-- the account never described, and only once that list is too old to know of new ones.
create or replace table public_offerings as
with priced as (
    select 'aws' as cloud, instance_type, region from stg_aws_public_prices
    where os = 'linux'
    union
    select 'azure' as cloud, instance_type, region from azure_current_prices
    where os = 'linux' and plan = 'on_demand'
    union
    select 'gcp' as cloud, instance_type, region from stg_gcp_public_types
    semi join gcp_public_shapes using (instance_type)
)

select priced.*
from priced
cross join raw_build
inner join place_access as places using (cloud, region)
left join account_types using (cloud, instance_type)
where
    places.is_public_only
    or (
        places.is_read_in_public
        and places.by_account < raw_build.stale_before
        and account_types.cloud is null
    );
