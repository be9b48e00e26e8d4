-- One row per offering that has gone and is suspected of still existing.
create or replace table lost_offering_verdicts as
select * from verdicts('no_longer_listed_offerings');
