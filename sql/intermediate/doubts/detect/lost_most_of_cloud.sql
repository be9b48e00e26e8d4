-- The clouds that have lost most of their types, or of their offerings.
create or replace table lost_most_of_cloud as
select cloud
from sizes
cross join doubt_limits as limits
where not is_in_gap
group by cloud, region is null, limits.most
having sum(listed) < (1 - limits.most) * sum(baseline);

-- Every loss of such a cloud has that reason in place of its own.
create or replace macro loss_reason(of_cloud, own_reason) as
if(
    list_contains((select list(emptied.cloud) from lost_most_of_cloud as emptied), of_cloud),
    'lost_most_of_cloud',
    own_reason
);
