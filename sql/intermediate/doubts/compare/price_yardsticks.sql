-- What a machine's vCPUs and memory cost at typical rates, in dollars an hour.
create or replace macro typical_price(type) as
0.03 * coalesce(type.parent_vcpus, type.vcpus) + 0.004 * type.memory_mib / 1024;

-- The keys of the implausible rows in a table of Linux on-demand prices and fees. Each is held
-- against three yardsticks. The ranges in the comments are those of 84,718 real prices.
create or replace macro implausible_prices(prices) as table (
    with rated as (
        select
            given.rate_key,
            given.effective_usd_per_hour as price,
            types.is_burstable,
            coalesce(types.gpus, 1) > 0 as may_have_gpus,
            if(given.fee is null, price / typical_price(types), null) as by_size,
            median(price) over same_thing as in_regions,
            count(*) over same_thing as regions,
            median(by_size) over same_family as in_family,
            count(by_size) over same_family as relatives
        from query_table(prices) as given
        left join instance_types as types using (cloud, instance_type)
        where given.effective_usd_per_hour > 0
        window
            same_thing as (partition by cloud, instance_type, given.fee),
            same_family as (partition by cloud, types.family, given.region)
    )

    select rate_key
    from rated
    where
        -- Its size: 0.49 to 7, down to 0.045 if burstable, and up to 28 with GPUs. A placeholder of
        -- a cent for each vCPU is under 0.27.
        by_size not between if(is_burstable, 0.02, 0.27) and if(may_have_gpus, 100, 20)
        -- The same in other regions: 0.52 to 2.2, and down to 0.23 for a fee.
        or (regions >= 3 and factor(price, in_regions) > if(by_size is null, 10, 4))
        -- Its family in its region, for their sizes: 0.5 to 2.8, and down to 0.15 if burstable.
        or (relatives >= 3 and factor(by_size, in_family) > if(is_burstable, 10, 4))
);

-- Whether a rate under another plan or system can belong with a Linux on-demand price. Real spot
-- prices are 0.09 to 1 times that, and a Windows licence is $0.046 for each vCPU.
create or replace macro goes_with(price, plan, os, on_demand, vcpus) as
price between on_demand / if(plan = 'spot', 50, 10)
and 2 * (on_demand + if(os = 'windows', 0.1 * vcpus, 0));

-- Whether a row's RateCard rate, if it has one, is within a factor of 10 of its list price.
create or replace macro is_fit_offer(rate) as
coalesce(
    factor(rate.offer_usd_per_hour, rate.effective_usd_per_hour) <= 10
    and rate.offer_usd_per_hour <= 1e5,
    true
);
