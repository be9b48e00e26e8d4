-- A table of types, with the score of each. Public sources give no cores, so the series tells.
-- needs: known_cpus
create or replace macro with_cpu_scores(types) as table (
    with rated as (
        select
            listed.*,
            cpu_rating(listed.cpu_model, coalesce(
                threads_for_each_core(listed.vcpus, listed.cores),
                of_type.threads_per_core,
                of_series.threads_per_core
            )) as rating
        from query_table(types) as listed
        left join known_cpus as of_type
            on listed.cloud = of_type.cloud and listed.instance_type = of_type.series
        left join known_cpus as of_series
            on listed.cloud = of_series.cloud and listed.family = of_series.series
    )

    select * exclude (rating) replace (rating.score as cpu_score, rating.source as cpu_score_source)
    from rated
);
