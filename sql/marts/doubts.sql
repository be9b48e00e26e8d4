-- Tonight's doubts, and those of the units that carry on unscraped.
create or replace table doubts as
with published_rates as (
    select rate_key from rates_4_with_age
    semi join rate_verdicts using (rate_key)
    where not is_expired
),

tonight as (
    select
        * exclude (verdict, last_good, stand_in, held_until, rate_key),
        last_good as last_good_value,
        if(rate_key is null, last_good is not null, published_rates.rate_key is not null)
            as is_standing_in,
        case
            when field = 'count' then scraped_value
            when is_standing_in then coalesce(stand_in, last_good)
        end as published_value
    from all_verdicts
    left join published_rates using (rate_key)
    where verdict = 'held'
),

taken_over as (
    select
        rates_2_deduplicated.rate_key,
        earlier.source
    from previous_doubts as earlier
    inner join rates_2_deduplicated on rate_key(earlier) = rates_2_deduplicated.rate_key
    where earlier.table_name in ('rates', 'fees') and earlier.source != rates_2_deduplicated.source
),

-- A doubt without a region, such as a shape's, rests on all the units of its source.
units as (
    select
        sources.cloud,
        sources.source,
        sources.region,
        bool_and(raw_units.is_inherited and not sources.is_expired) as is_carried_on,
        bool_and(sources.is_left_out) as is_left_out
    from sources
    inner join raw_units using (cloud, source, region)
    group by sources.cloud, sources.source, rollup (sources.region)
),

carried as (
    select
        * exclude (needs_attention, explanation, is_confirmed_by_repetition, can_be_accepted),
        true as is_from_before
    from standing_doubts as earlier
    where
        key not in (select tonight.key from tonight)
        -- Earlier releases doubted an account's own rates too, which are private.
        and field is distinct from 'offer_usd_per_hour'
        -- Another source may have taken the price over, and settled the doubt.
        and (rate_key(earlier), source) not in (select taken_over.* from taken_over)
),

listed as (
    select * from tonight
    union all by name
    select * from carried
)

select
    listed.* exclude (is_from_before),
    rules.* exclude (reason, precedence),
    (listed.is_standing_in or listed.field is not distinct from 'count')
    and listed.since >= raw_build.stale_before
    and list_contains(raw_build.scraped_clouds, listed.cloud)
    and units.is_left_out is not true as needs_attention
from listed
cross join raw_build
inner join ref_doubt_reasons as rules using (reason)
left join ref_sources using (cloud, source)
left join units
    on
        listed.cloud = units.cloud
        and listed.source = units.source
        and units.region is not distinct from if(ref_sources.is_regional, listed.region, null)
where listed.is_from_before is null or units.is_carried_on;
