"""Builds and checks a draft release from the archive as it stands."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import duckdb

from catalog.common import database, locations, models, settings
from catalog.common.errors import Blocked, CatalogError
from catalog.common.storage import Store
from catalog.pipeline.archive import decisions, selection
from catalog.pipeline.archive.archive import Archive
from catalog.pipeline.archive.records import Attempt
from catalog.pipeline.modeling import (
    ages,
    checks,
    clock,
    history_guard,
    inputs,
    notes,
    previous_history,
    units,
)
from catalog.pipeline.modeling.accepted import Accepted, check_acceptance
from catalog.pipeline.modeling.night import Night
from catalog.pipeline.modeling.pages import Pages
from catalog.pipeline.publishing import draft
from catalog.pipeline.publishing.history_files import Past
from catalog.releases import private, published
from catalog.releases.diff import switched_clouds
from catalog.releases.history import lineage
from catalog.releases.open import Release, open_release
from catalog.releases.store import ROLLED_BACK, Manifest, ReleaseStore, is_sample

SAMPLE = Store(str(Path(__file__).parent.parent / "sample" / "raw"))
# Past this DuckDB spills to the work folder, so that a larger archive takes time, not memory.
MEMORY_LIMIT_MB = 1000
# Some of a query's state cannot spill, so the limit grows once there are thousands of units.
MEMORY_LIMIT_MB_PER_UNIT = 0.65
# For each statement; steps.py runs several at once. With one for each core, their buffers would
# pass that limit on a large machine, and Parquet's row groups would fall in other places.
THREADS = 1
MOST_LISTED = 10


@dataclass(frozen=True)
class Rulings:
    """What a user has decided for this build."""

    accepted: Accepted = field(default_factory=Accepted)
    reason: str = "no reason given"
    given_up: Sequence[str] | None = None
    """None keeps the previous release's list."""
    restart_history: bool = False


def build(
    archive: Archive,
    releases: ReleaseStore,
    folder: Path,
    rulings: Rulings | None = None,
    *,
    sample: bool = False,
) -> Path:
    """Returns the draft, which is in the `workspace()` given. The caller holds the lock."""
    archive = Archive(SAMPLE) if sample else archive
    previous = None if sample else previous_release(releases)
    with _database(folder) as connection:
        now, facts, past = model(
            connection, archive, previous, folder, rulings or Rulings(), sample=sample
        )
        about = {
            "version": releases.next_version(now, sample=sample),
            "created": f"{now:%Y-%m-%dT%H:%M:%SZ}",
            "is_sample": sample,
        }
        draft.write(connection, folder / "release", about, {"is_sample": sample} | facts, past)
    return folder / "release"


def model(
    connection: duckdb.DuckDBPyConnection,
    archive: Archive,
    previous: Release | None,
    folder: Path,
    rulings: Rulings,
    *,
    sample: bool = False,
) -> tuple[datetime, dict[str, Any], Past]:
    """Makes and checks the marts. Returns their time, the manifest's facts and the past."""
    before = previous.facts if previous else {}
    last_attempts = selection.last_attempts(archive)
    published.load(connection, previous, "previous_")
    newest = _clock(archive, last_attempts, previous)
    dating = clock.date(newest, previous)
    past = previous_history.load(connection, previous, dating, salvage=rulings.restart_history)
    if dating.was_ahead:
        clock.move_back(connection, "previous_", dating.now)
    night = Night(
        dating.now,
        settings.load().max_stale,
        last_attempts[0].run_id if last_attempts else None,
        frozenset(a.unit.cloud for a in last_attempts if a.error or not a.unit.is_listing),
        before.get("given_up", []) if rulings.given_up is None else rulings.given_up,
        scope=ages.scope_of(archive, last_attempts),
        clock_lag=dating.now - newest,
        is_sample=sample,
        publishes_offer=settings.load().publish_offer,
    )
    losses = [] if rulings.restart_history else history_guard.check(archive, previous, night.now)
    pages = Pages(archive, folder / "pages")
    states = _unit_states(connection, archive, pages, before.get("answered", ()), night)
    limit_mb = max(MEMORY_LIMIT_MB, MEMORY_LIMIT_MB_PER_UNIT * len(states))
    connection.execute(f"set memory_limit = '{limit_mb:.0f}MB'")
    views = inputs.load(connection, night, states, pages, rulings.accepted)
    moved = [] if sample else private.load(connection, previous)
    models.run(connection, inputs=views)
    ages.stop_clock(connection, night.now)
    if failures := checks.blocking(connection):
        raise Blocked(_failure_report(failures, states))
    check_acceptance(connection)
    if not sample:
        private.save(connection, folder)
    facts = {
        "previous": previous and previous.version,
        "run": night.run_id,
        "history_since": _history_since(connection, before, night.now),
        "clocks": [time.isoformat() for time in dating.clocks],
        "given_up": sorted(night.given_up),
        "max_stale_days": night.max_stale / timedelta(days=1),
        "switched": switched_clouds(connection),
        "answered": units.answered(states),
        "azure_offer": next((s.used.argument for s in states if s.used and s.used.argument), None),
        **notes.on_units(states, night),
        **notes.on_doubts(connection, rulings.reason),
        "warnings": losses + moved + dating.warnings() + checks.warnings(connection),
        **_lineage(past),
    }
    return night.now, facts, past


