-- The lost types that may still exist. One or two may go unquestioned, unless they are the last of
-- their series or end a slow loss.
-- into: type_suspicions
create or replace table no_longer_listed_types as
with lost as (
    select
        *,
        count(*) over (partition by cloud) as lost_in_cloud
    from lost_types
)

select
    lost.* exclude (lost_in_cloud),
    loss_reason(lost.cloud, 'no_longer_listed') as reason
from lost
cross join doubt_limits as limits
inner join sizes on lost.cloud = sizes.cloud and sizes.region is null
where
    lost.lost_in_cloud >= limits.fewest_values
    or (lost.cloud, lost.family) not in (select cloud, family from listed_types)
    or sizes.listed < limits.kept_share * sizes.baseline
    or concat_ws('/', lost.table_name, lost.cloud, lost.instance_type)
    in (select key from previous_doubts);
