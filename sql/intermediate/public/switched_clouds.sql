-- The clouds that have moved between an account and public sources since the previous release.
create or replace table switched_clouds as
select distinct cloud from access_by_region('sources', 'regions')
-- A place that was given up is no longer read either way, which is a loss and not a move.
where has_switched and coalesce(by_account, in_public) is not null;
