-- One row per rate and fee that is listed or lost, with its last good price. Most of a million
-- rates are the same every night, and are left out unless others are judged against them, or a
-- user has accepted them.
create or replace table paired_rates as
with tonight as (
    select
        * exclude (effective_usd_per_hour, source_ids, unpriced_reason, scraped_at, is_stale),
        effective_usd_per_hour as price
    from rates_2_deduplicated
    union all by name
    select * from lost_rates
),

accepted_types as (
    select split_part(key, '/', 3) as instance_type
    from previous_baselines
    where kind = 'accepted'
)

select
    tonight.*,
    before.* exclude (rate_key),
    coalesce(
        tonight.price = before.last_good
        and coalesce(tonight.max_usd_per_hour = before.published_max, true),
        false
    ) as is_steady
from tonight
left join last_good_prices as before using (rate_key)
where case
    -- A row that only says why there is no price.
    when tonight.price is null and not tonight.has_conflict then false
    when tonight.fee is not null or tonight.plan in ('on_demand', 'spot') then true
    when tonight.instance_type in (select accepted_types.instance_type from accepted_types)
        then true
    else coalesce(tonight.price != before.published, true)
end;
