"""Fetches units into the archive."""

import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass

from catalog.common import settings
from catalog.common.errors import CatalogError
from catalog.pipeline.archive.archive import Archive, now
from catalog.pipeline.archive.records import GLOBAL, Attempt, Unit
from catalog.pipeline.registry import sources
from catalog.pipeline.sources.errors import SourceError, broken
from catalog.pipeline.sources.session import Caller, Session, load

REGION = re.compile(r"[a-z0-9][a-z0-9-]{0,62}")  # It becomes part of a path and of a filter.

_sessions: dict[str, Session] = {}
_starting = threading.Lock()


def session(name: str, processes: int) -> Session:
    """This process's session for a run. A Dask worker makes its own, from its own credentials."""
    with _starting:
        if name not in _sessions:
            _sessions.clear()
            _sessions[name] = Session(settings.load(), processes)
        return _sessions[name]


@dataclass(frozen=True)
class Scraper:
    """What every task of a run needs. It holds no credential, so it can travel to a worker."""

    archive: Archive
    run_id: str
    options: Mapping[str, str]
    session_name: str
    processes: int
    """How many share the providers' quotas."""

    def scrape(self, unit: Unit) -> Attempt:
        """Fetch a unit unless this run has it. A provider's failure is recorded, not raised."""
        source = sources()[unit.cloud, unit.source]
        argument = self.options.get(source.option or "")
        try:
            earlier = self.archive.attempt(unit, self.run_id)
            if not earlier.error and earlier.argument == argument:
                return earlier
        except FileNotFoundError:
            pass
        caller = Caller(session(self.session_name, self.processes), source, unit.region, argument)
        try:
            attempt = self._fetch(unit, caller)
        except (CatalogError, MemoryError):
            raise
        except Exception as cause:
            error = cause if isinstance(cause, SourceError) else broken(cause)
            attempt = Attempt(
                unit, self.run_id, now(), error=str(error), error_code=error.code, argument=argument
            )
        return self.archive.add_attempt(attempt)

    def _fetch(self, unit: Unit, caller: Caller) -> Attempt:
        pages, rows, regions = [], 0, set[str]()
        dates = []
        for number, reply in enumerate(load(unit.cloud, unit.source).fetch(caller), 1):
            name = ".".join([f"{number:04}", *reply.about, caller.source.format])
            pages.append(self.archive.add_page(unit, self.run_id, name, reply.body))
            rows += reply.rows
            regions.update(filter(REGION.fullmatch, map(str.lower, reply.regions)))
            dates.append(reply.stated_at)
        if unit.region == GLOBAL and not (regions if unit.is_listing else rows):
            raise SourceError("an empty list")
        return Attempt(
            unit,
            self.run_id,
            now(),
            tuple(pages),
            rows,
            regions=tuple(sorted(regions)),
            argument=caller.argument,
            stated_at=min(filter(None, dates), default=None),
        )
