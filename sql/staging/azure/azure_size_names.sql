-- Standard_NC24ads_A100_v4 is series NC, 24 vCPUs, features ads, and then A100 and v4. In
-- Standard_E8-2ds_v5, 2 of the 8 vCPUs are usable.
create or replace macro azure_name_parts(instance_type) as
regexp_extract(
    instance_type,
    '^(?:[A-Za-z]+_)?([A-Za-z]+)(\d*)-?(\d*)([A-Za-z]*)(.*)$',
    ['series', 'number', 'usable', 'features', 'rest']
);

-- From those parts, NCadsA100v4.
create or replace macro azure_family(name) as
name.series || name.features || regexp_replace(name.rest, '_\d+_|_', '', 'g');

-- In the oldest series, the number in a name is a rank: D3, DS12_v2 and G2 all have 4 vCPUs.
create or replace macro azure_is_ranked(name) as
regexp_matches(azure_family(name), '^(DS?(v2(Promo)?)?|GS?)$');

-- The vCPUs that a name promises, before any constraint.
create or replace macro azure_named_vcpus(name) as
try(case
    when not azure_is_ranked(name) then name.number::integer
    when name.series like 'G%' then 1 << name.number::integer
    when name.number = '15' then 20
    when name.number::integer > 10 then 1 << (name.number::integer - 10)
    else 1 << (name.number::integer - 1)
end);
