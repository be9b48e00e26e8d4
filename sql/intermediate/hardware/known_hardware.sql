-- The reference tables of hardware, with one row for each name that their rows list. A name in
-- `series` is a family, or a type that differs from its family.
-- docs/development/architecture.md#add-a-series-or-a-region has the rules.
create or replace table known_cpus as
select * replace (unnest(string_split(series, ' ')) as series) from ref_cpus;

create or replace table known_categories as
select * replace (unnest(string_split(series, ' ')) as series) from ref_categories;

create or replace table known_bandwidths as
select * replace (unnest(string_split(series, ' ')) as series) from ref_bandwidths;

create or replace table known_accelerators as
select
    * exclude (names),
    unnest(string_split(names, '|')) as provider_name
from ref_accelerators;
