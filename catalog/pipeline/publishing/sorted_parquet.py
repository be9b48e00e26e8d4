"""Writes a large table as Parquet, in the order of its grain."""

from pathlib import Path

import msgspec
from duckdb import DuckDBPyConnection

from catalog.common import database
from catalog.common.marts import Mart


def write(connection: DuckDBPyConnection, mart: Mart, source: str, file: Path) -> None:
    """`source` is a table or view with the mart's columns, and is written only once."""
    # As enums, names are small numbers in their alphabetical order, which sort twice as fast.
    # Parquet stores them as text all the same.
    enums = {n: f"{source}_{n}" for n, column in mart.columns.items() if column.type == "varchar"}
    for name, enum in enums.items():
        values = f"select distinct {name}::varchar from {source} where {name} is not null"
        connection.execute(f"create type {enum} as enum ({values} order by all)")
    rows = msgspec.structs.replace(mart, name=source).select(enums)
    database.write_parquet(connection, rows, file)
