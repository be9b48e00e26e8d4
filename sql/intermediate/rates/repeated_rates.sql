-- One row per rate or fee that is listed more than once.
-- Where two sources list one, a scraped row wins over one that carries on, and then the source with
-- the lower priority number. Where one source lists it at two prices, it has none.
create or replace table repeated_rates as
with repeated as (
    select rate_key from rates_1_with_inherited
    group by rate_key
    having count(*) > 1
),

preferred as (
    select rates_1_with_inherited.*
    from rates_1_with_inherited
    semi join repeated using (rate_key)
    inner join ref_sources using (cloud, source)
    qualify rank() over (
        partition by rate_key
        order by effective_usd_per_hour is null, scraped_at is not null, priority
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
