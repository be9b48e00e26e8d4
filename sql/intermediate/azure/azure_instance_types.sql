-- One row per VM size and source. From Resource SKUs, each value is what most regions report.
-- into: scraped_instance_types
create or replace table azure_instance_types as
with reported as (
    select
        * exclude (region, zones),
        count(*) as places,
        min(region) as first_place
    from stg_azure_skus
    where billed_vcpus > 0 and memory_mib > 0
    group by all
),

agreed as (
    select
        instance_type,
        most_reported(list({
            'value': columns(* exclude (instance_type, places, first_place)),
            'places': places,
            'first_place': first_place
        }))
    from reported
    group by instance_type
),

described as (
    select
        *,
        'skus' as shape_source
    from agreed
    union all by name
    select * from azure_public_shapes
),

sizes as (
    select
        'azure' as cloud,
        *,
        azure_name_parts(instance_type) as name,
        azure_family(azure_name_parts(instance_type)) as family
    from described
),

retirements as (
    select
        unnest(string_split(series, ' ')) as family,
        retires_on as announced_date
    from ref_azure_retirements
),

corrected as (
    select
        instance_type,
        gpus as cards
    from ref_azure_gpus
)

select
    sizes.cloud,
    sizes.instance_type,
    sizes.family,
    architecture,
    coalesce(available_vcpus, billed_vcpus) as vcpus,
    if(available_vcpus < billed_vcpus, billed_vcpus, null) as parent_vcpus,
    memory_mib,
    -- The API says 1 for part of a card, counts FPGAs, and is silent on some GPU sizes.
    case
        when corrected.instance_type is not null then corrected.cards
        when known.kind = 'fpga' then 0
        when name.series like 'N%' then sizes.accelerators
        else coalesce(sizes.accelerators, 0)
    end as gpus,
    case
        when name.series like 'N%' and coalesce(known.kind, 'gpu') = 'gpu'
            then coalesce(
                nullif(regexp_extract(name.rest, '_([A-Z]+\d+[A-Z]*)_', 1), ''), known.model
            )
    end as gpu_model,
    -- L sizes have NVMe disks, and a `d` promises a disk: without a figure, the sum is unknown.
    case
        when nvme_disk_mib is null and name.series = 'L' then null
        when nvme_disk_mib is null and name.features like '%d%' and temp_disk_mib = 0 then null
        else round(temp_disk_mib / 1024 + coalesce(nvme_disk_mib, 0) / 1024, 2)
    end as local_disk_gib,
    -- An ephemeral OS disk must fit one place. A size that names none has the two older ones.
    case
        when not takes_ephemeral_os_disk then 0
        when takes_ephemeral_os_disk then least(2040, coalesce(floor(list_max([
            case place
                when 'CacheDisk' then cache_disk_bytes / pow(2, 30)
                when 'ResourceDisk' then temp_disk_mib / 1024
                when 'NvmeDisk' then nvme_disk_mib / 1024
            end for place in coalesce(os_disk_places, ['CacheDisk', 'ResourceDisk'])
        ])), 0))
    end::integer as max_ephemeral_os_disk_gib,
    quota,
    max_enis,
    name.series = 'B' as is_burstable,
    -- The API lacks the date on most retiring sizes, so Microsoft's announcements lead.
    coalesce(announced_date, try_strptime(retirement, '%m/%d/%Y')::date) as retires_on,
    coalesce(announced_date is not null or retirement not like '%9999%', false) as is_deprecated,
    false as is_bare_metal,
    try_cast(ceil(vcpus / sizes.threads_per_core) as integer) as cores,
    facts.cpu_manufacturer,
    facts.cpu_model,
    facts.category,
    facts.network_gbps,
    try_cast(coalesce(nullif(regexp_extract(name.rest, '_v(\d+)', 1), ''), '1') as integer)
        as generation,
    -- The API does not mark the sizes with SGX enclaves, or with confidential child VMs.
    coalesce(sizes.is_confidential, false) or name.series in ('DC', 'EC') as is_confidential,
    coalesce(known.kind, if(gpus > 0, 'gpu', null)) as accelerator_kind,
    known.manufacturer as accelerator_manufacturer,
    known.model as accelerator_model,
    if(known.kind = 'fpga', sizes.accelerators, gpus) as accelerators,
    known.memory_gib as accelerator_memory_gib,
    case
        when local_disk_gib is null then null
        when coalesce(nvme_disk_mib, 0) = 0 then sign(temp_disk_mib)
        else try_cast(sign(temp_disk_mib) + nvme_disk_mib / mib_per_nvme_disk as integer)
    end as local_disks,
    case
        when nvme_disk_mib > 0 then 'nvme'
        when local_disk_gib > 0 then if(name.series = 'A' and generation = 1, 'hdd', 'ssd')
    end as local_disk_kind,
    max_attached_disks,
    false as is_disk_limit_shared,
    disk_iops,
    round(disk_bytes_per_second / pow(2, 20), 1) as disk_mib_per_second,
    shape_source,
    unknown_reason
from sizes
left join series_facts('sizes') as facts on sizes.instance_type = facts.instance_type
left join retirements on sizes.family = retirements.family
left join known_accelerators as known
    on sizes.cloud = known.cloud and sizes.family = known.provider_name
left join corrected on sizes.instance_type = corrected.instance_type;
