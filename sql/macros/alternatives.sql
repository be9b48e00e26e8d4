-- What to run instead of a machine: from alternatives('m5.xlarge', 'eu-west-1').
-- docs/guides/replace-vms.md gives the rule in words.
-- noqa: disable=ST03,AM04

create or replace macro kinds_of_change() as
['type', 'architecture', 'region', 'cloud', '1yr', '3yr'];

-- Where to price a type that is given without a region: its cloud's default, if that prices it.
create or replace macro usual_region(type_name) as (
    select
        first(offer.place order by offer.is_unpriced, offer.is_elsewhere, offer.place)
    from (
        select
            price.instance_type as offered_type,
            price.region as place,
            price.on_demand_usd_per_hour is null as is_unpriced,
            coalesce(price.region != fit_default_region(price.cloud), true) as is_elsewhere
        from prices as price
    ) as offer
    where offer.offered_type = type_name
);

-- Azure's confidential sizes run only confidential VMs. Elsewhere that is an option at launch.
create or replace macro runs_only_confidential(cloud, is_confidential) as
cloud = 'azure' and coalesce(is_confidential, false);

-- What the rule compares of each type. CPU work is in hundredths, so that equal amounts are equal.
create or replace macro capabilities() as table (
    select
        listed.cloud,
        listed.instance_type,
        listed.architecture,
        listed.memory_mib,
        (round(100 * listed.cpu_score) * listed.vcpus)::bigint as cpu_work,
        listed.cpu_score_source = 'inferred' as is_inferred,
        listed.local_disk_gib,
        case
            when listed.accelerators = 0 then 'none'
            else listed.accelerator_model
        end as accelerator,
        listed.accelerators,
        listed.accelerator_memory_gib,
        listed.is_burstable,
        listed.is_deprecated,
        runs_only_confidential(listed.cloud, listed.is_confidential) as is_confidential_only,
        coalesce(listed.retires_on <= age_clock()::date, false) as is_retired,
        coalesce(listed.shape_source = 'name', false) as is_custom
    from instance_types as listed
);

-- Whether one row of capabilities() can take another's place. An unknown figure never passes.
create or replace macro is_as_capable(candidate, original) as
candidate.memory_mib >= original.memory_mib
and candidate.cpu_work >= original.cpu_work
and coalesce(candidate.local_disk_gib, 0) >= original.local_disk_gib
and candidate.accelerator = original.accelerator
and candidate.accelerators >= original.accelerators
and coalesce(
    candidate.accelerator_memory_gib >= original.accelerator_memory_gib, original.accelerators = 0
)
and candidate.is_burstable <= original.is_burstable
and candidate.is_deprecated <= original.is_deprecated
and candidate.is_confidential_only <= original.is_confidential_only;

-- For each region, the nearest one of every other cloud, by the angle between them.
create or replace macro nearest_regions() as table (
    select
        here.cloud,
        here.region,
        there.cloud as to_cloud,
        there.region as to_region
    from regions as here
    inner join regions as there on here.cloud != there.cloud
    where here.latitude is not null and there.latitude is not null
    qualify row_number() over (
        partition by here.cloud, here.region, there.cloud
        order by
            sin(radians(here.latitude)) * sin(radians(there.latitude))
            + cos(radians(here.latitude)) * cos(radians(there.latitude))
            * cos(radians(here.longitude - there.longitude)) desc,
            there.region asc
    ) = 1
);

