create or replace table changes as
with found as (
    select *
    from differences
    where
        exists (select 1 from previous_sources)
        -- On the night that a cloud moves between an account and public sources, what only one of
        -- them lists is no change, and nor is their rounding.
        and (
            cloud not in (select switched_clouds.cloud from switched_clouds)
            or (kind = 'price_changed' and not is_same_price(try(old::double), try(new::double)))
        )
),

scopes as (
    select distinct
        cloud,
        region,
        feed,
        source
    from found
),

-- A region that the provider opened is new to the listing; one that we skipped before is not.
opened as (
    select cloud
    from sources
    inner join previous_sources as earlier using (cloud, source, region)
    where source in ('regions', 'public_regions') and sources.row_count > earlier.row_count
),

-- A row needs its type's shape and its offering, besides the fact that differs.
causes as (
    select
        scopes.cloud,
        scopes.region,
        scopes.feed,
        scopes.source,
        bool_or(
            units.is_missing != units.was_missing
            and (units.was_attempted or scopes.cloud not in (select opened.cloud from opened))
            or (scopes.source = units.source and units.is_expired != units.was_expired)
        ) as is_gap,
        bool_or(units.is_fresh) as is_fresh
    from scopes
    inner join unit_feeds as units
        on
            scopes.cloud = units.cloud
            and (units.feed in (scopes.feed, 'shapes', 'offerings') or scopes.source = units.source)
            and (scopes.region is null or units.region in (scopes.region, 'global'))
    group by scopes.cloud, scopes.region, scopes.feed, scopes.source
),

explained as (
    select
        found.*,
        case
            when found.kind = 'node_changed' then null
            when exists (
                select 1 from raw_given_up as given_up
                where
                    given_up.cloud = found.cloud
                    and (given_up.region is null or given_up.region = found.region)
            ) then 'gap'
            when causes.is_gap and found.kind not like '%_changed' then 'gap'
            when coalesce(causes.is_fresh, true) then 'provider'
            else 'rules'
        end as cause
    from found
    left join causes
        on
            found.cloud = causes.cloud
            and found.region is not distinct from causes.region
            and found.feed is not distinct from causes.feed
            and found.source is not distinct from causes.source
)

select
    kind,
    concat_ws('/', cloud, instance_type, region, zone, profile, pricing, field) as key,
    old,
    new,
    -- A node changes with its type's shape, or else by our rules.
    coalesce(
        cause,
        max(cause) filter (kind = 'shape_changed') over (partition by cloud, instance_type),
        'rules'
    ) as cause,
    cloud,
    instance_type,
    region,
    field
from explained;
