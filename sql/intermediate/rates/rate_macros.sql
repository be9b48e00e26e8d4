-- The key of a row of rates, fees or rate_history as one number, which is far quicker to join on
-- than its eight parts, some of them null. A row is passed by its table's name. DuckDB's own hash()
-- will not do: it gives r5.2xlarge and r5.8xlarge in eu-west-3 the same number.
create or replace macro rate_key(rate) as
md5_number(concat_ws(
    '/', rate.cloud, rate.instance_type, rate.region, rate.os, rate.plan, rate.term_years,
    rate.payment, rate.fee
));

-- Such as aws/windows/spot, or gcp/disk.
create or replace macro kind_of_price(rate) as
concat_ws('/', rate.cloud, rate.os, rate.plan, split_part(rate.fee, '/', 1));

-- A price to the nine decimals that `prices` keeps. An absurd one stays as it is, to be doubted.
create or replace macro nine_decimals(usd) as
coalesce(try_cast(usd as decimal(18, 9))::double, usd);

-- A price without an exponent or trailing zeros.
create or replace macro price_text(usd) as rtrim(rtrim(printf('%.9f', usd), '0'), '.');

-- Whether two sources' prices differ only by rounding. GCP's sums of parts differ from the public
-- copy's by up to 12 parts in a million.
create or replace macro is_same_price(one, other) as abs(one - other) <= 5e-5 * other;
