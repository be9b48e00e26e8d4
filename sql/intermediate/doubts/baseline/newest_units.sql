-- For each cloud and feed, the source that was scraped last, and when.
create or replace table newest_units as
select
    cloud,
    feed,
    arg_max(source, (scraped_at, source)) as source,
    max(scraped_at) as scraped_at
from unit_feeds
group by cloud, feed;
