-- One row per machine type and part that it is billed for, with the names that the part's SKU
-- may have, in order of preference, and those of its commitment. A series without a rule takes the
-- usual names. A part without `committed_names` cannot be committed.
create or replace table gcp_parts as
with summed as (
    select
        *,
        case
            when label is not null then [label]
            else [upper(family) || suffix for suffix in ['', ' AMD', ' Arm']]
        end as labels,
        -- N1's commitments have no label at all in older regions.
        if(label = 'N1 Predefined', ['N1', ''], labels) as committed_labels,
        list_append(labels, upper(family)) as ssd_labels
    from gcp_shapes
    where whole_part is null and not is_billed_by_accelerator
),

resources as (
    select
        instance_type,
        labels,
        committed_labels,
        premium_label,
        unnest(['Core', 'Ram']) as resource,
        unnest([coalesce(billed_cores, vcpus), memory_mib / 1024]) as quantity
    from summed
)

select
    instance_type,
    if(resource = 'Core', 'cores', 'RAM') as part,
    quantity,
    -- C2's SKUs lack the word Instance in older regions.
    [name || ' Instance ' || resource for name in labels]
    || [name || ' ' || resource for name in labels] as names,
    -- Only C2's commitments say Core, and only in older regions.
    [ltrim(name || if(resource = 'Core', ' Cpu', ' Ram')) for name in committed_labels]
    || if(resource = 'Core', [name || ' Core' for name in labels], []) as committed_names
from resources

union all

select
    instance_type,
    if(resource = 'Core', 'core premium', 'RAM premium') as part,
    quantity,
    [premium_label || ' Instance ' || resource] as names,
    null as committed_names
from resources
where premium_label is not null

union all

select
    instance_type,
    'local SSD' as part,
    local_disk_gib as quantity,
    -- These series' SSDs cost up to twice what the common one does, so it never stands in.
    [name || ' Instance Local SSD' for name in ssd_labels]
    || if(family = 'z4d', [], ['SSD backed Local Storage']) as names,
    [name || ' Local SSD' for name in ssd_labels]
    || if(family in ('c4', 'c4a', 'c4d', 'z3', 'z4d'), [], ['Local SSD']) as committed_names
from summed
where ssd_partitions > 0

union all

select
    instance_type,
    'accelerators' as part,
    accelerators as quantity,
    string_split(accelerator_parts, '|') as names,
    names as committed_names
from gcp_shapes
where whole_part is null and accelerator is not null

union all

select
    instance_type,
    'the machine' as part,
    whole_quantity as quantity,
    [whole_part] as names,
    names as committed_names
from gcp_shapes
where whole_part is not null;
