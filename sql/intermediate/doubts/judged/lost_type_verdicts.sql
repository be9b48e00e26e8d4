-- One row per type that has gone and is suspected of still existing.
create or replace table lost_type_verdicts as
select * exclude (family) from verdicts('type_suspicions');
