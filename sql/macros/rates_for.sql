-- Whether `pricing` may choose a rate: on-demand, spot, 1yr, 3yr, or PLAN:YEARS:PAYMENT.
-- Without a payment, nothing is paid up front. A rate without one costs the same under each.
create or replace macro is_priced_as(rate, pricing) as
case
    when pricing in ('1yr', '3yr') then rate.term_years = try_cast(pricing[1] as integer)
    else
        rate.plan = replace(split_part(pricing, ':', 1), '-', '_')
        and rate.term_years is not distinct from try_cast(split_part(pricing, ':', 2) as integer)
end
and (
    rate.payment is null
    or rate.payment = coalesce(nullif(split_part(pricing, ':', 3), ''), 'no_upfront')
);

-- In a tie with a reservation the savings plan wins, as it is more flexible.
-- Public: The rate that `--pricing` chooses for each type in each region. It takes only the exact
-- spellings. A type that has no such rate, or only expired ones, has no row.
create or replace macro rates_for(pricing, system := 'linux') as table
    select *
    from rates
    where rates.os = system and is_priced_as(rates, pricing) and not has_expired(rates.expires_at)
    qualify row_number() over (
        partition by rates.cloud, rates.instance_type, rates.region
        order by rates.effective_usd_per_hour asc, rates.plan not like 'savings%', rates.plan asc
    ) = 1;

-- What Google takes off an hour on demand for a machine that runs all month. It does so by itself
-- for a self-serve account, and never for an invoiced one.
create or replace macro sustained_use_discounts() as table (
    select
        sustained.cloud,
        sustained.instance_type,
        sustained.region,
        sustained.os,
        listed.effective_usd_per_hour - sustained.effective_usd_per_hour as usd_per_hour
    from rates as sustained
    inner join rates as listed using (cloud, instance_type, region, os)
    where sustained.plan = 'sustained_use' and listed.plan = 'on_demand'
);
