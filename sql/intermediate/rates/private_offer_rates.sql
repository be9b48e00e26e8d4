-- Every rate that an --azure-offer has had. It is kept outside the releases, in the home folder.
create or replace table private_offer_rates as
with before as (
    -- A build that is repeated, or that follows a rollback, writes its own time again.
    select stored.* replace (if(stored.valid_to < raw_build.now, stored.valid_to, null) as valid_to)
    from raw_offer_rates as stored
    cross join raw_build
    where stored.valid_from < raw_build.now
),

open_before as (
    select * from before
    where valid_to is null
),

tonight as (
    select * exclude (is_plausible) from offer_prices
    where is_plausible
)

select * from before
where valid_to is not null

union all by name

select
    cloud, instance_type, region, offer, usd_per_hour,
    coalesce(open_before.valid_from, raw_build.now) as valid_from,
    if(tonight.cloud is null, raw_build.now, null) as valid_to
from open_before
full join tonight using (cloud, instance_type, region, offer, usd_per_hour)
cross join raw_build;
