-- Adds to each suspected value how long it has been so, and its `verdict`:
--   reverted         a plausible change back to a value of the last 30 days
--   confirmed        a plausible change that the provider has repeated
--   accepted         a user has just accepted this value; accepted_before, on an earlier night
--   held             any other: it is a doubt
-- `suspicions` names a table with some of suspicion_columns. A value keeps its first reason.
create or replace macro verdicts(suspicions) as table (
    with given as (
        select * from suspicion_columns
        union all by name
        select * from query_table(suspicions)
    ),

    keyed as (
        select
            given.*,
            doubt_key(given) as key
        from given
        inner join ref_doubt_reasons as rules using (reason)
        qualify row_number() over (partition by key order by rules.precedence) = 1
    ),

    compared as (
        select
            keyed.*,
            earlier.key is not null
            and is_same_value(keyed.scraped_value, earlier.scraped_value, keyed.plan, limits)
                as is_repeated,
            coalesce(earlier.since, raw_build.now) as since,
            if(is_repeated, earlier.seen_since, raw_build.now) as seen_since,
            case
                when not is_repeated then 1
                when keyed.last_seen_at::date != earlier.last_seen_at::date then earlier.nights + 1
                else earlier.nights
            end as nights
        from keyed
        cross join raw_build
        cross join doubt_limits as limits
        left join previous_doubts as earlier using (key)
    )

    select
        compared.* exclude (is_repeated),
        case
            when rules.is_confirmed_by_repetition and compared.held_until is not null
                then 'reverted'
            when rules.is_confirmed_by_repetition and compared.nights >= limits.nights_to_confirm
                then 'confirmed'
            when not rules.can_be_accepted then 'held'
            when
                compared.reason in ('implausible', 'suspect_scrape')
                and factor(try_cast(compared.scraped_value as double), vouched.value)
                < limits.large_move
                then 'accepted_before'
            when accepted.key is not null then 'accepted'
            when rules.is_confirmed_by_repetition and released.cloud is not null then 'accepted'
            else 'held'
        end as verdict
    from compared
    cross join doubt_limits as limits
    inner join ref_doubt_reasons as rules using (reason)
    left join raw_acceptances as accepted
        on
            compared.key = accepted.key
            and compared.scraped_value is not distinct from accepted.scraped_value
    left join raw_released_units as released
        on
            compared.cloud = released.cloud
            and compared.source = released.source
            and released.region in (compared.region, 'global')
    left join previous_baselines as vouched
        on compared.key = vouched.key and vouched.kind = 'accepted'
);
