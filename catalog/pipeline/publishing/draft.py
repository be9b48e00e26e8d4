"""Writes the built tables as the files of a release, in a draft folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from catalog.common import database, locations, steps
from catalog.common.database import literal
from catalog.common.marts import Mart, marts, tables
from catalog.common.steps import Step
from catalog.common.storage import checksum
from catalog.pipeline.publishing import datapackage, json_files, transport_files, type_files
from catalog.pipeline.publishing.json_schemas import FORMAT
from catalog.releases import definitions
from catalog.releases.reader import sql_checksum
from catalog.releases.store import DATABASE, MANIFEST, Manifest

LARGE_TABLES = ("rate_history", "rates", "price_history")


def write(
    connection: duckdb.DuckDBPyConnection, folder: Path, about: dict[str, Any], facts: Manifest
) -> None:
    """`about` has the version, the time and whether it is the sample."""
    folder.mkdir()
    packed = transport_files.tables_to_pack(connection)
    _write_files(connection, folder, about, packed)
    if packed:
        empty = folder.with_name(f"empty-{DATABASE}")
        with _publishing(connection, empty):
            for mart in tables():
                _add_table(connection, mart.name, with_rows=False)
        facts = facts | {"transport": transport_files.finish(connection, packed, folder, empty)}
    made_by = {"code": _code_checksum(), "sql": sql_checksum()}
    manifest = datapackage.describe(folder, about, facts | made_by)
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", "utf-8")


def _write_files(
    connection: duckdb.DuckDBPyConnection, folder: Path, about: dict[str, Any], packed: list[str]
) -> None:
    # Without the working tables, the files draw only on what readers will have too.
    for (name,) in connection.execute("select table_name from duckdb_tables()").fetchall():
        if name not in marts():
            connection.execute(f"drop table {name}")
    needs: dict[Step[None], list[Step[None]]] = {}
    finished: dict[str, Step[None]] = {}
    in_parquet: dict[str, Step[None]] = {}
    # The largest take longest, so they start first.
    for mart in sorted(tables(), key=lambda mart: mart.name not in LARGE_TABLES):
        name = mart.name
        if name in LARGE_TABLES:
            finished[name] = in_parquet[name] = partial(
                _finish_in_parquet, mart=mart, folder=folder
            )
            needs[finished[name]] = []
        else:
            finished[name] = partial(_finish, mart=mart)
            in_parquet[name] = partial(_write_parquet, table=name, folder=folder)
            needs[in_parquet[name]] = [finished[name]]
        needs[partial(_add_table, table=name)] = [finished[name]]
    needs[partial(json_files.write_files, folder=folder, about=about)] = [
        step for name, step in finished.items() if name not in json_files.UNUSED_TABLES
    ]
    needs[partial(type_files.write, folder=folder, about=about, version=FORMAT)] = [
        finished[name] for name in type_files.TABLES
    ]
    with _publishing(connection, folder / DATABASE):
        steps.run(connection, needs | transport_files.packing(packed, folder, in_parquet))


def _finish(connection: duckdb.DuckDBPyConnection, mart: Mart) -> None:
    connection.execute(f"create or replace table {mart.name} as {mart.select()}")


def _finish_in_parquet(connection: duckdb.DuckDBPyConnection, mart: Mart, folder: Path) -> None:
    """For a table that outgrows memory, where a sorted copy would be spilled and read twice."""
    file = folder / f"{mart.name}.parquet"
    # As enums, names are small numbers in their alphabetical order, which sort twice as fast.
    # Parquet stores them as text all the same.
    enums = {n: f"{mart.name}_{n}" for n, c in mart.columns.items() if c.type == "varchar"}
    for name, enum in enums.items():
        values = f"select distinct {name}::varchar from {mart.name} where {name} is not null"
        connection.execute(f"create type {enum} as enum ({values} order by all)")
    database.write_parquet(connection, mart.select(enums), file)
    connection.execute(f"drop table {mart.name}")
    connection.execute(f"create view {mart.name} as from {database.parquet(file)}")


def _write_parquet(connection: duckdb.DuckDBPyConnection, table: str, folder: Path) -> None:
    database.write_parquet(connection, f"from {table}", folder / f"{table}.parquet")


@contextmanager
def _publishing(connection: duckdb.DuckDBPyConnection, path: Path) -> Iterator[None]:
    """Attaches a new database as `published`, and completes it once its tables are there."""
    # DuckDB 1.x clients refuse any later storage version. A draft is never recovered.
    options = "storage_version 'v1.0.0', recovery_mode 'no_wal_writes'"
    connection.execute(f"attach {literal(path)} as published ({options})")
    # Trying FSST takes a fifth of the time, and a dictionary wins on these repeated names anyway.
    connection.execute("set disabled_compression_methods = 'fsst'")
    yield
    steps.each(connection, [_complete])


def _add_table(
    connection: duckdb.DuckDBPyConnection, table: str, *, with_rows: bool = True
) -> None:
    connection.execute(f"create table published.{table} as from memory.{table} where {with_rows}")


def _complete(connection: duckdb.DuckDBPyConnection) -> None:
    connection.execute("use published")
    definitions.add_macros_and_views(connection)
    definitions.add_comments(connection)
    connection.execute("checkpoint published; use memory; detach published")


def _code_checksum() -> str:
    """Of the code that shapes a release, so that a new macro or JSON file makes a new release."""
    files = [*locations.SQL.rglob("*.*"), *Path(__file__).parent.glob("*.py")]
    return checksum("".join(sorted(checksum(path.read_bytes()) for path in files)).encode())
