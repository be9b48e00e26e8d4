-- One row per scrape unit and kind of fact it feeds, beside its state in the previous release.
create or replace table unit_feeds as
select
    cloud,
    source,
    region,
    unnest(string_split(ref_sources.feeds, ' ')) as feed,
    ref_sources.needs_credentials,
    ref_sources.is_public_only is true as is_public_only,
    sources.run_id,
    sources.scraped_at,
    sources.error is not null as is_stale,
    sources.is_expired is true as is_expired,
    earlier.is_expired is true as was_expired,
    sources.run_id is null as is_missing,
    earlier.run_id is null as was_missing,
    earlier.cloud is not null as was_attempted,
    coalesce(sources.run_id != coalesce(earlier.run_id, ''), false) as is_fresh
from sources
inner join ref_sources using (cloud, source)
left join previous_sources as earlier using (cloud, source, region);
