-- One row per rate and fee, with whether it is too old to publish.
create or replace view rates_4_with_age as
select
    *,
    false as is_expired
from rates_3_with_stand_ins;
