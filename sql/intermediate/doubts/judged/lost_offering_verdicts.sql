-- One row per offering that has gone and is suspected of still existing. Providers withdraw a few
-- all the time, so it takes a whole zone or region, over 2% of a region and three or more, or the
-- end of a slow loss of a tenth. Those of a type that is suspected too share its verdict instead.
create or replace table lost_offering_verdicts as
with gone as (
    select * from previous_offerings
    except
    select cloud, instance_type, region, zone from listed_offerings
),

lost as (
    select
        'offerings' as table_name,
        gone.*,
        coverage.source,
        coverage.seen_at as last_seen_at,
        count(*) over (partition by gone.cloud, gone.region) as lost_in_region
    from gone
    inner join coverage using (cloud, region)
    anti join lost_type_verdicts using (cloud, instance_type)
    where coverage.feed = 'offerings' and coverage.state = 'scraped'
),

suspected as (  -- noqa: ST03
    select
        lost.* exclude (lost_in_region),
        if(sizes.has_lost_most_of_cloud, 'lost_most_of_cloud', 'no_longer_listed') as reason
    from lost
    inner join sizes using (cloud, region)
    where
        lost.lost_in_region >= greatest(3, 0.02 * sizes.previous)
        or sizes.listed < 0.9 * sizes.baseline
        or concat_ws('/', lost.cloud, lost.region, lost.zone)
        not in (select distinct concat_ws('/', cloud, region, zone) from listed_offerings)
        and lost.zone is not null
        or concat_ws('/', lost.table_name, lost.cloud, lost.instance_type, lost.region, lost.zone)
        in (select key from previous_doubts)
)

select * from verdicts('suspected');
