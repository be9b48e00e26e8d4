-- One row per CPU model and number of threads for each core.
create or replace table cpu_scores as
select
    unnest(string_split(models, '|')) as cpu_model,
    threads_per_core,
    score as cpu_score,
    basis as cpu_score_source,
    source
from ref_cpu_scores;