@contextmanager
def workspace() -> Iterator[Path]:
    """One fixed folder, so that what a killed build leaves is cleared by the next."""
    folder = locations.home() / "work"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _database(folder: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    try:
        with database.connect(
            memory_limit=f"{MEMORY_LIMIT_MB}MB",
            threads=THREADS,
            temp_directory=str(folder / "spill"),
        ) as connection:
            yield connection
    except duckdb.OutOfMemoryException:
        raise
    except (duckdb.Error, OSError) as error:
        raise CatalogError(f"The build failed, and nothing was published: {error}") from None


def previous_release(releases: ReleaseStore) -> Release | None:
    """A lost pointer must not restart the history, so the newest scraped release stands in."""
    current = releases.current()
    version = current if current and not is_sample(current) else releases.newest(sample=False)
    return open_release(version, releases) if version else None


def _clock(archive: Archive, attempts: Sequence[Attempt], previous: Release | None) -> datetime:
    """The time of the newest scrape. A build never reads the clock itself."""
    if not attempts:
        if previous:
            return previous.created
        raise CatalogError(f"The archive in {archive.store} is empty. Fill it with `catalog run`.")
    newest = max(attempt.scraped_at for attempt in attempts).replace(microsecond=0)
    if previous and newest < previous.created:
        run = archive.run(attempts[0].run_id)
        is_since = run and run.after_release == previous.version
        if not is_since and previous.facts.get("run") != attempts[0].run_id:
            raise Blocked(
                f"The archive in {archive.store} is older than release {previous.version}. "
                "Run `catalog run`, or `catalog rollback` to a release of its time."
            )
    return newest


def _history_since(connection: duckdb.DuckDBPyConnection, before: Manifest, now: datetime) -> str:
    """The months that a night does not read are covered by what the previous release recorded."""
    ((first,),) = connection.execute("""
        select min(valid_from)
        from (from rate_history union all by name from previous_rate_history)
    """).fetchall()
    found = f"{first or now:%Y-%m-%dT%H:%M:%SZ}"
    return min(found, str(before.get("history_since", found)))


def _lineage(past: Past) -> dict[str, list[str]]:
    """A release that lacks some of its predecessor's history does not descend from it."""
    if not (past.release and past.is_whole):
        return {lineage.ANCESTORS: [], ROLLED_BACK: []}
    manifest, releases = past.release.manifest, past.release.releases
    return {
        lineage.ANCESTORS: lineage.line(manifest),
        ROLLED_BACK: sorted({*lineage.rolled_back(manifest), *releases.rolled_back()}),
    }


def _unit_states(
    connection: duckdb.DuckDBPyConnection,
    archive: Archive,
    pages: Pages,
    answered: Sequence[str],
    night: Night,
) -> list[units.UnitState]:
    before, public_regions = units.published_units(connection), units.public_regions(connection)
    while True:
        states = units.decide(
            selection.usable(archive, public_regions), before, public_regions, answered, night
        )
        if not (damaged := pages.fetch([state.used for state in states if state.used])):
            return states
        keys = [attempt.key for attempt in damaged]
        decisions.reject(archive, keys, "damaged", "its archived pages are damaged")


def _failure_report(failures: list[str], states: Sequence[units.UnitState]) -> str:
    lines = [f"  {failure}" for failure in failures[:MOST_LISTED]]
    if len(failures) > MOST_LISTED:
        lines.append(f"  and {len(failures) - MOST_LISTED} more")
    missing = [f"{state.unit}: {state.error}" for state in states if not state.scrape]
    return "\n".join(
        [
            "Nothing was published. These checks failed:",
            *lines,
            *missing[:MOST_LISTED],
            "Mend the cause, then run: catalog run",
        ]
    )
