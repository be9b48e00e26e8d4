-- A price's age is judged when it is read. `catalog` replaces these two clocks in its connections,
-- to allow for a named release, the reader's own limit, and a machine whose clock is behind.
create or replace macro age_clock() as make_timestamp(epoch_us(now()));

create or replace macro expiry_clock() as age_clock();

-- Each takes the column of its argument's name. A null time never comes.
-- Public: Whether a price is stale by now.
create or replace macro is_stale_now(stale_at) as coalesce(stale_at <= age_clock(), false);

-- Public: Whether a price has expired by now.
create or replace macro has_expired(expires_at) as coalesce(expires_at <= expiry_clock(), false);

-- Public: A price's age by now.
create or replace macro age_days(stated_at) as
round((epoch(age_clock()) - epoch(stated_at)) / 86400, 3);

-- What an answer says of a price: its age if it is stale, and otherwise null.
create or replace macro stale_age_days(stated_at, stale_at) as
case when is_stale_now(stale_at) then age_days(stated_at) end;

create or replace macro expiry_reason(stated_at) as
'the price has expired: its source last stated it on ' || strftime(stated_at, '%Y-%m-%d');
