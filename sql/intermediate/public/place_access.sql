-- One row per region, saying how it has been read: with an account, from public sources, or both.
create or replace table place_access as
select * from access_by_region('raw_units', 'regions_without_units');
