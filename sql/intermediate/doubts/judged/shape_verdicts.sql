-- One row per field of a listed type that is suspected, with the last good value if it has one.
create or replace table shape_verdicts as
with fields as (
    select * from mart_columns
    where mart = 'instance_types' and name != 'unknown_reason'
),

listed_rows as (
    select
        cloud,
        instance_type,
        to_json(listed_types) as description
    from listed_types
),

listed as (
    select
        cloud,
        instance_type,
        fields.name as field,
        max(json_extract_string(description, fields.name)) as scraped_value,
        count(distinct json_extract_string(description, fields.name)) > 1 as is_listed_twice
    from listed_rows
    cross join fields
    group by all
),

-- What an account corrects in a public source's description is no change of shape.
corrected as (
    select
        cloud,
        instance_type
    from previous_instance_types
    semi join account_types using (cloud, instance_type)
    where is_public_shape(previous_instance_types)
),

previous_rows as (
    select
        cloud,
        instance_type,
        to_json(previous_instance_types) as description
    from previous_instance_types
    anti join corrected using (cloud, instance_type)
),

last_good as (
    select
        cloud,
        instance_type,
        fields.name as field,
        json_extract_string(description, fields.name) as last_good
    from previous_rows
    cross join fields
    anti join implausible_shapes('previous_instance_types') as wrong
        on
            previous_rows.cloud = wrong.cloud
            and previous_rows.instance_type = wrong.instance_type
            and fields.name = wrong.field
),

compared as (
    select
        listed.*,
        last_good.last_good,
        try_cast(scraped_value as double) as number,
        coalesce(
            number < fields.minimum or number > coalesce(fields.maximum, 1e15)
            or (len(fields.allowed) > 0 and not list_contains(fields.allowed, scraped_value)),
            false
        ) as is_out_of_range,
        fields.is_required and scraped_value is null as is_absent,
        wrong.field is not null as is_implausible,
        last_good.last_good not in ('0', '0.0') as had_value,
        had_value and coalesce(scraped_value, '0') in ('0', '0.0') as is_blank
    from listed
    inner join fields on listed.field = fields.name
    left join last_good using (cloud, instance_type, field)
    left join implausible_shapes('listed_types') as wrong using (cloud, instance_type, field)
),

reasoned as (
    select
        'instance_types' as table_name,
        *,
        case
            when is_out_of_range or is_absent then 'out_of_range'
            when is_listed_twice then 'listed_twice'
            when scraped_value = last_good then null
            when is_implausible then 'implausible'
            when last_good is null then null
            when field in ('vcpus', 'memory_mib', 'max_enis', 'ipv4_per_eni', 'architecture')
                then 'changed_shape'
            -- One fact can be corrected to none. A tenth of a cloud's, and three or more, are lost.
            when
                is_blank
                and count(*) filter (is_blank) over fact
                >= greatest(3, 0.1 * count(*) filter (had_value) over fact)
                then 'lost_value'
        end as reason
    from compared
    window fact as (partition by cloud, field)
),

shape_scrapes as (
    select
        cloud,
        arg_max(source, (scraped_at, source)) as source,
        max(scraped_at) as last_seen_at
    from unit_feeds
    where feed = 'shapes'
    group by cloud
),

suspected as (  -- noqa: ST03
    select
        table_name,
        cloud,
        instance_type,
        field,
        source,
        reason,
        scraped_value,
        last_good,
        last_seen_at
    from reasoned
    left join shape_scrapes using (cloud)
    where reason is not null
)

select * from verdicts('suspected');
