-- One row per Linux rate of a machine type that runs Windows Server, with the licence added. That
-- costs the same in every region and under every plan.
-- into: scraped_rates
create or replace table gcp_windows_rates as
with listed as (
    select
        regexp_extract(
            part, '^Licensing Fee for Windows Server 2022 Datacenter Edition on (.+)$', 1
        ) as machine,
        max(usd_per_hour) as usd_per_hour
    from stg_gcp_skus
    where machine != '' and plan = 'on_demand' and region = 'global'
    group by machine
),

-- Despite its wording, the SKU `on VM` is for each vCPU. f1 and g1 have flat ones.
licences as (
    select
        'skus' as source,
        instance_type,
        family,
        architecture,
        listed.usd_per_hour * if(listed.machine = 'VM', vcpus, 1) as usd_per_hour
    from gcp_shapes
    inner join listed on listed.machine = if(family in ('f1', 'g1'), instance_type, 'VM')

    union all

    -- pricing.yml licenses only the billed share of a shared-core e2. Google bills each vCPU.
    select
        'public_prices' as source,
        instance_type,
        family,
        architecture,
        prices.usd_per_hour * if(family = 'e2', vcpus / billed_cores, 1) as usd_per_hour
    from gcp_public_shapes
    inner join stg_gcp_public_prices as prices on gcp_public_shapes.instance_type = prices.name
    where prices.section = 'license' and prices.place = 'windows' and prices.plan = 'on_demand'
)

select
    cloud,
    source,
    instance_type,
    region,
    'windows' as os,
    plan,
    term_years,
    nine_decimals(linux.effective_usd_per_hour + licences.usd_per_hour) as effective_usd_per_hour,
    nine_decimals(linux.max_usd_per_hour + licences.usd_per_hour) as max_usd_per_hour
from gcp_rates as linux
inner join licences using (source, instance_type)
where
    linux.effective_usd_per_hour is not null
    and licences.architecture = 'amd64'
    and not regexp_full_match(licences.family, 'a3|a4x?|ct\d.*|tpu.*');
