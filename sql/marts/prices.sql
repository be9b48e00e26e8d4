create or replace table prices as
-- `rates` for Linux on demand and spot, side by side, with a row for every type that is offered.
with offered as (
    select distinct
        cloud,
        instance_type,
        region
    from offerings
),

on_demand as (
    select * from rates
    where os = 'linux' and plan = 'on_demand'
),

spot as (
    select * from rates
    where os = 'linux' and plan = 'spot'
),

unpriced as (
    select * from rates_2_deduplicated
    where os = 'linux' and plan = 'on_demand' and unpriced_reason is not null
),

expired as (
    select
        cloud, instance_type, region,
        any_value(expiry_reason(stated_at)) filter (plan = 'on_demand') as on_demand_reason,
        any_value(expiry_reason(stated_at)) filter (plan = 'spot') as spot_reason
    from rates_4_with_age
    where is_expired and os = 'linux' and plan in ('on_demand', 'spot')
    group by cloud, instance_type, region
),

-- The doubts that bear on a row: on its two rates, its offering, or its type.
doubted_rates as (
    select
        cloud,
        instance_type,
        region,
        any_value(explanation) filter (plan = 'on_demand' and reason != 'listed_twice')
            as explanation,
        bool_or(table_name = 'offerings') as is_offering_stale
    from doubts
    where
        (table_name = 'offerings' and field is null)
        or (os = 'linux' and plan in ('on_demand', 'spot') and field != 'offer_usd_per_hour')
    group by cloud, instance_type, region
),

doubted_types as (
    select distinct
        cloud,
        instance_type
    from doubts
    where
        table_name = 'instance_types'
        and is_standing_in
        -- A side fact that has gone for good does not make its type's prices stale for ever.
        and (
            field is null
            or reason != 'lost_value'
            or since >= (select raw_build.stale_before from raw_build)
        )
),

places as (
    select distinct
        cloud,
        region
    from offered
),

freshness as (
    select
        places.cloud,
        places.region,
        min(units.scraped_at) as scraped_at,
        bool_or(units.is_stale and units.feed != 'spot') as is_stale,
        bool_or(units.is_stale and units.feed in ('shapes', 'offerings')) as are_types_stale,
        bool_and(scrape.is_inherited) filter (units.feed = 'on_demand') as is_on_demand_inherited,
        bool_and(scrape.is_inherited) filter (units.feed = 'spot') as is_spot_inherited,
        bool_or(not units.is_missing and units.feed = 'on_demand') as has_price_list
    from places
    inner join unit_feeds as units
        on places.cloud = units.cloud and units.region in (places.region, 'global')
    inner join raw_units as scrape
        on
            units.cloud = scrape.cloud
            and units.source = scrape.source
            and units.region = scrape.region
    anti join replaced_sources as replaced
        on
            units.cloud = replaced.cloud
            and units.source = replaced.source
            and places.region = replaced.region
    where units.feed in ('shapes', 'offerings', 'on_demand', 'spot')
    group by places.cloud, places.region
)

select
    cloud,
    instance_type,
    region,
    on_demand.effective_usd_per_hour::decimal(18, 9) as on_demand_usd_per_hour,
    spot.effective_usd_per_hour::decimal(18, 9) as spot_usd_per_hour,
    spot.max_usd_per_hour::decimal(18, 9) as spot_max_usd_per_hour,
    on_demand.offer_usd_per_hour::decimal(18, 9) as offer_usd_per_hour,
    case
        when on_demand.cloud is not null then null
        when not freshness.has_price_list then 'the price scrape failed; see sources'
        else coalesce(
            unpriced.unpriced_reason,
            'in doubt: ' || doubted_rates.explanation,
            expired.on_demand_reason,
            if(freshness.is_on_demand_inherited, earlier.unpriced_reason, null),
            'no Linux on-demand price is listed'
        )
    end as unpriced_reason,
    coalesce(on_demand.source_ids, []) as source_ids,
    coalesce(
        least(freshness.scraped_at, on_demand.scraped_at, spot.scraped_at), raw_build.now
    ) as scraped_at,
    -- The prices of a type whose shape or offering is carried forward are stale with it.
    case
        when freshness.are_types_stale or doubted_rates.is_offering_stale then raw_build.now
        when doubted_types.cloud is not null then raw_build.now
    end as type_stale_at,
    true in (freshness.is_stale, on_demand.is_stale, spot.is_stale, type_stale_at is not null)
    is true as is_stale,
    on_demand.stated_at,
    if(on_demand.cloud is null, null, least(on_demand.stale_at, type_stale_at)) as stale_at,
    on_demand.expires_at,
    spot.stated_at as spot_stated_at,
    if(spot.cloud is null, null, least(spot.stale_at, type_stale_at)) as spot_stale_at,
    spot.expires_at as spot_expires_at,
    case
        when spot.cloud is not null then null
        when expired.spot_reason is not null then expired.spot_reason
        when freshness.is_spot_inherited then earlier.spot_unpriced_reason
    end as spot_unpriced_reason,
    coalesce(on_demand.credit, spot.credit) as credit,
    withheld_prices.withheld_reason
from offered
cross join raw_build
left join freshness using (cloud, region)
left join on_demand using (cloud, instance_type, region)
left join spot using (cloud, instance_type, region)
left join unpriced using (cloud, instance_type, region)
left join withheld_prices using (cloud, instance_type, region)
left join expired using (cloud, instance_type, region)
left join previous_prices as earlier using (cloud, instance_type, region)
left join doubted_rates using (cloud, instance_type, region)
left join doubted_types using (cloud, instance_type);
