-- One row per size that Retail Prices lists, if this archive has the calculator's shapes too. A
-- constrained size has the memory of its full size. Retail lists some that are not on sale, so the
-- calculator must know it too.
create or replace table azure_priced_sizes as
with priced as (
    select
        min(size_name) as instance_type,
        regexp_replace(instance_type, '(\d)-\d+', '\1') as full_size
    from stg_azure_prices
    where exists (select 1 from stg_azure_calculator)
    group by size_key
)

select * from priced
where
    instance_type = full_size
    or regexp_replace(lower(instance_type), '[_-]', '', 'g')
    in (select squeezed_name from stg_azure_calculator);
