"""A published release's tables as inputs to the models."""

from collections.abc import Collection, Iterable, Mapping

import duckdb

from catalog.common import database
from catalog.common.marts import marts
from catalog.releases.open import Release
from catalog.releases.upgrade import MIGRATED_FROM, migrated, no_rows

HISTORY = ("rate_history", "price_history")


def load(
    connection: duckdb.DuckDBPyConnection,
    release: Release | None,
    prefix: str,
    leave_out: Collection[str] = (),
) -> None:
    """Makes PREFIX + each mart's name, and PREFIX + `columns`, which lists those that it has.

    What the release lacks, being older or None, is migrated, or else null or empty. The history is
    not among them: see history/rows.py.
    """
    present = release.tables if release else {}
    list_columns(connection, f"{prefix}columns", present)
    for name in sorted(marts().keys() - {*leave_out, *HISTORY}, key=MIGRATED_FROM.__contains__):
        kind, query = "view", no_rows(marts()[name])
        if release and name in present:
            file = release.verified(f"{name}.parquet")
            query += f" union all by name from {database.parquet(file)}"
            # An older release may have stored a column as another type, such as a date as text.
            casts = (f'"{n}"::{c.type} as "{n}"' for n, c in marts()[name].columns.items())
            query = f"select * replace ({', '.join(casts)}) from ({query})"
        elif (older := MIGRATED_FROM.get(name)) in present:
            query += f" union all by name from {migrated(connection, name, f'{prefix}{older}')}"
            kind = "table"
        connection.execute(f"create {kind} {prefix}{name} as {query}")


def list_columns(
    connection: duckdb.DuckDBPyConnection, table: str, columns: Mapping[str, Iterable[str]]
) -> None:
    rows = [{"mart": mart, "name": name} for mart, names in columns.items() for name in names]
    database.load(connection, table, {"mart": "varchar", "name": "varchar"}, rows, temporary=False)
