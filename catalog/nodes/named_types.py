"""Adds machine types that no provider lists to one connection, when a user names them.

They are GCP's custom types (n2-custom-8-32768) and N1 with GPUs (n1-standard-4+1xT4). The rules are
the release's macros, in sql/macros/named_shapes.sql and named_rows.sql.
"""

import re
from collections.abc import Iterable

from duckdb import DuckDBPyConnection

from catalog.common.database import load
from catalog.common.errors import InputError
from catalog.nodes import measured
from catalog.nodes.coverage import absent_clouds_hint

# A pattern such as `n2-custom-*` names no machine.
_IS_NAMED = re.compile(r"(([a-z0-9]+-)?custom-|[a-z0-9-]+\+)[^*?\[]*", re.IGNORECASE)

_NODES = """
    with pairs as (
        select
            machine.*, profiles.profile, saved.capacity_memory_kib,
            if(saved.capacity_memory_kib is null, null, 'measured') as capacity_source
        from new_instance_types as machine
        inner join profiles on machine.cloud = coalesce(profiles.cloud, machine.cloud)
        inner join new_shapes as shape on machine.instance_type = shape.instance_type
        left join new_names as saved on shape.name = saved.name
    )
    select * exclude (label) from node_terms('pairs')"""
_ROWS = {
    "instance_types": "from named_instance_types('new_shapes')",
    "offerings": "from named_offerings('new_shapes')",
    "rates": "from named_rates('new_shapes')",
    "prices": "from named_prices('new_offerings', 'new_rates')",
    "nodes": _NODES,
}


def attach(connection: DuckDBPyConnection, names: Iterable[str]) -> None:
    """Adds those of `names` that are such types, and raises if one cannot exist.

    Call it after `own.attach`, as often as need be. Other names cost no query.
    """
    for name, problem in attach_possible(connection, names).items():
        raise InputError(f"No instance type {name[:100]!r}: {problem}.")


def attach_possible(connection: DuckDBPyConnection, names: Iterable[str]) -> dict[str, str]:
    """As `attach`, but returns the reason for each name that cannot exist instead of raising."""
    wanted = {name.strip().lower() for name in names if name.isprintable()}
    if wanted := set(filter(_IS_NAMED.fullmatch, wanted)):
        listed = connection.execute("select lower(instance_type) from instance_types").fetchall()
        wanted -= {name for (name,) in listed}
    if not wanted:
        return {}
    if hint := absent_clouds_hint(connection, ["gcp"]):
        return dict.fromkeys(sorted(wanted), f"it is a GCP type.{hint}".removesuffix("."))
    # A node's label names its machine type without the cards.
    saved = measured.read()
    load(
        connection,
        "new_names",
        {"name": "varchar", "capacity_memory_kib": "bigint"},
        [{"name": n, "capacity_memory_kib": saved.get(("gcp", n.split("+")[0]))} for n in wanted],
    )
    connection.execute(
        "create or replace temporary table new_shapes as from named_shapes('new_names')"
    )
    problems = connection.execute(
        "delete from new_shapes where problem is not null returning name, problem"
    ).fetchall()
    for table, rows in _ROWS.items():
        connection.execute(f"create or replace temporary table new_{table} as {rows}")
    for table in _ROWS:
        _extend(connection, table)
    return dict(sorted(problems))


def _extend(connection: DuckDBPyConnection, table: str) -> None:
    """Hides the table behind a temporary view that adds the new rows to any earlier view."""
    ((release, views),) = connection.execute(
        "select current_database(), list(view_name) from duckdb_views() where temporary"
    ).fetchall()
    earlier = f'"{release}".main.{table}'
    if table in (views or ()):
        earlier = f"{table}_layer_{len(views)}"
        connection.execute(f"alter view temp.main.{table} rename to {earlier}")
    added = f"{table}_added_{len(views or ())}"
    connection.execute(f"""
        create temporary table {added} as from new_{table};
        create temporary view {table} as from {earlier} union all by name from {added}""")
