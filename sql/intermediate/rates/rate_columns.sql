-- No rows: the columns that a model may give to scraped_rates. What it leaves out is null.
-- A row is a machine's rate, or with `fee` any other charge. A row without a price says why.
-- into: scraped_rates
create or replace table rate_columns (
    cloud varchar,
    source varchar,
    instance_type varchar,
    region varchar,
    os varchar,
    plan varchar,
    term_years integer,
    payment varchar,
    fee varchar,
    effective_usd_per_hour double,
    upfront_usd double,
    max_usd_per_hour double,
    source_ids varchar[],
    unpriced_reason varchar
);
