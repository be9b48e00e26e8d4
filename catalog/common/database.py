"""The one way that DuckDB is opened, and the ways that values get in and out."""

import glob
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from threading import Lock
from typing import Any

import duckdb

# By this a release's views tell our connections from those of stock DuckDB.
CLIENT = "instance-catalog"
_attaching = Lock()


def connect(
    path: Path | None = None, *, read_only: bool = False, **settings: str | bool | int
) -> duckdb.DuckDBPyConnection:
    """A connection that never downloads an extension and reads no Python variable as a table."""
    config: dict[str, str | bool | int | float | list[str]] = {
        "autoinstall_known_extensions": False,
        "custom_user_agent": CLIENT,
        "python_enable_replacements": False,
        # They serve remote files, and the default eight reserve over 512 MiB of address space.
        "async_threads": 0,
        **settings,
    }
    return quiet(duckdb.connect(path or ":memory:", read_only=read_only, config=config))


def attach(connection: duckdb.DuckDBPyConnection, path: Path, name: str) -> None:
    """Another database, read-only, unless another connection has attached it here already.

    DuckDB 2.0's own `if not exists` can spin for ever where a closed connection once had the file.
    """
    with _attaching:
        attached = connection.execute("select database_name from duckdb_databases()").fetchall()
        if (name,) not in attached:
            connection.execute(f"attach {literal(path)} as {name} (type duckdb, read_only)")


def quiet(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """DuckDB would draw its progress bar on standard output, among the data."""
    return connection.execute("set enable_progress_bar = false")


def literal(text: object) -> str:
    """A SQL string, for the statements that take no parameters."""
    return "'" + str(text).replace("'", "''") + "'"


def identifier(name: str) -> str:
    """The name of a table or a column, whatever it holds."""
    return '"' + name.replace('"', '""') + '"'


def one_file(path: Path) -> str:
    """A SQL string for DuckDB's readers, which take `*`, `?` and `[` in a path for a pattern."""
    return literal(glob.escape(path.as_posix()))


def parquet(*paths: Path) -> str:
    """Parquet files, for a `from` clause. A folder such as `a=1` adds no column."""
    return f"read_parquet([{', '.join(map(one_file, paths))}], hive_partitioning = false)"


def write_parquet(connection: duckdb.DuckDBPyConnection, query: str, path: Path) -> None:
    connection.execute(f"copy ({query}) to {literal(path)} (format parquet, compression zstd)")


def load(
    connection: duckdb.DuckDBPyConnection,
    table: str,
    types: Mapping[str, str],
    rows: Sequence[Mapping[str, Any]],
    *,
    temporary: bool = True,
) -> None:
    """Makes a table. Going through JSON is far faster than binding Python values."""
    data, shape = literal(json.dumps(rows, default=str)), literal(json.dumps([types]))
    connection.execute(
        f"create or replace {'temporary' if temporary else ''} table {table} as "
        f"select unnest(entry) from (select unnest(from_json({data}, {shape})) as entry)"
    )


def make_room_for_view(connection: duckdb.DuckDBPyConnection, table: str) -> str:
    """Frees a table's name for a temporary view. Returns another name for what it shows now."""
    ((name, views),) = connection.execute(
        "select current_database(), list(view_name) from duckdb_views() where temporary"
    ).fetchall()
    if table not in (views or ()):
        return f"{identifier(name)}.main.{table}"
    moved = f"{table}_beneath_{len(views)}"
    connection.execute(f"alter view temp.main.{table} rename to {moved}")
    return moved


def records(result: duckdb.DuckDBPyConnection) -> list[dict[str, Any]]:
    """The rows of the last query, by column name."""
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]
