"""What a unit's age depends on: when its source last stated it, and whether it was left out.

The limits that follow from that are in sql/intermediate/rates/age_limits.sql.
"""

from collections.abc import Sequence
from datetime import datetime, timedelta

import duckdb
import msgspec

from catalog.common.database import literal
from catalog.pipeline.archive.archive import Archive
from catalog.pipeline.archive.records import GLOBAL, Attempt, Scope, Unit
from catalog.pipeline.modeling.night import Night
from catalog.pipeline.registry import sources


def stated_at(attempt: Attempt, night: Night) -> datetime:
    """The date of a file that is rebuilt on a schedule, and otherwise the time of the scrape."""
    stated = _own_date(attempt)
    if not stated:
        lag = night.clock_lag if attempt.run_id == night.run_id else timedelta(0)
        stated = attempt.scraped_at + lag
    return min(stated.replace(microsecond=0), night.now)


def frozen_since(attempt: Attempt) -> datetime | None:
    """A file's own date, if the file was overdue when it was fetched."""
    period = timedelta(hours=sources()[attempt.unit[:2]].fresh_hours)
    stated = _own_date(attempt)
    return stated if stated and stated + period <= attempt.scraped_at else None


def _own_date(attempt: Attempt) -> datetime | None:
    return attempt.stated_at if sources()[attempt.unit[:2]].has_own_date else None


def scope_of(archive: Archive, attempts: Sequence[Attempt]) -> Scope | None:
    """What the run that made these attempts was asked for. An old archive does not record it."""
    if not attempts:
        return None
    run = archive.run(attempts[0].run_id)
    units = [attempt.unit for attempt in attempts if not attempt.unit.is_listing]
    clouds = tuple(sorted({unit.cloud for unit in units}))
    if not (run and run.scope):
        return Scope(clouds, tuple(sorted({unit.region for unit in units} - {GLOBAL})))
    # Naming regions leaves out the clouds that have none of them.
    return msgspec.structs.replace(run.scope, clouds=clouds) if run.scope.regions else run.scope


def is_left_out(unit: Unit, scope: Scope) -> bool:
    """Whether the user's own choice of clouds and regions kept the run from it."""
    if unit.cloud not in scope.clouds:
        return True
    return bool(scope.regions) and unit.region not in (GLOBAL, *scope.regions)


def stop_clock(connection: duckdb.DuckDBPyConnection, now: datetime) -> None:
    """The readers' macros also write some of a release's files, which must not vary by the day."""
    moment = literal(now.replace(tzinfo=None))
    connection.execute(f"create or replace macro age_clock() as timestamp {moment}")
