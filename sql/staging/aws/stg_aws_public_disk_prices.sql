-- One row per region, EBS volume type and thing that it is billed for, from the pricing pages'
-- feed. Magnetic volumes also pay for each request, which depends on use and is left out.
create or replace table stg_aws_public_disk_prices as
with places as (
    select
        unnest(map_values(from_json(page, '"map(varchar, struct(name varchar, code varchar))"')))
            as place
    from raw_aws_public_disk_prices
    where about[1] = 'locations'
),

price_lists as (
    select
        unnest(map_entries(from_json(page, '{
            "regions": "map(varchar, map(varchar, struct(price double, rateCode varchar)))"
        }').regions)) as listed
    from raw_aws_public_disk_prices
    where about[1] != 'locations'
),

prices as (
    select
        place.code as region,
        unnest(map_keys(listed.value)) as label,
        unnest(map_values(listed.value)) as item
    from price_lists
    inner join places on listed.key = place.name
)

-- Some prices come again under a label that names no type, such as `Storage Magnetic GB Mo`.
select
    region,
    regexp_extract(label, ' ([a-z]{2}\d|standard) ', 1) as disk_type,
    split_part(item.ratecode, '.', 1) as sku,
    case
        when regexp_full_match(label, 'Storage .* GB (Mo|month)') then 'capacity'
        when label like 'Provisioned EBS IOPS Tier 2 io2 % per IOPS Mo' then 'iops_over_32000'
        when label like 'Provisioned EBS IOPS Tier 3 io2 % per IOPS Mo' then 'iops_over_64000'
        when label like 'Provisioned EBS IOPS ___ Volumes per IOPS Mo' then 'iops'
        when label like 'Provisioned Throughput % per GiBps mo' then 'throughput'
    end as part,
    -- Throughput is listed by the GiB/s, and bought by the MiB/s.
    item.price / if(part = 'throughput', 1024, 1) as usd_per_month
from prices
where disk_type != '' and part is not null and usd_per_month > 0;
