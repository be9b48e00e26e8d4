"""The JSON files of the page's chart: each type's Linux on-demand and spot prices, since the start.

The rows of a year's finished months are in `history/YEAR/`, which is written again only when one of
its months is finished or corrected. The open rows and the current month's are in `history/recent/`.
"""

from collections import defaultdict
from datetime import date
from functools import partial
from pathlib import Path

from duckdb import DuckDBPyConnection

from catalog.common import database
from catalog.common.steps import Step
from catalog.pipeline.publishing.history_files import HistoryFiles
from catalog.releases import transport
from catalog.releases.history import layout

# A type's file follows from its name, so it is the same in every year. With this many, each file
# has about eight AWS types. More would lengthen the manifest, which every command reads.
FILES_A_YEAR = 128
NUMBER = f"md5_number_lower(cloud || '/' || instance_type) % {FILES_A_YEAR}"
"""In SQL, the number of a type's files."""

_A_MONDAY = "date '1970-01-05'"
# All lists of a group fill in step, so one permutation sorts them, faster than `order by` does.
_IN_ORDER = "list_select(list({0}), list_grade_up(list({1})))"


class ChartFiles:
    def __init__(self, history: HistoryFiles, today: date, version: int, *, bundled: bool) -> None:
        """`bundled` says whether the release has a compact copy."""
        self.history, self.today, self.version = history, today, version
        self.kept: list[str] = []
        """The previous release's files that are also this one's. They are not in the draft."""
        self._years_to_write: dict[str, list[str]] = {}
        for year, months in _finished_by_year(history.months, today).items():
            if files := self._still_right(year, months, bundled=bundled):
                self.kept += files
            else:
                self._years_to_write[year] = months

    def steps(self) -> list[Step[None]]:
        """They read the history's files."""
        years = (partial(self._write_year, year=year) for year in self._years_to_write)
        return [self._write_recent, *years]

    def paths(self) -> list[str]:
        """Relative to the index, oldest first, once the steps have run."""
        folder = self.history.folder
        written = (path.relative_to(folder) for path in (folder / layout.CHARTS).rglob("*.json"))
        names = [*filter(layout.chart_year, self.kept), *map(Path.as_posix, written)]
        return sorted(name.removeprefix("json/") for name in names)

    def _still_right(self, year: str, months: list[str], *, bundled: bool) -> list[str]:
        """The previous release's files for the year, if it made them from these very months."""
        previous = self.history.past.release
        if not previous or not set(months) <= set(self.history.kept):
            return []
        months_then = [name for name in previous.history_files if name != layout.OPEN]
        if _finished_by_year(months_then, previous.created.date()).get(year) != months:
            return []
        files = [name for name in previous.files if layout.chart_year(name) == year]
        files += [transport.chart_bundle(year)] if bundled else []
        is_there = previous.files.keys() >= set(files) and not previous.unfit_files(files)
        return files if is_there else []

    def _write_recent(self, connection: DuckDBPyConnection) -> None:
        rows, origin = self.history.since(self.today), self.today.replace(day=1)
        self._write(connection, layout.RECENT, _documents(rows, origin, 1, self.version))

    def _write_year(self, connection: DuckDBPyConnection, year: str) -> None:
        rows = database.parquet(*map(self.history.path, self._years_to_write[year]))
        # A spot price for every night would add 150 MB a year.
        self._write(connection, year, _documents(rows, date(int(year), 1, 1), 7, self.version))

    def _write(self, connection: DuckDBPyConnection, period: str, query: str) -> None:
        for number, text in connection.execute(query).fetchall():
            file = self.history.folder / layout.CHARTS / period / f"{number}.json"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text.encode() + b"\n")


def _finished_by_year(month_files: list[str], today: date) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name in month_files:
        if name < layout.month_file(today):
            found[Path(name).stem[:4]].append(name)
    return found


def _documents(rows: str, origin: date, spot_step_days: int, version: int) -> str:
    """A period's ends are rounded up to a step, so the periods that remain still meet."""

    def day(moment: str) -> str:
        steps = f"({moment}::date - {_A_MONDAY} + step - 1) // step"
        return f"{steps} * step - (date '{origin}' - {_A_MONDAY})"

    arrays = ", ".join(
        f"'{name}', {_IN_ORDER.format(name, 'starts')}"
        for name in ("starts", "days", "usd_per_hour")
    )
    return f"""
        with periods as (
            select
                cloud, instance_type, region, plan, effective_usd_per_hour as usd_per_hour,
                if(plan = 'spot', {spot_step_days}, 1) as step,
                {day("valid_from")} as starts,
                {day("valid_to")} - starts as days
            from {rows}
            where os = 'linux' and plan in ('on_demand', 'spot')
        ),
        series as (
            select
                cloud, instance_type, region || '/' || plan as name,
                json_object('region', region, 'plan', plan, {arrays}) as entry
            from periods
            where days is distinct from 0
            group by cloud, instance_type, region, plan
        ),
        types as (
            select
                {NUMBER} as number, cloud || '/' || instance_type as name,
                json_object(
                    'cloud', cloud, 'instance_type', instance_type,
                    'series', {_IN_ORDER.format("entry", "series.name")}
                ) as entry
            from series
            group by cloud, instance_type
        )
        select number, json_object(
            'format', {version}, 'origin', '{origin}', 'types', {_IN_ORDER.format("entry", "name")}
        )
        from types
        group by number
    """
