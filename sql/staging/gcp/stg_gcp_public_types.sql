-- One row per machine type and region in machinetyperegion.csv, whose ZONE holds a region.
create or replace table stg_gcp_public_types as
with items as (
    select
        unnest(from_json(page, '{"rows": [{
            "NAME": "varchar",
            "ZONE": "varchar",
            "CPUS": "integer",
            "MEMORY_GB": "double",
            "SHARED_CPU": "boolean",
            "DEPRECATED": "varchar"
        }]}').rows) as item
    from raw_gcp_public_types
)

select
    item.name as instance_type,
    lower(item.zone) as region,
    item.cpus as vcpus,
    try_cast(round(item.memory_gb * 1024) as bigint) as memory_mib,
    item.shared_cpu as is_burstable,
    item.deprecated not in ('', 'ACTIVE') as is_deprecated
from items;
