-- These series are new to sql/reference, so their hardware is null.
-- See docs/development/architecture.md#add-a-series-or-a-region.
with lacking as (
    select
        cloud,
        family,
        unnest([
            if((cloud, family) in (select (cloud, series) from known_cpus), null, 'cpus.csv'),
            if(category is null, 'categories.csv', null),
            if(accelerator_kind is not null and accelerator_model is null, 'accelerators.csv', null)
        ]) as file
    from instance_types
    where cloud in (select cloud from known_cpus)
)

select
    cloud,
    family,
    '(' || string_agg(distinct file, ', ' order by file) || ')' as files
from lacking
where file is not null
group by cloud, family;
