-- One row, with a column for each limit, so that a rule which misspells one fails to run.
-- needs: ref_doubt_limits
create or replace table doubt_limits as
pivot (select name, value from ref_doubt_limits) on name using any_value(value);
