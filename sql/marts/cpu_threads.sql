-- One row per series, or type that differs from its series, whose threads are known.
create or replace table cpu_threads as
select
    cloud,
    series,
    threads_per_core
from known_cpus
where threads_per_core is not null;