-- Public: The alternatives for each row of the named table, which has the columns `instance_type`,
-- `region`, `os` and `count`. Its other columns are kept.
create or replace macro fleet_alternatives(machines) as table (
    with fleet as (
        select
            given.* replace (
                coalesce(listed.instance_type, given.instance_type) as instance_type,
                lower(given.region) as region,
                lower(coalesce(given.os, 'linux')) as os
            ),
            listed.cloud as listed_cloud
        from query_table(machines) as given
        left join instance_types as listed
            on lower(given.instance_type) = lower(listed.instance_type)
    ),

    on_demand as (
        select
            listed.*,
            rate.region,
            rate.os,
            rate.effective_usd_per_hour as usd_per_hour,
            coalesce(sustained.usd_per_hour, 0) as discount,
            rate.stated_at,
            rate.stale_at
        from rates as rate
        inner join capabilities() as listed using (cloud, instance_type)
        left join sustained_use_discounts() as sustained using (cloud, instance_type, region, os)
        where
            rate.plan = 'on_demand'
            and rate.os in (select fleet.os from fleet)
            and not has_expired(rate.expires_at)
    ),

    originals as (
        select
            *,
            row_number() over () as original_id
        from on_demand
        semi join fleet using (instance_type, region, os)
    ),

    on_sale as (
        select * from on_demand
        semi join offerings using (cloud, instance_type, region)
        where
            not on_demand.is_retired
            and (on_demand.os != 'windows' or on_demand.architecture = 'amd64')
    ),

    places as (
        select
            originals.*,
            originals.cloud as to_cloud,
            originals.region as to_region
        from originals
        union all
        select
            originals.*,
            nearest.to_cloud,
            nearest.to_region
        from originals
        inner join nearest_regions() as nearest using (cloud, region)
    ),

    other_types as (
        select
            original.original_id,
            case
                when candidate.cloud != original.cloud then 'cloud'
                when candidate.architecture != original.architecture then 'architecture'
                else 'type'
            end as change,
            candidate.cloud,
            candidate.instance_type,
            candidate.region,
            'on_demand' as plan,
            candidate.usd_per_hour,
            greatest(original.discount - candidate.discount, 0) as lost_discount,
            original.usd_per_hour as original_usd_per_hour,
            candidate.stated_at,
            candidate.stale_at,
            candidate.is_inferred or original.is_inferred as is_inferred
        from places as original
        inner join on_sale as candidate
            on
                original.to_cloud = candidate.cloud
                and original.to_region = candidate.region
                and original.os = candidate.os
                and original.usd_per_hour > candidate.usd_per_hour
        where
            is_as_capable(candidate, original)
            and (candidate.cloud = original.cloud or candidate.architecture = original.architecture)
            -- A custom type is in the tables only because someone named it.
            and not candidate.is_custom
    ),

    other_regions as (
        select
            original.original_id,
            'region' as change,
            candidate.cloud,
            candidate.instance_type,
            candidate.region,
            'on_demand' as plan,
            candidate.usd_per_hour,
            greatest(original.discount - candidate.discount, 0) as lost_discount,
            original.usd_per_hour as original_usd_per_hour,
            candidate.stated_at,
            candidate.stale_at,
            false as is_inferred
        from originals as original
        inner join on_sale as candidate using (cloud, instance_type, os)
        inner join regions as here on original.cloud = here.cloud and original.region = here.region
        inner join regions as there
            on candidate.cloud = there.cloud and candidate.region = there.region
        where here.continent = there.continent and candidate.usd_per_hour < original.usd_per_hour
    ),

    commitments as (
        select
            original.original_id,
            rate.term_years || 'yr' as change,
            rate.cloud,
            rate.instance_type,
            rate.region,
            rate.plan,
            rate.effective_usd_per_hour as usd_per_hour,
            original.discount as lost_discount,
            original.usd_per_hour as original_usd_per_hour,
            rate.stated_at,
            rate.stale_at,
            false as is_inferred
        from rates as rate
        inner join originals as original using (cloud, instance_type, region, os)
        where
            (is_priced_as(rate, '1yr') or is_priced_as(rate, '3yr'))
            and rate.effective_usd_per_hour < original.usd_per_hour
            and not has_expired(rate.expires_at)
            and not original.is_retired
    ),

    candidates as (
        select * from other_types
        union all
        select * from other_regions
        union all
        select * from commitments
    ),

    kinds as (select unnest(kinds_of_change()) as change),

    -- A saving must be real whether or not the account gets Google's discount for sustained use.
    -- At one price a measured score wins, and a savings plan wins over a reservation.
    cheapest as (
        select distinct on (original_id, change) *
        from candidates
        where round(original_usd_per_hour - usd_per_hour - lost_discount, 9) > 0
        order by
            original_id, change, round(usd_per_hour + lost_discount, 9), usd_per_hour, is_inferred,
            plan not like 'savings%', plan, cloud, instance_type, region
    )

    select
        fleet.* exclude (listed_cloud),
        round(original.usd_per_hour * 730 * fleet.count, 6) as usd_per_month,
        kinds.change,
        cheapest.cloud as to_cloud,
        cheapest.instance_type as to_instance_type,
        cheapest.region as to_region,
        cheapest.plan as to_pricing_plan,
        round(cheapest.usd_per_hour * 730 * fleet.count, 6) as to_usd_per_month,
        round(cheapest.lost_discount * 730 * fleet.count, 6) as lost_discount_usd_per_month,
        round(usd_per_month - to_usd_per_month - lost_discount_usd_per_month, 6)
            as saving_usd_per_month,
        coalesce(cheapest.is_inferred, false) as is_score_inferred,
        stale_age_days(
            least(original.stated_at, cheapest.stated_at),
            least(original.stale_at, cheapest.stale_at)
        ) as price_age_days,
        case
            when original.usd_per_hour is not null then null
            when fleet.listed_cloud is null then 'This release has no such type.'
            when fleet.region is null then 'No region is given.'
            when fleet.os not in ('linux', 'windows')
                then 'Only Linux and Windows are priced, and not ' || fleet.os || '.'
            when price.region is null then 'It is not offered in ' || fleet.region || '.'
            when has_expired(price.expires_at)
                then 'It has no price: ' || expiry_reason(price.stated_at) || '.'
            when fleet.os = 'windows' then 'This release has no price for it with Windows.'
            else
                'It has no price: '
                || coalesce(rtrim(price.unpriced_reason, '.'), 'none is listed') || '.'
        end as reason
    from fleet
    cross join kinds
    left join originals as original
        on
            fleet.instance_type = original.instance_type
            and fleet.region = original.region
            and fleet.os = original.os
    left join cheapest
        on original.original_id = cheapest.original_id and kinds.change = cheapest.change
    left join prices as price
        on fleet.instance_type = price.instance_type and fleet.region = price.region
);

-- Public: One machine's cheapest alternative by each kind of change, as in `catalog alternatives`.
create or replace macro alternatives(instance_type, region, os := 'linux') as table (
    with one_machine as (
        select
            instance_type::varchar as instance_type,
            coalesce(region::varchar, usual_region(instance_type::varchar)) as region,
            os::varchar as os,
            1 as count
    )

    select * from fleet_alternatives('one_machine')
    order by list_position(kinds_of_change(), change)
);
