"""Writes the built tables as the files of a release, in a draft folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from catalog.common import database, locations, steps
from catalog.common.database import literal
from catalog.common.marts import Mart, marts, single_file_tables
from catalog.common.steps import Step
from catalog.common.storage import checksum
from catalog.pipeline.publishing import (
    datapackage,
    json_files,
    sorted_parquet,
    transport_files,
    type_files,
)
from catalog.pipeline.publishing.chart_files import ChartFiles
from catalog.pipeline.publishing.history_files import HistoryFiles, Past
from catalog.pipeline.publishing.json_schemas import FORMAT
from catalog.releases import definitions
from catalog.releases.history import layout, view
from catalog.releases.open import sql_checksum
from catalog.releases.store import DATABASE, MANIFEST, Manifest

LARGE_TABLE = "rates"


def write(
    connection: duckdb.DuckDBPyConnection,
    folder: Path,
    about: dict[str, Any],
    facts: Manifest,
    past: Past,
) -> None:
    """`about` has the version, the time and whether it is the sample.

    The files that are the same as the previous release's are only listed in the manifest.
    """
    folder.mkdir()
    is_large = transport_files.is_large(connection)
    history = HistoryFiles(connection, past, folder)
    charts = ChartFiles(history, _day(about), FORMAT, bundled=is_large)
    _write_files(connection, about, history, charts)
    if is_large:
        empty = folder.with_name(f"empty-{DATABASE}")
        with _publishing(connection, empty):
            for mart in single_file_tables():
                _add_table(connection, mart.name, with_rows=False)
        facts = facts | {"transport": transport_files.write(folder, empty)}
    kept = [past.release.files[name] for name in history.kept + charts.kept] if past.release else []
    made_by = {"code": _code_checksum(), "sql": sql_checksum()}
    manifest = datapackage.describe(folder, about, facts | made_by, kept)
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", "utf-8")


def _day(about: dict[str, Any]) -> date:
    return datetime.fromisoformat(about["created"]).date()


def _write_files(
    connection: duckdb.DuckDBPyConnection,
    about: dict[str, Any],
    history: HistoryFiles,
    charts: ChartFiles,
) -> None:
    folder = history.folder
    # Without the working tables, the files draw only on what readers will have too.
    for (name,) in connection.execute("select table_name from duckdb_tables()").fetchall():
        if name not in marts() and not name.endswith(f"previous_{layout.TABLE}"):
            connection.execute(f"drop table {name}")

    def read_last_week(cursor: duckdb.DuckDBPyConnection) -> None:
        rows = history.since(_day(about) - timedelta(type_files.DAYS_SAMPLED))
        cursor.execute(f"drop table {layout.TABLE}; create view {layout.TABLE} as from {rows}")

    def write_types(cursor: duckdb.DuckDBPyConnection) -> None:
        type_files.write(cursor, folder, about, FORMAT, charts.paths())

    # The largest take longest, so they start first.
    finished: dict[str, Step[None]] = {
        LARGE_TABLE: partial(_finish_in_parquet, mart=marts()[LARGE_TABLE], folder=folder)
    }
    history_steps, chart_steps = history.steps(), charts.steps()
    needs: dict[Step[None], list[Step[None]]] = {
        step: [] for step in (finished[LARGE_TABLE], *history_steps)
    }
    needs |= dict.fromkeys((read_last_week, *chart_steps), history_steps)
    for mart in single_file_tables():
        name = mart.name
        if name != LARGE_TABLE:
            finished[name] = partial(_finish, mart=mart)
            needs[partial(_write_parquet, table=name, folder=folder)] = [finished[name]]
        needs[partial(_add_table, table=name)] = [finished[name]]
    listed = about | {"history_files": [*history.months, layout.OPEN]}
    needs[partial(json_files.write_files, folder=folder, about=listed)] = [
        step for name, step in finished.items() if name not in json_files.UNUSED_TABLES
    ]
    needs[write_types] = [read_last_week, *chart_steps, *(finished[n] for n in type_files.TABLES)]
    with _publishing(connection, folder / DATABASE):
        steps.run(connection, needs)


def _finish(connection: duckdb.DuckDBPyConnection, mart: Mart) -> None:
    connection.execute(f"create or replace table {mart.name} as {mart.select()}")


def _finish_in_parquet(connection: duckdb.DuckDBPyConnection, mart: Mart, folder: Path) -> None:
    """For a table that outgrows memory, where a sorted copy would be spilled and read twice."""
    file = folder / f"{mart.name}.parquet"
    sorted_parquet.write(connection, mart, mart.name, file)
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
    types = {name: column.type for name, column in marts()[layout.TABLE].columns.items()}
    view.refuse(connection, types, "A view is made from its columns alone.")
    connection.execute(view.DEFINITION)
    definitions.add_macros_and_views(connection)
    definitions.add_comments(connection)
    connection.execute("checkpoint published; use memory; detach published")


def _code_checksum() -> str:
    """Of the code that shapes a release, so that a new macro or JSON file makes a new release."""
    files = [*locations.SQL.rglob("*.*"), *Path(__file__).parent.glob("*.py")]
    return checksum("".join(sorted(checksum(path.read_bytes()) for path in files)).encode())
