create or replace table rates as
select rates_4_with_age.* exclude (fee, is_expired) replace (ref_sources.credit as credit)
from rates_4_with_age
inner join ref_sources using (cloud, source)
where fee is null and not is_expired;
