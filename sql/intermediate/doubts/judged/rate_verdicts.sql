-- One row per rate and fee that is suspected.
create or replace table rate_verdicts as
with suspected as (  -- noqa: ST03
    select
        rates.rate_key,
        rates.cloud, rates.instance_type, rates.region, rates.fee,
        rates.os, rates.plan, rates.term_years, rates.payment,
        rates.source,
        rate_suspicions.reason,
        if(rates.fee is null, 'rates', 'fees') as table_name,
        'effective_usd_per_hour' as field,
        price_text(rates.price) as scraped_value,
        price_text(if(disbelieved.rate_key is null, rates.last_good, null)) as last_good,
        units.scraped_at as last_seen_at,
        earlier_prices.held_until
    from rate_suspicions
    inner join paired_rates as rates using (rate_key)
    left join disbelieved_prices as disbelieved using (rate_key)
    left join earlier_prices using (rate_key)
    left join region_units as units using (cloud, source, region)
    semi join priced_places as places
        on
            rates.cloud = places.cloud
            and rates.instance_type is not distinct from places.instance_type
            and rates.region = places.region
)

select * from verdicts('suspected');
