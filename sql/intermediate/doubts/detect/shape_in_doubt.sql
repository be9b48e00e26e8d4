-- The changed prices that are summed from a part of a shape that is in doubt. Where there is no
-- earlier price to keep, one that is summed from a plausible shape is published.
-- into: rate_suspicions
create or replace table shape_in_doubt as
with doubted as (
    select
        cloud,
        instance_type,
        bool_and(rules.is_confirmed_by_repetition) as is_plausible
    from shape_verdicts
    inner join ref_doubt_reasons as rules using (reason)
    inner join ref_clouds using (cloud)
    where
        verdict = 'held'
        and ref_clouds.is_priced_by_parts
        and field in ('vcpus', 'memory_mib', 'accelerators', 'accelerator_model', 'local_disk_gib')
    group by cloud, instance_type
)

select
    rate_key,
    'shape_in_doubt' as reason
from paired_rates
inner join doubted using (cloud, instance_type)
where price is not null and not is_steady and (last_good is not null or not doubted.is_plausible);
