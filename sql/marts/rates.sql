create or replace table rates as
select * exclude (fee, is_expired)
from rates_4_with_age
where fee is null and not is_expired;
