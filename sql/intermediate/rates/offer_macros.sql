-- Whether a row's RateCard rate, if it has one, is within a factor of 10 of its list price.
create or replace macro is_fit_offer(rate) as
coalesce(
    factor(rate.offer_usd_per_hour, rate.effective_usd_per_hour) <= 10
    and rate.offer_usd_per_hour <= 1e5,
    true
);
