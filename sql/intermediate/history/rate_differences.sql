-- One row per figure of a rate or fee that differs from the previous release's.
create or replace table rate_differences as
-- Figures are compared by key alone, since most of a million rates are the same every night.
with before as (
    select
        rate_key,
        [effective_usd_per_hour, upfront_usd, max_usd_per_hour] as old_figures
    from previous_charges
),

after as (
    select
        rate_key,
        [effective_usd_per_hour, upfront_usd, max_usd_per_hour] as new_figures
    from charges
),

compared as materialized (
    select * from before
    full join after using (rate_key)
    where old_figures is distinct from new_figures and exists (select 1 from previous_sources)
),

differing as (
    select cloud, instance_type, region, os, plan, term_years, payment, fee, source, compared.*
    from charges
    inner join compared using (rate_key)
    union all
    select cloud, instance_type, region, os, plan, term_years, payment, fee, source, compared.*
    from previous_charges
    inner join compared using (rate_key)
    where compared.new_figures is null
),

-- The night that first brings a cloud's Windows prices, say, is no flood of changes.
known_kinds as (
    select distinct kind_of_price(earlier) as kind
    from previous_charges as earlier
),

figures as (
    select
        *,
        coalesce(os = 'linux' and plan in ('on_demand', 'spot'), false) as is_in_prices,
        unnest(['effective_usd_per_hour', 'upfront_usd', 'max_usd_per_hour']) as figure,
        unnest(old_figures) as old_price,
        unnest(new_figures) as new_price
    from differing
    where is_in_prices or kind_of_price(differing) in (select known_kinds.kind from known_kinds)
)

select
    case
        when old_price is null then 'price_added'
        when new_price is null then 'price_removed'
        else 'price_changed'
    end as kind,
    source,
    cloud,
    instance_type,
    region,
    if(is_in_prices, null, concat_ws('/', fee, os, plan, term_years, payment)) as pricing,
    -- The rates that `prices` has go by the names of its columns.
    case
        when not is_in_prices then figure
        when figure = 'effective_usd_per_hour' then plan || '_usd_per_hour'
        when figure = 'max_usd_per_hour' then 'spot_max_usd_per_hour'
        else figure
    end as field,
    price_text(old_price) as old,
    price_text(new_price) as new
from figures
where old_price is distinct from new_price;
