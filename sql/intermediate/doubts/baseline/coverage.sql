-- One row per cloud, region and kind of fact (shapes or offerings) of the previous release, saying
-- what tonight's scrapes can tell of it:
--   scraped    they speak for it, so what they leave out is lost
--   inherited  it was not scraped into this archive, and carries on from the previous release
--   replaced   an account now speaks for it in place of public sources, and corrects them
--   gap        it was given up, or has had no good scrape for too long, and its rows go
create or replace table coverage as
with places as (
    select distinct
        cloud,
        region,
        unnest(['shapes', 'offerings']) as feed
    from previous_offerings
),

-- Without an account, it is their prices that name a region's types.
units as (
    select
        unit_feeds.* exclude (feed, region),
        unit_feeds.region as unit_region,
        place_access.region,
        unnest(
            if(
                place_access.is_public_only and unit_feeds.feed = 'on_demand',
                ['shapes', 'offerings'],
                [unit_feeds.feed]
            )
        ) as feed
    from unit_feeds
    inner join place_access
        on
            unit_feeds.cloud = place_access.cloud
            and unit_feeds.region in (place_access.region, 'global')
    where
        not if(place_access.is_public_only, unit_feeds.needs_credentials, unit_feeds.is_public_only)
),

fed as (
    select
        places.cloud,
        places.region,
        places.feed,
        bool_or(units.is_missing) as is_missing,
        bool_or(raw_units.is_inherited) as is_inherited,
        min(units.source) as source,
        min(units.scraped_at) as seen_at
    from places
    left join units using (cloud, region, feed)
    left join raw_units
        on
            units.cloud = raw_units.cloud
            and units.source = raw_units.source
            and units.unit_region = raw_units.region
    group by places.cloud, places.region, places.feed
)

select
    fed.cloud,
    fed.region,
    fed.feed,
    case
        when bool_or(fed.is_missing) over place or given_up.cloud is not null then 'gap'
        when fed.is_inherited then 'inherited'
        when access.has_switched and not access.is_read_in_public then 'replaced'
        else 'scraped'
    end as state,
    -- A region without a unit has gone from the listing of regions.
    coalesce(fed.source, listing.source) as source,
    coalesce(fed.seen_at, listing.scraped_at) as seen_at
from fed
left join newest_units as listing on fed.cloud = listing.cloud and listing.feed = 'regions'
left join place_access as access on fed.cloud = access.cloud and fed.region = access.region
left join raw_given_up as given_up
    on fed.cloud = given_up.cloud and fed.region = coalesce(given_up.region, fed.region)
window place as (partition by fed.cloud, fed.region);
