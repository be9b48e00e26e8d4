-- One row per full size whose shape in the pricing calculator can be believed. About one in forty
-- is wrong there, so its vCPUs must agree with its name, and other sizes must bear out its memory.
create or replace table azure_calculator_shapes as
with names as (
    select
        full_size,
        azure_name_parts(full_size) as name,
        -- The calculator calls the first DS13 `d13s`.
        regexp_replace(replace(lower(full_size), '_', ''), 'ds(\d+)$', 'd\1s') as squeezed_name
    from azure_priced_sizes
    group by full_size
),

-- Some offers name their card only in a field: NC24ads_A100_v4 is nc24adsv4, with `1X A100`.
offers as (
    select distinct
        * exclude (card, squeezed_name),
        unnest([squeezed_name, regexp_replace(squeezed_name, '(v\d+)$', lower(card) || '\1')])
            as squeezed_name
    from stg_azure_calculator
),

matched as (
    select * from names
    inner join offers using (squeezed_name)
    qualify count(*) over (partition by squeezed_name) = 1
),

true_to_name as (
    select
        *,
        memory_gib / vcpus as gib_per_vcpu,
        case
            -- Sizes with the same card are one series, whatever their other letters.
            when name.series like 'N%' then name.series || name.rest
            -- D11 to D15 have twice the memory of D1 to D5.
            when azure_is_ranked(name) then azure_family(name) || length(name.number)
            -- An isolated size, marked `i`, is the largest of its series.
            else replace(azure_family(name), 'i', '')
        end as series
    from matched
    where vcpus = azure_named_vcpus(name)
),

-- Memory is rounded, so that NC8as_T4_v3 has 7 GiB for each vCPU and NC16as_T4_v3 has 6.875.
compared as (
    select
        sizes.*,
        (
            select count(distinct other.vcpus) from true_to_name as other
            where
                other.series = sizes.series
                and abs(other.gib_per_vcpu / sizes.gib_per_vcpu - 1) < 0.02
        ) as agreeing
    from true_to_name as sizes
),

-- A series has a usual figure where more sizes agree on it than on any other, and two at least.
most_agreed as (
    select * from compared
    qualify agreeing = max(agreeing) over (partition by series) and agreeing >= 2
),

usual as (
    select
        series,
        median(gib_per_vcpu) as usual_gib
    from most_agreed
    group by series
    having max(gib_per_vcpu) / min(gib_per_vcpu) < 1.04
),

judged as (
    select
        *,
        abs(gib_per_vcpu / usual_gib - 1) as departure,
        vcpus = max(vcpus) over (partition by azure_family(name)) as is_largest
    from compared
    inner join usual using (series)
)

select
    full_size,
    memory_gib,
    accelerators
from judged
-- A host's memory caps the largest size, as E96s_v5's at 672 GiB for 768. That is believed up to a
-- fifth, where the largest size of a second series departs in the same way.
qualify departure < 0.02 or (
    is_largest and departure < 0.2
    and count(*) filter (is_largest and departure >= 0.02) over (partition by vcpus, memory_gib) > 1
);
