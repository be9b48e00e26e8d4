-- One row per machine type: each value as most zones report it, and the rules that bill it.
create or replace table gcp_shapes as
with reported as (
    select
        * exclude (zone),
        count(*) as places,
        min(zone) as first_place
    from stg_gcp_machine_types
    group by all
),

shapes as (
    select
        instance_type,
        most_reported(list({
            'value': columns(* exclude (instance_type, places, first_place)),
            'places': places,
            'first_place': first_place
        })),
        split_part(instance_type, '-', 1) as family
    from reported
    group by instance_type
)

select
    shapes.*,
    billing.label,
    billing.premium_label,
    billing.billed_cores,
    billing.whole_part,
    billing.whole_quantity,
    billing.gpu_share,
    billing.no_on_demand_reason,
    known.parts as accelerator_parts,
    coalesce(known.is_gpu, shapes.accelerator like 'nvidia-%', false) as has_gpu,
    coalesce(known.includes_machine, false) as is_billed_by_accelerator,
    if(
        shapes.ssd_partitions = 0,
        0,
        shapes.ssd_partitions * gcp_ssd_partition_gib(shapes.instance_type)
    ) as local_disk_gib,
    'machine_types' as shape_source
from shapes
left join ref_gcp_billing as billing on regexp_full_match(shapes.instance_type, billing.types)
left join ref_gcp_accelerators as known on shapes.accelerator = known.accelerator;
