-- The inner names differ from the table's, which would capture a caller's columns of those names.
-- Public: What a disk costs a month with so many IOPS and MiB/s, or with its default ones where
-- those are null. Null where the type has no price in the region, or no tier is large enough.
create or replace macro volume_usd_per_month(
    cloud, region, disk_type, size_gib, iops, mib_per_second
) as (
    select
        round(arg_min_null(coalesce(
            listed.usd_per_month,
            size_gib * listed.usd_per_gib_month
            + case
                when iops is not null and listed.listed_type in ('io1', 'io2')
                    then
                        least(iops, 32000) * listed.usd_per_iops_month
                        + greatest(0, least(iops, 64000) - 32000)
                        * coalesce(listed.usd_per_iops_month_over_32000, listed.usd_per_iops_month)
                        + greatest(0, iops - 64000)
                        * coalesce(listed.usd_per_iops_month_over_64000, listed.usd_per_iops_month)
                when iops > 3000 and listed.listed_type in ('gp3', 'hyperdisk-balanced')
                    then (iops - 3000) * listed.usd_per_iops_month
                when iops is not null or listed.billed_iops_per_gib = 0 then 0
                else
                    least(size_gib * listed.billed_iops_per_gib, listed.most_billed_iops)
                    * listed.usd_per_iops_month
            end
            + case
                when mib_per_second > 125 and listed.listed_type = 'gp3'
                    then (mib_per_second - 125) * listed.usd_per_mib_per_second_month
                when mib_per_second > 140 and listed.listed_type = 'hyperdisk-balanced'
                    then (mib_per_second - 140) * listed.usd_per_mib_per_second_month
                when mib_per_second is not null or listed.billed_mib_per_second_per_gib = 0 then 0
                else least(
                    size_gib * listed.billed_mib_per_second_per_gib,
                    listed.most_billed_mib_per_second
                ) * listed.usd_per_mib_per_second_month
            end
        ), coalesce(listed.listed_max_size_gib, 0)), 6)
    from (
        select
            * rename (
                cloud as listed_cloud, region as listed_region, disk_type as listed_type,
                tier as listed_tier, max_size_gib as listed_max_size_gib
            )
        from disk_prices
        where not has_expired(disk_prices.expires_at)
    ) as listed
    where
        listed.listed_cloud = cloud
        and listed.listed_region = region
        and lower(listed.listed_type) = lower(disk_type)
        and size_gib > 0
        and size_gib <= coalesce(listed.listed_max_size_gib, size_gib)
);

-- Public: What a disk costs a month with its default IOPS and throughput, or null. io1 and io2 have
-- no default IOPS, so only their capacity counts.
create or replace macro boot_disk_usd_per_month(cloud, region, disk_type, size_gib) as
volume_usd_per_month(cloud, region, disk_type, size_gib, null::integer, null::integer);

-- What to count for a boot disk when nodes are compared. One without a price counts as the region's
-- dearest disk of that size, so that its node never wins for it. Null where no disk has a price.
create or replace macro boot_disk_ranking_usd_per_month(cloud, region, disk_type, size_gib) as
coalesce(
    boot_disk_usd_per_month(cloud, region, disk_type, size_gib),
    (
        select max(boot_disk_usd_per_month(cloud, region, other.other_type, size_gib))
        from (select distinct disk_prices.disk_type as other_type from disk_prices) as other
    )
);
