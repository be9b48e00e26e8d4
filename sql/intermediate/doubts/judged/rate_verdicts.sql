-- One row per rate and fee that is suspected.
create or replace table rate_verdicts as
with listed_places as (
    select distinct cloud, instance_type, region from listed_offerings
    union all
    select distinct cloud, null as instance_type, region from listed_offerings
),

doubted_shapes as (
    select distinct
        cloud,
        instance_type
    from shape_verdicts
    inner join ref_clouds using (cloud)
    where verdict = 'held' and ref_clouds.is_priced_by_parts
),

-- A region's spot price is chosen among its zones'.
doubted_zones as (
    select distinct
        cloud,
        instance_type,
        region
    from lost_offering_verdicts
    where verdict = 'held'
),

-- Spot prices move far and often, but not most of a region's at once.
spot_upheavals as (
    select
        cloud,
        region,
        os
    from paired_rates
    where plan = 'spot' and price is not null and last_good is not null
    group by cloud, region, os
    having count(*) filter (factor(price, last_good) >= 3) > greatest(2, count(*) / 2)
),

reasoned as (
    select
        moves.*,
        case
            when moves.has_conflict then 'listed_twice'
            when moves.price is null and moves.is_in_gap then null
            when moves.price is null and listed_places.cloud is null then 'offering_in_doubt'
            when moves.price is null then 'lost_price'
            when moves.is_out_of_range then 'out_of_range'
            when doubted_shapes.cloud is not null and not moves.is_steady then 'shape_in_doubt'
            when moves.is_implausible or (moves.fee is not null and moves.move >= 10)
                then 'implausible'
            when moves.is_in_suspect_scrape then 'suspect_scrape'
            when moves.last_good is null then null
            when moves.plan = 'spot' and doubted_zones.cloud is not null then 'offering_in_doubt'
            when coalesce(moves.plan, '') != 'spot'
                then if(moves.drift >= 1.25, 'large_move', null)
            when moves.move >= if(spot_upheavals.cloud is null, 10, 3) then 'large_move'
        end as reason
    from rate_moves as moves
    left join doubted_shapes using (cloud, instance_type)
    left join doubted_zones using (cloud, instance_type, region)
    left join spot_upheavals using (cloud, region, os)
    left join listed_places
        on
            moves.cloud = listed_places.cloud
            and moves.instance_type is not distinct from listed_places.instance_type
            and moves.region = listed_places.region
),

suspected as (  -- noqa: ST03
    select
        cloud, instance_type, region, fee, os, plan, term_years, payment,
        source, reason, last_seen_at, rate_key,
        if(fee is null, 'rates', 'fees') as table_name,
        'effective_usd_per_hour' as field,
        price_text(price) as scraped_value,
        price_text(if(last_good is null, null, published)) as last_good
    from reasoned
    where reason is not null
)

select
    * replace (
        -- A price stands in for a limited time. After that it is null, with the reason.
        if(since >= (select raw_build.stale_before from raw_build), last_good, null) as last_good
    )
from verdicts('suspected');
