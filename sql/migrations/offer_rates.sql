-- `offer_rates` for a release that kept them in `price_history`, where a row also ends with each
-- move of a list price.
create or replace macro migrated_offer_rates(history, current_offer) as table
    with marked as (
        select
            *,
            (
                valid_from = lag(valid_to) over place
                and offer_usd_per_hour = lag(offer_usd_per_hour) over place
            ) is not true as is_new_rate
        from query_table(history)
        where offer_usd_per_hour is not null
        window place as (partition by cloud, instance_type, region order by valid_from)
    ),

    numbered as (
        select
            *,
            count(*) filter (is_new_rate)
                over (partition by cloud, instance_type, region order by valid_from) as rate_number
        from marked
    )

    select
        cloud,
        instance_type,
        region,
        if(count(valid_to) < count(*), current_offer, null)::varchar as offer,
        offer_usd_per_hour::double as usd_per_hour,
        min(valid_from) as valid_from,
        arg_max_null(valid_to, valid_from) as valid_to
    from numbered
    group by cloud, instance_type, region, offer_usd_per_hour, rate_number;
