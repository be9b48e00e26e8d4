-- One row per public source and region where an account has then or since given all that it feeds.
-- Its rows there end, which is no loss. Its unit ends once that holds in all of its regions.
create or replace table replaced_sources as
with fed as (
    select
        raw_units.*,
        ref_sources.is_public_only is true as is_public_only,
        ref_sources.needs_credentials,
        unnest(string_split(ref_sources.feeds, ' ')) as feed
    from raw_units
    inner join ref_sources using (cloud, source)
),

public_feeds as (
    select
        fed.*,
        place_access.region as place,
        place_access.is_read_in_public
    from fed
    inner join place_access
        on fed.cloud = place_access.cloud and fed.region in (place_access.region, 'global')
    where fed.is_public_only and fed.run_id is not null
),

covered as (
    select
        public_feeds.cloud,
        public_feeds.source,
        public_feeds.place as region,
        public_feeds.region as unit_region,
        count(account.source) > 0 as is_replaced
    from public_feeds
    left join fed as account
        on
            public_feeds.cloud = account.cloud
            and public_feeds.feed = account.feed
            and account.region in (public_feeds.place, 'global')
            and not account.is_public_only
            -- A public run also reads the sources that need no account, and they replace nothing.
            and (account.needs_credentials or not public_feeds.is_read_in_public)
            and (
                public_feeds.scraped_at < account.scraped_at
                or public_feeds.run_id = account.run_id
            )
    group by
        public_feeds.cloud, public_feeds.source, public_feeds.place, public_feeds.region,
        public_feeds.feed
),

judged as (
    select
        cloud,
        source,
        region,
        unit_region,
        bool_and(is_replaced) as is_replaced
    from covered
    group by cloud, source, region, unit_region
),

with_units as (
    select
        *,
        bool_and(is_replaced) over (partition by cloud, source, unit_region) as has_unit_ended
    from judged
)

select * exclude (is_replaced) from with_units
where is_replaced;
