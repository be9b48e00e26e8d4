-- A machine with one vCPU does not show whether that is a whole core.
create or replace macro threads_for_each_core(vcpus, cores) as
case when vcpus > cores then 2 when vcpus = cores and vcpus > 1 then 1 end;

-- A type's `score` and its `source`. Where it may land on several CPU models, the lowest counts.
-- The inner names differ from the table's, which would capture a caller's columns of those names.
create or replace macro cpu_rating(models, threads) as (
    select min({ 'score': rated.rated_score, 'source': rated.rated_source })
    from (
        select
            cpu_model as rated_model,
            threads_per_core as rated_threads,
            cpu_score as rated_score,
            cpu_score_source as rated_source
        from cpu_scores
    ) as rated
    where
        list_contains(string_split(models, ', '), rated.rated_model)
        and rated.rated_threads = threads
);
