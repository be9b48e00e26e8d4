-- One row per rate and fee that has changed or gone, or is implausible or out of range.
create or replace table changed_rates as
with machine_anchors as (
    select * from anchor_prices
    where fee is null
),

-- Most of its prices are implausible, as they would be in another currency.
suspect_scrapes as (
    select
        anchors.cloud,
        anchors.source,
        anchors.region
    from machine_anchors as anchors
    where anchors.price is not null
    group by anchors.cloud, anchors.source, anchors.region
    having count(*) >= 3 and count(*) filter (anchors.is_implausible) > count(*) / 2
),

limits as (
    select
        max(minimum) filter (mart = 'rates') as least_rate,
        max(minimum) filter (mart = 'fees') as least_fee,
        min(maximum) as most
    from mart_columns
    where mart in ('rates', 'fees') and name = 'effective_usd_per_hour'
),

compared as (
    select
        rate.*,
        suspect_scrapes.cloud is not null as is_in_suspect_scrape,
        coalesce(
            rate.price = rate.last_good
            and coalesce(rate.max_usd_per_hour = rate.published_max, true),
            false
        ) as is_steady,
        coalesce(types.parent_vcpus, types.vcpus) as billed_vcpus,
        coalesce(rate.max_usd_per_hour, rate.price) as dearest,
        (
            rate.price < if(rate.fee is null, limits.least_rate, limits.least_fee)
            or rate.price > dearest
            or dearest > limits.most
            or rate.upfront_usd not between 0 and 1e12
        ) is true as is_out_of_range,
        goes_with(rate.price, rate.plan, rate.os, anchor.price, billed_vcpus)
        and goes_with(dearest, rate.plan, rate.os, anchor.price, billed_vcpus) as goes_with_anchor,
        case
            when own.rate_key is not null then own.is_implausible
            when factor(rate.price, typical_price(types)) > 500 then true
            -- A rate that stood still while its anchor moved is not the one at fault.
            when is_steady and coalesce(anchor.price != anchor.last_good, true) then false
            -- A rate that goes with an implausible anchor shares its fault.
            when anchor.is_implausible and not anchor.is_accepted then goes_with_anchor
            else not goes_with_anchor
        end is true as is_implausible,
        coalesce(
            own.was_implausible,
            anchor.was_implausible
            and goes_with(rate.last_good, rate.plan, rate.os, anchor.last_good, billed_vcpus),
            false
        ) as was_implausible
    from paired_rates as rate
    cross join limits
    left join anchor_prices as own on rate.rate_key = own.rate_key
    left join machine_anchors as anchor
        on
            rate.cloud = anchor.cloud
            and rate.instance_type = anchor.instance_type
            and rate.region = anchor.region
    left join instance_types as types
        on rate.cloud = types.cloud and rate.instance_type = types.instance_type
    left join suspect_scrapes
        on
            rate.cloud = suspect_scrapes.cloud
            and rate.source = suspect_scrapes.source
            and rate.region = suspect_scrapes.region
)

select
    * exclude (billed_vcpus, dearest, goes_with_anchor, was_implausible) replace (
        if(was_implausible, null, last_good) as last_good
    )
from compared
where
    is_implausible
    or is_out_of_range
    or price is null
    or (not is_steady and (last_good is not null or is_in_suspect_scrape));
