-- One row per priced size that has a shape to believe, with the columns of stg_azure_skus that
-- public sources can fill. The reference table comes before the calculator.
create or replace table azure_public_shapes as
with documented as (
    select
        unnest(string_split(sizes, ' ')) as full_size,
        memory_gib,
        gpus as accelerators,
        true as is_from_table
    from ref_azure_shapes
),

shapes as (
    select * from documented
    union all by name
    select * from azure_calculator_shapes
    anti join documented using (full_size)
),

disk_limits as (
    select
        unnest(string_split(series, ' ')) as family,
        limits
    from ref_azure_disk_limits
),

sizes as (
    select
        *,
        azure_name_parts(instance_type) as name,
        azure_family(azure_name_parts(instance_type)) as family
    from azure_priced_sizes
    inner join shapes using (full_size)
)

select
    instance_type,
    azure_named_vcpus(name) as billed_vcpus,
    try_cast(name.usable as integer) as available_vcpus,
    (memory_gib * 1024)::bigint as memory_mib,
    -- Microsoft's naming rules mark Arm with a `p`, except on NVIDIA's Grace.
    if(name.features like '%p%' or name.rest like '%\_GB_00\_%' escape '\', 'arm64', 'amd64')
        as architecture,
    accelerators,
    -- By those rules too, from v5 on a general size has a local disk only if its name has a `d`.
    case
        when regexp_full_match(instance_type, 'Standard_([DEF][\d-]+[a-ce-z]*_v[5-9]|B\w+_v2)')
            then 0
    end as temp_disk_mib,
    disk_limit_at(limits, billed_vcpus) as max_attached_disks,
    'calculator' as shape_source,
    concat_ws(
        ' ',
        'Read from public sources, which lack cores, interfaces, local disks and disk speeds.',
        if(is_from_table, 'A reference table gives its shape, in the calculator''s place.', null),
        if(max_attached_disks is null, 'Its limit on disks is not documented.', null)
    ) as unknown_reason
from sizes
left join disk_limits using (family);
