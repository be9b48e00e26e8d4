create or replace macro fit_default_region(cloud) as
(select map(list(known.cloud), list(known.default_region)) from clouds as known)[cloud];

-- One name, several between commas, or a list of them, as a list in lower case.
create or replace macro fit_names(names) as
regexp_extract_all(lower(names::varchar), '[^][, ''"]+(?: +[^][, ''"]+)*');

-- The regions to plan in, each with those of the chosen zones that it has.
-- The user's own machines, whose cloud is 'own', take part whichever cloud regions are chosen.
create or replace macro fit_places(regions, zones) as table (
    select
        offered.cloud as place_cloud,
        offered.region as place,
        list(distinct offered.zone) filter (list_contains(fit_names(zones), offered.zone))
            as place_zones
    from offerings as offered
    left join clouds as known on offered.cloud = known.cloud
    where
        offered.cloud = 'own'
        or list_contains(fit_names(regions), offered.region)
        or (regions is null and offered.region = known.default_region)
        -- A zone names its region, except on Azure, where each region has a zone 1.
        or (regions is null and zones is not null and offered.cloud != 'azure')
    group by offered.cloud, offered.region
    having zones is null or place_zones is not null
    qualify rank() over (
        partition by offered.cloud order by list_contains(fit_names(regions), offered.region) desc
    ) = 1
);
