-- The inner names in these macros differ from the tables', which would capture a caller's columns.

-- Public sources give no cores, and a machine with one vCPU does not show whether that is a whole
-- core. There the series tells.
create or replace macro threads_for_each_core(of_cloud, of_type, of_family, vcpus, cores) as
case
    when vcpus > cores then 2
    when vcpus = cores and vcpus > 1 then 1
    else (
        select arg_max(known.known_threads, length(known.known_series))
        from (
            select
                cloud as known_cloud,
                series as known_series,
                threads_per_core as known_threads
            from cpu_threads
        ) as known
        where known.known_cloud = of_cloud and known.known_series in (of_type, of_family)
    )
end;

-- A type's `score` and its `source`. Where it may land on several CPU models, the lowest counts.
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
