-- One row per machine type, licence and kind of storage in pricing.yml. `section` says which.
create or replace table stg_gcp_public_items as
with sections as (
    select
        unnest(['instance', 'license', 'storage']) as section,
        unnest(json_extract(
            page, ['$.compute.instance', '$.compute.license', '$.compute.storage']
        )) as listed
    from raw_gcp_public_prices
),

entries as (
    select
        section,
        unnest(map_entries(from_json(listed, '"map(varchar, json)"'))) as entry
    from sections
),

items as (
    select
        *,
        from_json(entry.value, '{
            "cpu": "double",
            "local-ssd": "double",
            "l4": "double",
            "rtx6000": "double",
            "cost": "map(varchar, json)"
        }') as item
    from entries
)

select
    section,
    entry.key as name,
    -- On e2-micro, -small and -medium, this is a share of the two vCPUs.
    item.cpu as billed_cores,
    coalesce(item['local-ssd'], 0) as local_disk_gib,
    coalesce(item.l4, item.rtx6000) as gpus,
    item.cost as costs
from items;
