-- The lost offerings that may still exist. Providers withdraw a few all the time, so it takes a
-- whole zone, a share of a region, or the end of a slow loss. Without an account it takes only one:
-- a type is then taken to be offered where it has a row, and price lists do lose rows.
create or replace table no_longer_listed_offerings as
with lost as (
    select
        *,
        count(*) over (partition by cloud, region) as lost_in_region
    from lost_offerings
)

select
    lost.* exclude (lost_in_region),
    loss_reason(lost.cloud, 'no_longer_listed') as reason
from lost
cross join doubt_limits as limits
inner join sizes using (cloud, region)
left join place_access using (cloud, region)
where
    place_access.is_public_only
    or lost.lost_in_region >= greatest(limits.fewest_values, limits.lost_share * sizes.previous)
    or sizes.listed < limits.kept_share * sizes.baseline
    or (
        lost.zone is not null
        and concat_ws('/', lost.cloud, lost.region, lost.zone)
        not in (select distinct concat_ws('/', cloud, region, zone) from listed_offerings)
    )
    or concat_ws('/', lost.table_name, lost.cloud, lost.instance_type, lost.region, lost.zone)
    in (select key from previous_doubts);
