-- A table of types, with the quotas that each counts against. A row of quotas.csv names the start
-- of a type's name: its letters (m, inf), its series (n2) or its first two words (a3-megagpu).
-- Azure's API names the vCPU quota itself.
-- needs: ref_quotas
create or replace macro with_quotas(types) as table (
    with rules as (
        select * replace (unnest(string_split(series, ' ')) as series) from ref_quotas
    ),

    starts as (
        select distinct
            cloud,
            instance_type,
            unnest(list_distinct([
                regexp_extract(instance_type, '^[A-Za-z]+'),
                family,
                regexp_extract(instance_type, '^\w+-\w+')
            ])) as series
        from query_table(types)
    ),

    matched as (
        select * from starts
        inner join rules using (cloud, series)
        qualify row_number() over (partition by cloud, instance_type order by -length(series)) = 1
    )

    select
        listed.* replace (
            coalesce(replace(matched.quota, '{SERIES}', upper(listed.family)), listed.quota)
                as quota,
            matched.spot_quota as spot_quota,
            matched.gpu_quota as gpu_quota,
            matched.spot_gpu_quota as spot_gpu_quota
        )
    from query_table(types) as listed
    left join matched using (cloud, instance_type)
);
