create or replace table offer_rates as
-- Empty unless the user asked to publish the offer. Another offer's rates stay private even then.
select private_offer_rates.*
from private_offer_rates
cross join raw_build
where raw_build.publishes_offer and offer in (select offer_prices.offer from offer_prices);
