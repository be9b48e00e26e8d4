"""Writes a draft's history: the open rows, and each month in which a row ended or was corrected."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from duckdb import DuckDBPyConnection

from catalog.common import database
from catalog.common.marts import marts
from catalog.common.steps import Step
from catalog.pipeline.publishing import sorted_parquet
from catalog.releases.history import layout
from catalog.releases.open import Release


@dataclass(frozen=True)
class Past:
    """What a night starts from."""

    release: Release | None
    settled: Sequence[str]
    """Its months' files that can stay as they are. Its other rows are in previous_rate_history."""
    is_whole: bool = True
    """False if damaged files were left out."""


class HistoryFiles:
    def __init__(self, connection: DuckDBPyConnection, past: Past, folder: Path) -> None:
        self.past, self.folder = past, folder
        (folder / layout.TABLE).mkdir()
        unsettled = {
            month
            for month in _months(connection, "previous_rate_history")
            if layout.month_file(month) not in past.settled
        }
        self._months_to_write = sorted(unsettled | _months(connection, "rate_history"))
        written = [layout.month_file(month) for month in self._months_to_write]
        self.kept = [name for name in past.settled if name not in written]
        """The previous release's files that are also this one's. They are not in the draft."""
        self.months = sorted([*written, *self.kept])

    def steps(self) -> list[Step[None]]:
        months = (partial(self._write_month, month=month) for month in self._months_to_write)
        return [self._write_open, *months]

    def path(self, name: str) -> Path:
        """Where one of the files can be read, once the steps have run."""
        if self.past.release and name in self.kept:
            return self.past.release.verified(name)
        return self.folder / name

    def since(self, day: date) -> str:
        """For a `from` clause: the open rows, and those that ended in that day's month or later."""
        names = [name for name in self.months if name >= layout.month_file(day)]
        return database.parquet(*map(self.path, [*names, layout.OPEN]))

    def _write_open(self, connection: DuckDBPyConnection) -> None:
        connection.execute("create temp view open_rows as from rate_history where valid_to is null")
        sorted_parquet.write(connection, marts()[layout.TABLE], "open_rows", self.path(layout.OPEN))

    def _write_month(self, connection: DuckDBPyConnection, month: date) -> None:
        """The month's earlier rows with tonight's, which replace those that they correct."""
        mart, name, table = marts()[layout.TABLE], layout.month_file(month), f"rows_{month:%Y_%m}"
        earlier = "previous_rate_history"
        if self.past.release and name in self.past.settled:
            earlier = database.parquet(self.past.release.verified(name))
        in_month = f"valid_to >= date '{month}' and valid_to < date '{month}' + interval 1 month"
        same_row = " and ".join(f"earlier.{n} is not distinct from tonight.{n}" for n in mart.grain)
        connection.execute(f"""
            create temp table {table} as
            with tonight as (from rate_history where {in_month})
            select * from (from {earlier} where {in_month}) as earlier
            anti join tonight on {same_row}
            union all by name
            from tonight""")
        sorted_parquet.write(connection, mart, table, self.folder / name)


def _months(connection: DuckDBPyConnection, table: str) -> set[date]:
    query = f"select distinct date_trunc('month', valid_to)::date from {table}"
    return {month for (month,) in connection.execute(query).fetchall() if month}
