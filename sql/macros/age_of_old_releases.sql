-- For a release from before these times were recorded, when every source was read nightly.
create or replace macro usual_stale_at(scraped_at, was_stale) as
scraped_at + case when was_stale then interval 0 hour else interval 36 hour end;

create or replace macro usual_expires_at(scraped_at) as
scraped_at + interval 36 hour + interval 7 day;

create or replace macro rate_scraped_at(wanted_type, wanted_region, wanted_plan) as (
    select max(rate.scraped_at)
    from rates as rate
    where
        rate.instance_type = wanted_type
        and rate.region = wanted_region
        and rate.os = 'linux'
        and rate.plan = wanted_plan
);
