-- One row per machine type and region in the public list. If this archive has no copy of the list,
-- the previous release stands in for it, so that tonight's prices still find their types.
create or replace table gcp_public_listing as
select * from stg_gcp_public_types
union by name
select instance_type, region, vcpus, memory_mib, is_burstable, is_deprecated
from previous_offerings
inner join previous_instance_types using (cloud, instance_type)
where cloud = 'gcp' and (cloud, 'public_types') in (select cloud, source from inherited_units);
