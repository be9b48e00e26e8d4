create or replace table disk_prices as
-- A disk's fee is disk/TYPE/PART, where PART is a tier such as P10, or else what is billed.
with parts as (
    select
        cloud,
        region,
        split_part(fee, '/', 2) as disk_type,
        split_part(fee, '/', 3) as part,
        if(regexp_matches(part, '^[A-Z]'), part, null) as tier,
        round(effective_usd_per_hour * hours_a_month(), 6) as usd_per_month,
        is_stale,
        stated_at,
        stale_at,
        expires_at
    from fees
    where fee like 'disk/%'
),

disks as (
    select
        cloud,
        region,
        disk_type,
        tier,
        max(usd_per_month) filter (tier is not null) as usd_per_month,
        max(usd_per_month) filter (part = 'capacity') as usd_per_gib_month,
        max(usd_per_month) filter (part = 'iops') as usd_per_iops_month,
        max(usd_per_month) filter (part = 'throughput') as usd_per_mib_per_second_month,
        max(usd_per_month) filter (part = 'iops_over_32000') as usd_per_iops_month_over_32000,
        max(usd_per_month) filter (part = 'iops_over_64000') as usd_per_iops_month_over_64000,
        bool_or(is_stale) as is_stale,
        min(stated_at) as stated_at,
        min(stale_at) as stale_at,
        min(expires_at) as expires_at
    from parts
    group by cloud, region, disk_type, tier
)

select
    disks.*,
    tiers.max_size_gib,
    coalesce(defaults.billed_iops_per_gib, 0) as billed_iops_per_gib,
    defaults.most_billed_iops,
    coalesce(defaults.billed_mib_per_second_per_gib, 0) as billed_mib_per_second_per_gib,
    defaults.most_billed_mib_per_second
from disks
left join ref_disk_defaults as defaults using (cloud, disk_type)
left join ref_azure_disk_tiers as tiers on disks.tier[2:] = tiers.tier_number::varchar
where disks.usd_per_gib_month is not null or tiers.max_size_gib is not null;
