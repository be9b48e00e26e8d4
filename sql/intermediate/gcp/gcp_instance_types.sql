-- One row per machine type and source that describes it. TPUs are no GPUs.
-- into: scraped_instance_types
create or replace table gcp_instance_types as
with shapes as (
    select * from gcp_shapes
    union all by name
    select * from gcp_public_shapes
),

types as (
    select
        'gcp' as cloud,
        *,
        vcpus as billed_vcpus
    from shapes
)

select
    types.cloud,
    instance_type,
    family,
    architecture,
    vcpus,
    memory_mib,
    if(has_gpu, coalesce(gpu_share, types.accelerators), 0) as gpus,
    if(has_gpu, coalesce(known.model, accelerator), null) as gpu_model,
    local_disk_gib,
    is_burstable,
    is_deprecated,
    retires_on,
    instance_type like '%-metal' as is_bare_metal,
    try_cast(ceil(vcpus / facts.threads_per_core) as integer) as cores,
    facts.cpu_manufacturer,
    facts.cpu_model,
    facts.category,
    facts.network_gbps,
    try_cast(regexp_extract(family, '\d+') as integer) as generation,
    exists(
        select 1 from ref_gcp_confidential as supported
        where regexp_full_match(types.instance_type, supported.types)
    ) as is_confidential,
    coalesce(known.kind, if(has_gpu, 'gpu', null)) as accelerator_kind,
    known.manufacturer as accelerator_manufacturer,
    known.model as accelerator_model,
    if(
        accelerator is null and has_unknown_accelerator is not true,
        0,
        coalesce(gpu_share, types.accelerators)
    ) as accelerators,
    known.memory_gib as accelerator_memory_gib,
    ssd_partitions as local_disks,
    case ssd_interface when 'NVME' then 'nvme' when 'SCSI' then 'ssd' end as local_disk_kind,
    max_attached_disks,
    false as is_disk_limit_shared,
    shape_source,
    unknown_reason
from types
left join series_facts('types') as facts using (instance_type)
left join known_accelerators as known
    on types.cloud = known.cloud and types.accelerator = known.provider_name;
