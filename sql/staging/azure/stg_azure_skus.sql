-- One row per VM size and region. Restrictions describe the caller, so they are not read.
create or replace table stg_azure_skus as
with items as (
    select
        region,
        unnest(from_json(page, '{"value": [{
            "resourceType": "varchar",
            "name": "varchar",
            "family": "varchar",
            "locations": ["varchar"],
            "locationInfo": [{"zones": ["varchar"]}],
            "capabilities": [{"name": "varchar", "value": "varchar"}]
        }]}').value) as item
    from raw_azure_skus
),

sizes as (
    select
        region,
        item.name as instance_type,
        item.family as quota,
        item.locationinfo[1].zones as zones,
        [capability.name for capability in item.capabilities] as names,
        [capability.value for capability in item.capabilities] as settings
    from items
    where item.resourcetype = 'virtualMachines' and lower(item.locations[1]) = region
)

select
    region,
    instance_type,
    zones,
    quota,
    case settings[list_position(names, 'CpuArchitectureType')]
        when 'x64' then 'amd64'
        when 'Arm64' then 'arm64'
    end as architecture,
    try_cast(settings[list_position(names, 'vCPUs')] as integer) as billed_vcpus,
    try_cast(settings[list_position(names, 'vCPUsAvailable')] as integer) as available_vcpus,
    -- MemoryGB and MaxResourceVolumeMB are GiB and MiB.
    try_cast(try_cast(settings[list_position(names, 'MemoryGB')] as double) * 1024 as bigint)
        as memory_mib,
    try_cast(settings[list_position(names, 'MaxResourceVolumeMB')] as bigint) as temp_disk_mib,
    try_cast(settings[list_position(names, 'NvmeDiskSizeInMiB')] as bigint) as nvme_disk_mib,
    try_cast(settings[list_position(names, 'CachedDiskBytes')] as bigint) as cache_disk_bytes,
    try_cast(settings[list_position(names, 'EphemeralOSDiskSupported')] as boolean)
        as takes_ephemeral_os_disk,
    -- The places come in no fixed order.
    list_sort(string_split(
        settings[list_position(names, 'SupportedEphemeralOSDiskPlacements')], ','
    )) as os_disk_places,
    try_cast(settings[list_position(names, 'GPUs')] as double) as accelerators,
    try_cast(settings[list_position(names, 'MaxNetworkInterfaces')] as integer) as max_enis,
    try_cast(settings[list_position(names, 'vCPUsPerCore')] as integer) as threads_per_core,
    try_cast(settings[list_position(names, 'NvmeSizePerDiskInMiB')] as bigint)
        as mib_per_nvme_disk,
    try_cast(settings[list_position(names, 'MaxDataDiskCount')] as integer) as max_attached_disks,
    try_cast(settings[list_position(names, 'UncachedDiskIOPS')] as integer) as disk_iops,
    try_cast(settings[list_position(names, 'UncachedDiskBytesPerSecond')] as bigint)
        as disk_bytes_per_second,
    list_contains(names, 'ConfidentialComputingType') as is_confidential,
    -- 01/01/9999 means that no retirement is planned.
    nullif(settings[list_position(names, 'RetirementDateUtc')], '01/01/9999') as retirement
from sizes;
