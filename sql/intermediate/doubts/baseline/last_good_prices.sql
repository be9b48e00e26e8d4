-- One row per rate and fee that the previous release published, or that ended in the last 30 days,
-- as it does in a gap or when a doubt outlasts its stand-in. Spot prices are too fickle for that.
create or replace table last_good_prices as
with published as materialized (
    select
        rate_key,
        effective_usd_per_hour as last_good,
        effective_usd_per_hour as published,
        max_usd_per_hour as published_max
    from previous_charges
),

recently_ended as (
    select
        rate_key(ended) as rate_key,
        arg_max(effective_usd_per_hour, valid_to) as last_good
    from previous_rate_history as ended
    where
        plan is distinct from 'spot'
        and valid_to > (select raw_build.forget_before from raw_build)
    group by rate_key
)

select * from published
union all by name
select * from recently_ended
anti join published using (rate_key);
