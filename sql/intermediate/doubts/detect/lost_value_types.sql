-- The types that have lost their whole description, and are still offered.
-- into: type_suspicions
create or replace table lost_value_types as
select
    *,
    'lost_value' as reason
from lost_types
semi join listed_offerings using (cloud, instance_type);
