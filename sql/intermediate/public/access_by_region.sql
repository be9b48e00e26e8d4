-- For each region in a table like `sources`, when its offerings were last read with an account, and
-- when its types were last read from public sources. `other_regions` has any that no unit names.
create or replace macro last_read(units, other_regions) as table (
    with fed as (
        select
            given.*,
            ref_sources.is_public_only is true as is_public_source,
            unnest(string_split(ref_sources.feeds, ' ')) as feed
        from query_table(units) as given
        inner join ref_sources using (cloud, source)
    ),

    places as (
        select cloud, region from fed
        where region != 'global'
        union
        select cloud, region from previous_offerings
        union
        select cloud, region from query_table(other_regions)
    )

    select
        places.cloud,
        places.region,
        max(fed.scraped_at) filter (fed.feed = 'offerings' and not fed.is_public_source)
            as by_account,
        max(fed.scraped_at) filter (fed.feed = 'shapes' and fed.is_public_source) as in_public,
        -- A run with an account reads public sources too, for the regions that the account lacks.
        max(fed.attempted_at) filter (fed.feed = 'regions' and fed.is_public_source) as public_run,
        by_account is null and in_public is not null as is_public_only,
        is_public_only or (in_public > by_account and public_run > by_account) is true
            as is_read_in_public
    from places
    left join fed on places.cloud = fed.cloud and fed.region in (places.region, 'global')
    group by places.cloud, places.region
);

-- The same for tonight's units, with whether each region has moved between an account and public
-- sources since the previous release.
create or replace macro access_by_region(units, other_regions) as table (
    select
        tonight.*,
        coalesce(before.by_account, before.in_public) is not null
        and tonight.is_read_in_public != before.is_read_in_public as has_switched
    from last_read(units, other_regions) as tonight
    left join last_read('previous_sources', other_regions) as before using (cloud, region)
);
