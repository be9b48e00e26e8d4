-- A table of types, with the score of each.
create or replace macro with_cpu_scores(types) as table (
    with rated as (
        select
            *,
            cpu_rating(
                cpu_model, threads_for_each_core(cloud, instance_type, family, vcpus, cores)
            ) as rating
        from query_table(types)
    )

    select * exclude (rating) replace (rating.score as cpu_score, rating.source as cpu_score_source)
    from rated
);
