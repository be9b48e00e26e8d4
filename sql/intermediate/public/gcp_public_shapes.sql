-- One row per machine type in the public list, with the columns of gcp_shapes that it and
-- pricing.yml can fill. There are none unless the archive has that file.
create or replace table gcp_public_shapes as
with listed as (
    select
        instance_type,
        split_part(instance_type, '-', 1) as family,
        mode(columns(['vcpus', 'memory_mib', 'is_burstable', 'is_deprecated']) order by region)
    from gcp_public_listing
    where exists (select 1 from stg_gcp_public_items)
    group by instance_type
),

described as (
    select
        listed.*,
        priced.local_disk_gib,
        priced.billed_cores,
        known.is_gpu,
        known.accelerator,
        -- A new series with accelerators is known only by its letters.
        known.accelerator is null and regexp_matches(listed.family, '^(a|g|ct|tpu)[2-9]')
            as has_unknown_accelerator,
        -- Names such as a3-highgpu-4g and ct6e-standard-8t count them.
        coalesce(
            priced.gpus,
            try_cast(regexp_extract(listed.instance_type, '-(\d+)[gt](-|$)', 1) as double)
        ) as accelerators
    from listed
    left join stg_gcp_public_items as priced
        on listed.instance_type = priced.name and priced.section = 'instance'
    left join ref_gcp_accelerators as known on regexp_full_match(listed.instance_type, known.types)
)

select
    described.* exclude (is_gpu),
    -- Google ends the name of an Arm series with an a, and those on NVIDIA's Grace with an x.
    if(regexp_full_match(family, '[a-z]\d+a|a\d+x'), 'arm64', 'amd64') as architecture,
    coalesce(is_gpu, has_unknown_accelerator and regexp_matches(family, '^[ag]')) as has_gpu,
    (local_disk_gib / gcp_ssd_partition_gib(instance_type))::integer as ssd_partitions,
    copied.source as shape_source,
    concat_ws(
        ' ',
        'Read second hand, from ' || copied.credit || ',',
        'which lacks zones, disk limits and retirement dates.',
        if(local_disk_gib is null, 'It does not give this type''s local disks.', null),
        if(has_unknown_accelerator, 'It does not name its accelerators.', null)
    ) as unknown_reason
from described
inner join ref_sources as copied on copied.cloud = 'gcp' and copied.source = 'public_types';
