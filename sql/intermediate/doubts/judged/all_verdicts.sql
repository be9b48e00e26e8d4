-- One row per suspected value of any table.
create or replace table all_verdicts as
select * from shape_verdicts
union all by name
select * from lost_type_verdicts
union all by name
select * from lost_offering_verdicts
union all by name
select * from verdicts('smaller_than_before')
union all by name
select * from rate_verdicts;
