create or replace table regions as
-- Only Azure's API says where a region is. The reference tables lead, since it puts Madrid in the
-- sea and at times names a country for a town.
-- That API needs an account, so its coordinates are also recorded.
with priced as (
    select
        cloud,
        region,
        max(credit) as credit
    from prices
    group by cloud, region
),

places as (
    select
        *,
        unnest(string_split(regions, ' ')) as region
    from ref_region_places
),

described as (
    select cloud, region, name, place, latitude, longitude from stg_azure_regions
    union all
    select cloud, region, name, city, latitude, longitude from previous_regions
    anti join stg_azure_regions using (cloud, region)
    where (cloud, 'regions') in (select cloud, source from inherited_units)
),

countries as (
    select
        continent,
        unnest(string_split(country_codes, ' ')) as country_code
    from ref_continents
)

select
    cloud,
    region,
    coalesce(places.name, scraped.name) as name,
    coalesce(places.city, scraped.place) as city,
    places.country_code,
    countries.continent,
    coalesce(towns.latitude, scraped.latitude, recorded.latitude) as latitude,
    coalesce(towns.longitude, scraped.longitude, recorded.longitude) as longitude,
    place_access.is_public_only is not true as has_known_zones,
    priced.credit
from priced
left join place_access using (cloud, region)
left join places using (cloud, region)
left join described as scraped using (cloud, region)
left join ref_region_coordinates as recorded using (cloud, region)
left join ref_towns as towns on places.city = towns.city
left join countries on places.country_code = countries.country_code;
