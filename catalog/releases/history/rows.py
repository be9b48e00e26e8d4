"""The rows in a history's files as today's `rate_history`, whichever version wrote them."""

from collections.abc import Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from catalog.common import database
from catalog.common.marts import marts
from catalog.releases.history import layout
from catalog.releases.upgrade import migrated, no_rows


def create_view(connection: DuckDBPyConnection, name: str, files: Sequence[Path]) -> None:
    """The files are all of one release. An offer's rates are left out: they are not list prices."""
    mart = marts()[layout.TABLE]
    if not files:
        connection.execute(f"create view {name} as {no_rows(mart)}")
        return
    source = database.parquet(*files)
    if files[0].name == "price_history.parquet":
        connection.execute(f"create view {name}_by_place as from {source}")
        rates = migrated(connection, layout.TABLE, f"{name}_by_place")
        source = f"derived_{name}"
        connection.execute(f"create table {source} as from {rates}")
    stored = set(connection.sql(f"from {source}").columns) - {"offer_usd_per_hour"}
    columns = ", ".join(
        f'({n if n in stored else column.if_absent or "null"})::{column.type} as "{n}"'
        for n, column in mart.columns.items()
    )
    connection.execute(f"create view {name} as select {columns} from {source}")
