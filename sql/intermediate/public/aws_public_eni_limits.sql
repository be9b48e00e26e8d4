-- One row per instance type whose interface limits a public file gives. EKS's own file leads, as
-- its nodes boot with it. If this archive has no copy, what the previous release knew stands in.
create or replace table aws_public_eni_limits as
with listed as (
    select instance_type, max_enis, ipv4_per_eni, 1 as preference from stg_aws_public_instance_info
    union all
    select instance_type, max_enis, ipv4_per_eni, 2 as preference from previous_instance_types
    where
        cloud = 'aws'
        and (cloud, 'public_instance_info') in (select cloud, source from inherited_units)
    union all
    select instance_type, max_enis, ipv4_per_eni, 3 as preference from aws_eni_limits
)

select * exclude (preference) from listed
where max_enis is not null and ipv4_per_eni is not null
qualify row_number() over (partition by instance_type order by preference) = 1;
