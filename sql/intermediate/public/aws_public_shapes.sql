-- One row per instance type that the pricing pages' feeds list, with the columns of
-- stg_aws_instance_types that public sources can fill.
create or replace table aws_public_shapes as
with listed as (
    select
        instance_type,
        split_part(instance_type, '.', 1) as series,
        bool_or(is_current_generation) as is_current_generation,
        mode(columns(['vcpus', 'memory_gib', 'storage', 'category']) order by region, os)
    from stg_aws_public_prices
    group by instance_type
),

-- If this archive has no copy of the bulk file, what the previous release knew stands in for it.
hardware as (
    select * from stg_aws_public_hardware
    union all by name
    select instance_type, cpu_manufacturer, accelerators from previous_instance_types
    where cloud = 'aws' and not exists (select 1 from stg_aws_public_hardware)
),

accelerated as (
    select * replace (unnest(string_split(series, ' ')) as series) from ref_aws_accelerated_series
),

disk_limits as (
    select * replace (unnest(string_split(series, ' ')) as series) from ref_aws_disk_limits
),

described as (
    select
        listed.*,
        hardware.accelerators as devices,
        -- The bulk file lags on new series. There, the letter after the generation tells.
        coalesce(
            hardware.cpu_manufacturer,
            case regexp_extract(series, '^[a-z]+\d+([agi])', 1)
                when 'a' then 'amd' when 'g' then 'aws' when 'i' then 'intel'
            end
        ) as cpu_manufacturer,
        category in (
            'General purpose', 'Compute optimized', 'Memory optimized', 'Storage optimized',
            'Micro instances'
        ) as is_plain,
        contains(instance_type, '.metal') as is_bare_metal,
        -- Such as `2 x 300 NVMe SSD`, or `900 GB NVMe SSD` for one disk.
        case
            when lower(storage) = 'ebs only' then 0
            when regexp_matches(storage, '^\d{1,3} ?[xX]')
                then regexp_extract(storage, '^\d+')::integer
            when regexp_matches(storage, '^\d') then 1
        end + try_cast(ceil(if(is_plain, 0, hardware.accelerators)) as integer) as taken_attachments
    from listed
    left join hardware using (instance_type)
)

select
    instance_type,
    vcpus,
    try_cast(floor(described.memory_gib * 1024) as bigint) as memory_mib,
    is_current_generation,
    cpu_manufacturer,
    case
        when cpu_manufacturer in ('aws', 'nvidia', 'apple') then 'arm64'
        when cpu_manufacturer in ('intel', 'amd') then 'amd64'
    end as architecture,
    coalesce(card.kind, if(category = 'GPU instance', 'gpu', null)) as accelerator_kind,
    card.manufacturer as accelerator_manufacturer,
    card.name as accelerator_name,
    card.memory_gib as accelerator_memory_gib,
    if(is_plain and card.kind is null, 0, devices) as accelerators,
    if(accelerator_kind = 'gpu', devices, 0) as gpus,
    if(accelerator_kind = 'gpu', card.name, null) as gpu_model,
    if(accelerator_kind = 'neuron', devices * card.neuron_cores, 0)::integer as neuron_cores,
    -- The feeds often misstate the sizes of local disks, and bandwidths, so those are left out.
    if(lower(storage) = 'ebs only', 0, null) as local_disks,
    if(lower(storage) = 'ebs only', 0, null)::double as local_disk_gib,
    -- The feeds call many NVMe disks just `SSD`, so that word tells nothing.
    nullif(lower(regexp_extract(storage, 'NVMe|HDD')), '') as local_disk_kind,
    limits.max_enis,
    limits.ipv4_per_eni,
    -- A type that is too new for limits.go is Nitro, as is all that AWS has launched since 2018.
    case
        when controller.instance_type is not null then controller.hypervisor
        when described.is_bare_metal or limits.instance_type is null then null
        when is_current_generation and exists (select 1 from aws_eni_limits) then 'nitro'
    end as hypervisor,
    described.is_bare_metal,
    -- Unless a series has limits of its own, a Nitro machine has 27 attachments beside its first
    -- interface, and each local disk and accelerator takes one. Bare metal has 31.
    case
        when own.series is not null
            then disk_limit_at(if(described.is_bare_metal, own.metal_limits, own.limits), vcpus)
        when controller.hypervisor = 'xen' then 40
        when described.is_bare_metal then 31
        when taken_attachments < 27 then 27 - taken_attachments
    end as max_attached_disks,
    coalesce(own.is_shared, true) as is_disk_limit_shared,
    regexp_matches(series, '^t[2-9]') as is_burstable,
    'public_prices' as shape_source,
    concat_ws(
        ' ',
        'Read from public sources, which lack cores, bandwidths, disk sizes and disk speeds.',
        if(architecture is null, 'The price file does not name its processor.', null),
        if(max_attached_disks is null, 'Its limit on disks is unknown.', null),
        if(gpus is null, 'The price file does not count its GPUs.', null),
        if(
            limits.ipv4_per_eni is null,
            'Neither instance-info.jsonl nor limits.go lists it, so its pod limit is unknown.',
            null
        )
    ) as unknown_reason
from described
left join aws_public_eni_limits as limits using (instance_type)
left join aws_eni_limits as controller using (instance_type)
left join accelerated as card using (series)
left join disk_limits as own on own.series in (described.series, instance_type);
