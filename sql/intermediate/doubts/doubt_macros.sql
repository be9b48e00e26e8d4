-- How far apart two prices are, as a factor of 1 or more.
create or replace macro factor(one, other) as
case when one = other then 1 else greatest(one / other, other / one) end;

-- Whether a provider has said the same twice. A spot price never stands quite still.
create or replace macro is_same_value(one, other, plan, limits) as
one is not distinct from other
or coalesce(
    plan = 'spot'
    and factor(try_cast(one as double), try_cast(other as double)) < limits.large_move,
    false
);

-- Names one value of one table. A row is passed by its table's name.
create or replace macro doubt_key(doubt) as
concat_ws(
    '/', doubt.table_name, doubt.cloud, doubt.instance_type, doubt.region, doubt.zone, doubt.fee,
    doubt.os, doubt.plan, doubt.term_years, doubt.payment, doubt.field
);

-- The same key for the price of a row of rates or fees.
create or replace macro price_key(rate) as
concat_ws(
    '/', if(rate.fee is null, 'rates', 'fees'), rate.cloud, rate.instance_type, rate.region,
    rate.fee, rate.os, rate.plan, rate.term_years, rate.payment, 'effective_usd_per_hour'
);

-- No rows: what a model may say of a value that it suspects. What it leaves out is null.
create or replace table suspicion_columns (
    table_name varchar,
    cloud varchar,
    instance_type varchar,
    region varchar,
    zone varchar,
    fee varchar,
    os varchar,
    plan varchar,
    term_years integer,
    payment varchar,
    field varchar,
    source varchar,
    reason varchar,
    scraped_value varchar,
    last_good varchar,
    last_seen_at timestamp,
    -- If the value held within the last 30 days, when it stopped.
    held_until timestamp
);
