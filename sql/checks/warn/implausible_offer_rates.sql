-- The offer's rate is over ten times from the list price, and is left out.
select instance_type, region
from offer_prices
where not is_plausible;
