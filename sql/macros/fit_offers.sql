-- Each node in each chosen region, with its price and what is left of it for pods.
create or replace macro fit_offers(
    region := null, zone := null, profile := null, spot := false, low_memory := true,
    platform_pods := true, agents := 0, agent_cpu_millicores := 0, agent_memory_mib := 0,
    pricing := null
) as table (
    with places as (select * from fit_places(region, zone)),

    -- On-demand and spot prices come from `prices`, which has the user's own machines too.
    asked as (
        select
            replace(lower(coalesce(pricing, case
                when spot then 'spot'
                else 'on-demand'
            end)), '_', '-') as basis,
            basis = 'spot' as wants_spot,
            basis not in ('on-demand', 'spot') as wants_plan
    ),

    planned as (
        select rate.*
        from rates_for(lower(pricing::varchar)) as rate
        where rate.region in (select places.place from places) and pricing is not null
    ),

    -- A pool has nodes in each chosen zone. One without a spot price counts as the dearest.
    spot_in_zones as (
        select
            zonal.cloud,
            zonal.instance_type,
            zonal.region,
            list_avg(list_resize(
                coalesce(
                    list(zonal.usd_per_hour::decimal(18, 9))
                    filter (list_contains(places.place_zones, zonal.zone)), []
                ),
                len(places.place_zones), max(zonal.usd_per_hour)::decimal(18, 9)
            ))::decimal(18, 9) as usd_per_hour
        from spot_prices as zonal
        inner join places on zonal.cloud = places.place_cloud and zonal.region = places.place
        where zonal.os = 'linux' and places.place_zones is not null
        group by zonal.cloud, zonal.instance_type, zonal.region, places.place_zones
    ),

    listed_prices as (
        select
            price.cloud,
            price.instance_type,
            price.region,
            case when asked.wants_spot then price.spot_stated_at else price.stated_at end
                as basis_stated_at,
            basis_stated_at as stated_at,
            case when asked.wants_spot then price.spot_stale_at else price.stale_at end as stale_at,
            has_expired(
                case when asked.wants_spot then price.spot_expires_at else price.expires_at end
            ) as is_expired,
            case
                when is_expired then null
                when asked.wants_spot then coalesce(in_zones.usd_per_hour, price.spot_usd_per_hour)
                else price.on_demand_usd_per_hour
            end as listed_usd_per_hour,
            case
                when is_expired then expiry_reason(basis_stated_at)
                when asked.wants_spot
                    then coalesce(price.spot_unpriced_reason, 'No spot price is published.')
                when asked.wants_plan then 'No price is published under ' || pricing || '.'
                else price.unpriced_reason
            end as why_unpriced
        from prices as price
        cross join asked
        left join spot_in_zones as in_zones
            on
                price.cloud = in_zones.cloud
                and price.instance_type = in_zones.instance_type
                and price.region = in_zones.region
        where price.region in (select places.place from places)
    ),

    zoned as (
        select
            offered.cloud,
            offered.instance_type,
            places.place,
            list(offered.zone) as zones
        from offerings as offered
        inner join places on offered.cloud = places.place_cloud and offered.region = places.place
        where list_contains(places.place_zones, offered.zone)
        group by offered.cloud, offered.instance_type, places.place
    ),

    chosen as (
        select
            known.profile as profile_name,
            known.platform,
            known.is_confirmed,
            known.is_default,
            known.profile in (select charged.profile from node_fees as charged) as has_fees,
            agents + count(pod.name) as taken_pods,
            agent_cpu_millicores + coalesce(sum(pod.cpu_millicores), 0) as taken_cpu,
            ceil((agent_memory_mib::double + coalesce(sum(pod.memory_mib), 0)) * 1048576)
                as taken_memory
        from profiles as known
        left join platform_daemonsets as pod
            on
                platform_pods
                and known.platform = pod.platform
                and known.profile is distinct from pod.except_profile
        group by known.profile, known.platform, known.is_confirmed, known.is_default
    )

    select
        node.cloud,
        node.instance_type,
        places.place as region,
        node.profile,
        chosen.platform,
        listed.family,
        listed.architecture,
        listed.vcpus,
        listed.memory_mib,
        listed.gpu_model,
        listed.cpu_score,
        listed.cpu_score_source,
        node.max_pods,
        -- Karpenter starts a node only for pods that fit its own estimate of the node.
        (least(node.allocatable_cpu_millicores, node.launcher_cpu_millicores) - chosen.taken_cpu)
        ::bigint as available_cpu_millicores,
        1024 * least(
            case
                when low_memory then node.allocatable_memory_low_kib
                else node.allocatable_memory_kib
            end,
            node.launcher_memory_kib
        ) - chosen.taken_memory::bigint as available_memory_bytes,
        (node.max_pods - chosen.taken_pods)::bigint as available_pods,
        floor(coalesce(listed.gpus, 0))::bigint as available_gpus,
        case
            when asked.wants_plan and node.cloud != 'own'
                then planned.effective_usd_per_hour::decimal(18, 9)
            else price.listed_usd_per_hour
        end as machine_usd_per_hour,
        fee.usd_per_hour::decimal(18, 9) as fee_usd_per_hour,
        (machine_usd_per_hour + case
            when chosen.has_fees then fee_usd_per_hour
            else 0
        end)::decimal(18, 9)
            as usd_per_hour,
        asked.wants_spot as is_spot,
        case
            when asked.wants_plan then planned.plan
            else replace(asked.basis, '-', '_')
        end as plan,
        planned.term_years,
        planned.payment,
        coalesce(len(places.place_zones), 0) as zone_count,
        case
            when machine_usd_per_hour is null then null
            when is_stale_now(least(coalesce(planned.stale_at, price.stale_at), fee.stale_at))
                then age_days(least(coalesce(planned.stated_at, price.stated_at), fee.stated_at))
        end as price_age_days,
        price_age_days is not null as is_stale,
        chosen.is_confirmed,
        listed.is_burstable,
        listed.is_deprecated,
        listed.retires_on,
        coalesce(listed.retires_on <= current_date, false) as is_retired,
        node.unsupported_reason,
        case
            when price.region is null then null
            when machine_usd_per_hour is not null
                then case
                    when chosen.has_fees and fee.region is null then 'The platform lists no fee.'
                end
            else price.why_unpriced
        end as unpriced_reason,
        case
            when price.region is null then 'not_in_region'
            when len(places.place_zones) > coalesce(len(zoned.zones), 0) then 'not_in_zone'
        end as reason_code,
        case reason_code
            when 'not_in_region' then 'Not offered in ' || places.place
            when 'not_in_zone'
                then 'Not offered in zone ' || list_min([
                    wanted for wanted in places.place_zones
                    if not coalesce(list_contains(zoned.zones, wanted), false)
                ]) || ' of ' || places.place
        end as reason
    from nodes as node
    cross join asked
    inner join chosen on node.profile = chosen.profile_name
    inner join places on node.cloud = places.place_cloud
    inner join instance_types as listed
        on node.cloud = listed.cloud and node.instance_type = listed.instance_type
    left join listed_prices as price
        on
            node.cloud = price.cloud
            and node.instance_type = price.instance_type
            and places.place = price.region
    left join planned
        on
            node.cloud = planned.cloud
            and node.instance_type = planned.instance_type
            and places.place = planned.region
    left join node_fees as fee
        on
            node.cloud = fee.cloud
            and node.instance_type = fee.instance_type
            and places.place = fee.region
            and node.profile = fee.profile
            and not has_expired(fee.expires_at)
    left join zoned
        on
            node.cloud = zoned.cloud
            and node.instance_type = zoned.instance_type
            and places.place = zoned.place
    where
        (node.cloud != 'own' or price.region is not null)
        and coalesce(
            list_contains(fit_names(profile), lower(node.profile)),
            chosen.is_default or (node.cloud = 'own' and node.profile = 'kubeadm')
        )
);
