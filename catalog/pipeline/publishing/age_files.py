"""A JSON file for each cloud, from which a reader judges each price's age by its own clock.

The times stand apart from the prices, so that a file whose figures hold keeps its bytes.
"""

from collections.abc import Iterator

from duckdb import DuckDBPyConnection

PATH = "cloud || '/ages.json'"
"""In SQL, relative to the index."""
TIMES = ("stated_at", "stale_at", "expires_at")

_TIMES = ", ".join(TIMES)
_SAME_PERIOD = " and ".join(f"stated.{t} is not distinct from periods.{t}" for t in TIMES)
_AS_TEXT = ", ".join(f"{time} := strftime({time}, '%Y-%m-%dT%H:%M:%SZ')" for time in TIMES)


def files(connection: DuckDBPyConnection, version: int) -> Iterator[tuple[str, str]]:
    """Each file's path and text. Of one kind of price, only the types that are older are named."""
    yield from connection.execute(f"""
        with stated as not materialized (
            select cloud, region, os, plan, instance_type, {_TIMES} from rates
            union all
            select cloud, region, '', 'node_fee', instance_type, {_TIMES} from node_fees
        ),
        periods as materialized (
            select *, row_number() over (
                partition by cloud, region, os, plan
                order by stale_at desc nulls first, expires_at desc nulls first, stated_at desc
            ) = 1 as is_freshest
            from (select distinct cloud, region, os, plan, {_TIMES} from stated)
        ),
        of_kinds as (
            select * exclude (is_freshest), null::varchar[] as instance_types
            from periods where is_freshest
            union all by name
            select
                periods.* exclude (is_freshest),
                list_sort(list(distinct instance_type)) as instance_types
            from periods inner join stated using (cloud, region, os, plan)
            where not is_freshest and {_SAME_PERIOD}
            group by all
        ),
        entries as (
            select cloud, region, struct_pack(
                kinds := list_sort(list(ltrim(os || '/' || plan, '/'))), instance_types, {_AS_TEXT}
            ) as entry
            from of_kinds
            group by cloud, region, instance_types, {_TIMES}
        ),
        by_region as (
            select cloud, struct_pack(region, periods := list_sort(list(entry))) as entry
            from entries group by cloud, region
        )
        select {PATH}, json_object(
            'format', {version}, 'cloud', cloud,
            'regions', coalesce(list_sort(list(entry) filter (entry is not null)), [])
        )
        from (select distinct cloud from prices) left join by_region using (cloud)
        group by cloud
    """).fetchall()
