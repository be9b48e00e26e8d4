-- One row per instance type in EKS's instance-info.jsonl. Its interfaces are the default card's.
create or replace table stg_aws_public_instance_info as
with lines as (
    select unnest(string_split(page ->> 'text', chr(10))) as line from raw_aws_public_instance_info
),

items as (
    select
        try(from_json(line, '{
            "instanceType": "varchar",
            "defaultMaxENIs": "integer",
            "ipv4AddressesPerInterface": "integer"
        }')) as item
    from lines
)

select
    item.instancetype as instance_type,
    item.defaultmaxenis as max_enis,
    item.ipv4addressesperinterface as ipv4_per_eni
from items
where max_enis > 0 and ipv4_per_eni > 0
qualify row_number() over (partition by instance_type order by max_enis, ipv4_per_eni) = 1;
