-- One row per price in pricing.yml, as a rate per hour (and GiB, for storage). `place` is a region,
-- or a licence's system. A machine's `month` includes sustained use, so only its `hour` is read.
create or replace table stg_gcp_public_prices as
with entries as (
    select
        section,
        name,
        unnest(map_entries(costs)) as entry
    from stg_gcp_public_items
),

costs as (
    select
        section,
        name,
        lower(entry.key) as place,
        from_json(entry.value, '{
            "hour": "double",
            "hour_spot": "double",
            "month": "double",
            "month_spot": "double",
            "month_1y": "double",
            "month_3y": "double"
        }') as cost
    from entries
),

plans as (
    select
        section,
        name,
        place,
        unnest(['on_demand', 'spot', 'committed_use', 'committed_use']) as plan,
        unnest([null, null, 1, 3]) as term_years,
        unnest([
            if(section = 'storage', cost.month / hours_a_month(), cost.hour),
            if(section = 'storage', cost.month_spot / hours_a_month(), cost.hour_spot),
            cost.month_1y / hours_a_month(),
            cost.month_3y / hours_a_month()
        ]) as usd_per_hour
    from costs
)

select * from plans
where usd_per_hour > 0;
