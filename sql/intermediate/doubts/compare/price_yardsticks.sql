-- What a machine's vCPUs and memory cost at typical rates, in dollars an hour.
create or replace macro typical_price(type, limits) as
limits.typical_usd_per_vcpu * coalesce(type.parent_vcpus, type.vcpus)
+ limits.typical_usd_per_gib * type.memory_mib / 1024;

-- The keys of the implausible rows in a table of Linux on-demand prices and fees.
create or replace macro implausible_prices(prices) as table (
    with rated as (
        select
            given.rate_key,
            given.effective_usd_per_hour as price,
            types.is_burstable,
            coalesce(types.gpus, 1) > 0 as may_have_gpus,
            if(given.fee is null, price / typical_price(types, limits), null) as by_size,
            median(price) over same_thing as in_regions,
            count(*) over same_thing as regions,
            median(by_size) over same_family as in_family,
            count(by_size) over same_family as relatives
        from query_table(prices) as given
        cross join doubt_limits as limits
        left join instance_types as types using (cloud, instance_type)
        where given.effective_usd_per_hour > 0
        window
            same_thing as (partition by cloud, instance_type, given.fee),
            same_family as (partition by cloud, types.family, given.region)
    )

    select rate_key
    from rated
    cross join doubt_limits as limits
    where
        by_size < if(is_burstable, limits.least_of_typical_if_burstable, limits.least_of_typical)
        or by_size > if(may_have_gpus, limits.most_of_typical_with_gpus, limits.most_of_typical)
        or (
            regions >= limits.fewest_values
            and factor(price, in_regions)
            > if(by_size is null, limits.fee_from_usual, limits.price_from_other_regions)
        )
        or (
            relatives >= limits.fewest_values
            and factor(by_size, in_family)
            > if(is_burstable, limits.price_from_family_if_burstable, limits.price_from_family)
        )
);

-- Whether a price of a rate under another plan or system can belong with a Linux on-demand price.
create or replace macro goes_with(price, on_demand, rate, type, limits) as
price >= on_demand
* if(rate.plan = 'spot', limits.least_of_on_demand_if_spot, limits.least_of_on_demand)
and price <= limits.most_of_on_demand * (
    on_demand
    + if(rate.os = 'windows', limits.windows_usd_per_vcpu, 0)
    * coalesce(type.parent_vcpus, type.vcpus)
);
