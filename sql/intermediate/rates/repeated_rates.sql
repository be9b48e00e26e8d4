-- One row per rate or fee that is listed more than once.
-- Where two sources list one, a scraped row wins over one that carries on, unless its scrape has
-- expired or is outdated, and then the source with the lower priority number. Where one source
-- lists it at two prices, it has none.
create or replace table repeated_rates as
with repeated as (
    select rate_key from rates_1_with_inherited
    group by rate_key
    having count(*) > 1
),

-- A file that was built last week must not undo a price that an account gave yesterday.
carried_on as (
    select
        rate_key,
        max(coalesce(stated_at, scraped_at)) as last_stated_at,
        arg_max(effective_usd_per_hour, coalesce(stated_at, scraped_at)) as usd_per_hour
    from rates_1_with_inherited
    semi join repeated using (rate_key)
    where scraped_at is not null
    group by rate_key
),

preferred as (
    select listed.*
    from rates_1_with_inherited as listed
    semi join repeated using (rate_key)
    left join carried_on using (rate_key)
    inner join ref_sources using (cloud, source)
    left join region_units as units using (cloud, source, region)
    qualify rank() over (
        partition by listed.rate_key
        order by
            listed.effective_usd_per_hour is null,
            units.is_expired is true,
            (
                ref_sources.has_own_date
                and units.stated_at < carried_on.last_stated_at
                and not is_same_price(listed.effective_usd_per_hour, carried_on.usd_per_hour)
            ) is true,
            listed.scraped_at is not null,
            ref_sources.priority
    ) = 1
),

resolved as (
    select
        *,
        count(distinct effective_usd_per_hour) over (partition by rate_key) > 1 as has_conflict
    from preferred
    qualify row_number() over (
        partition by rate_key order by source, source_ids, upfront_usd, unpriced_reason
    ) = 1
)

select
    * replace (
        if(has_conflict, null, effective_usd_per_hour) as effective_usd_per_hour,
        if(has_conflict, 'the price list has conflicting prices', unpriced_reason)
            as unpriced_reason
    )
from resolved;
