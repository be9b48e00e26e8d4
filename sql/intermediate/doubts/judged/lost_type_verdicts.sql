-- One row per type that has gone and is suspected of still existing. One or two may go
-- unquestioned, unless they are the last of their series, are still offered, or end a slow loss
-- of a tenth.
create or replace table lost_type_verdicts as
with lost as (
    select
        *,
        count(*) over (partition by cloud) as lost_in_cloud
    from type_coverage
    anti join listed_types using (cloud, instance_type)
    where state = 'scraped'
),

cloud_sizes as (
    select * from sizes
    where region is null
),

offered as (
    select distinct
        cloud,
        instance_type
    from listed_offerings
),

suspected as (  -- noqa: ST03
    select
        'instance_types' as table_name,
        cloud,
        lost.instance_type,
        lost.source,
        lost.seen_at as last_seen_at,
        offered.cloud is not null as is_offered,
        case
            when is_offered then 'lost_value'
            when cloud_sizes.has_lost_most_of_cloud then 'lost_most_of_cloud'
            else 'no_longer_listed'
        end as reason
    from lost
    inner join cloud_sizes using (cloud)
    left join offered using (cloud, instance_type)
    where
        is_offered
        or lost.lost_in_cloud >= 3
        or (cloud, lost.family) not in (select cloud, family from listed_types)
        or cloud_sizes.listed < 0.9 * cloud_sizes.baseline
        or concat_ws('/', table_name, cloud, lost.instance_type)
        in (select key from previous_doubts)
)

select * exclude (is_offered) from verdicts('suspected');
