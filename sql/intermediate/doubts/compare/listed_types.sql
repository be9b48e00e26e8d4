-- One row per description of a type that tonight's scrapes give, or that carries on unscraped.
create or replace table listed_types as
with only_public as (
    select cloud, instance_type from public_offerings
    except
    select cloud, instance_type from account_types
),

scraped as (
    select distinct
        * replace (nullif(max_enis, 0) as max_enis, nullif(ipv4_per_eni, 0) as ipv4_per_eni)
    from scraped_instance_types
    where
        instance_type is not null
        and (
            not is_public_shape(scraped_instance_types)
            or (cloud, instance_type) in (select only_public.* from only_public)
        )
),

inherited as (
    select
        cloud,
        instance_type
    from type_coverage
    where state = 'inherited'
),

described_types as (  -- noqa: ST03
    select * from scraped
    union all by name
    select * from previous_instance_types
    semi join inherited using (cloud, instance_type)
    anti join scraped using (cloud, instance_type)
),

rated_types as (select * from with_cpu_scores('described_types'))  -- noqa: ST03

select * from with_quotas('rated_types');
