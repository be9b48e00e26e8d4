-- One row per rate and fee that a source lists, or that carries on unscraped.
create or replace view rates_2_deduplicated as
select
    *,
    false as has_conflict
from rates_1_with_inherited
anti join repeated_rates using (rate_key)
union all by name
select * from repeated_rates;
