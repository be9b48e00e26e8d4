create or replace table spot_prices as
with scraped as (
    select * from scraped_rates
    where plan = 'spot'
),

-- Only rates that were published as they were scraped, so that a doubted price shows in no zone.
sound as (
    select * from rates
    semi join scraped
        on
            rates.cloud = scraped.cloud
            and rates.instance_type = scraped.instance_type
            and rates.region = scraped.region
            and rates.os = scraped.os
            and rates.effective_usd_per_hour = scraped.effective_usd_per_hour
            and rates.max_usd_per_hour is not distinct from scraped.max_usd_per_hour
    where rates.plan = 'spot'
),

zonal as (
    select
        cloud,
        instance_type,
        region,
        zone,
        os,
        usd_per_hour,
        is_stale
    from sound
    inner join aws_spot_zones using (cloud, instance_type, region, os)

    union all

    -- The other clouds have one price for a whole region.
    select
        cloud,
        instance_type,
        region,
        zone,
        os,
        effective_usd_per_hour as usd_per_hour,
        is_stale
    from sound
    inner join offerings using (cloud, instance_type, region)
    where cloud != 'aws'

    union all

    -- AWS's public price names no zone.
    select
        cloud,
        instance_type,
        region,
        null as zone,
        os,
        effective_usd_per_hour as usd_per_hour,
        is_stale
    from sound
    where max_usd_per_hour is null
),

-- A public price that has not moved since an account gave its zones keeps them.
unmoved as (
    select * from sound
    where source = 'public_spot' and max_usd_per_hour is not null
),

-- What was not scraped into this archive carries on.
unscraped as (
    select * from rates
    semi join inherited_units as units
        on
            rates.cloud = units.cloud
            and rates.source = units.source
            and units.region in (rates.region, 'global')
    anti join sound using (cloud, instance_type, region, os)
    where rates.plan = 'spot'
    union all
    select * from unmoved
),

carried as (
    select previous_spot_prices.* replace (unscraped.is_stale as is_stale)
    from previous_spot_prices
    inner join unscraped using (cloud, instance_type, region, os)
),

advisor as (
    select * from sources
    where source = 'spot_advisor' and not is_expired
),

advice as (
    select cloud, instance_type, region, os, interruption_band from stg_aws_spot_advisor
    semi join advisor using (cloud)
    union
    select cloud, instance_type, region, os, interruption_band from previous_spot_prices as earlier
    semi join advisor on earlier.cloud = advisor.cloud and advisor.is_inherited
)

select
    zonal.*,
    advice.interruption_band
from zonal
left join advice using (cloud, instance_type, region, os)
union all by name
select * from carried;
