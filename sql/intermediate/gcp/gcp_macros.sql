-- The size of one partition of a machine type's bundled local SSD. Null where it is unknown.
create or replace macro gcp_ssd_partition_gib(machine_type) as (
    select if(count(*) = 0, 375, arg_min_null(sizes.partition_gib, sizes.priority))
    from ref_gcp_ssd_partitions as sizes
    where regexp_full_match(machine_type, sizes.types)
);
