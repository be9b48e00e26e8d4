-- A plain cast would drop an offset such as +02, and turn now() into the session's local time.
create or replace macro in_utc(moment) as
case
    when regexp_matches(moment::varchar, ':[\d.]+ ?[+-][\d:]+ *$')
        then make_timestamp(epoch_us(moment::varchar::timestamptz))
    else moment::timestamp
end;

-- These are rows of price_history, found in one pass, where that view would sort all of the past.
-- Public: The prices that held at a moment. One without an offset is in UTC, and a date is its
-- midnight.
create or replace macro prices_at(moment) as table (
    with timed as (
        select
            *,
            valid_from <= in_utc(moment) as has_begun,
            coalesce(valid_to <= in_utc(moment), false) as has_ended,
            has_begun and not has_ended and plan = 'on_demand' as is_on_demand,
            has_begun and not has_ended and plan = 'spot' as is_spot
        from rate_history
        where os = 'linux' and plan in ('on_demand', 'spot')
    )

    select
        cloud,
        instance_type,
        region,
        max(case when is_on_demand then effective_usd_per_hour end)::decimal(18, 9)
            as on_demand_usd_per_hour,
        max(case when is_spot then effective_usd_per_hour end)::decimal(18, 9)
            as spot_usd_per_hour,
        max(case when is_spot then max_usd_per_hour end)::decimal(18, 9)
            as spot_max_usd_per_hour,
        max(case when is_on_demand then timed.offer_usd_per_hour end)::decimal(18, 9)
            as offer_usd_per_hour,
        max(case when has_ended then timed.valid_to when has_begun then timed.valid_from end)
            as valid_from,
        min(
            case when not has_begun then timed.valid_from when not has_ended then timed.valid_to end
        ) as valid_to
    from timed
    group by cloud, instance_type, region
    having bool_or(is_on_demand or is_spot)
);

-- Public: The rates that held at a moment, which is given as for `prices_at`.
create or replace macro rates_at(moment) as table
    select * exclude (fee)
    from rate_history
    where
        fee is null
        and valid_from <= in_utc(moment)
        and (valid_to is null or valid_to > in_utc(moment));
