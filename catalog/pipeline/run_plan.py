"""Which units a run fetches, and when the run counts as finished."""

import logging
import uuid
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import zip_longest
from typing import Self

from catalog.common import database
from catalog.common.errors import Blocked, InputError
from catalog.common.marts import marts
from catalog.pipeline import access, scrape
from catalog.pipeline.archive.archive import Archive
from catalog.pipeline.archive.records import GLOBAL, Unit
from catalog.pipeline.archive.selection import listed_regions
from catalog.pipeline.modeling.units import public_regions
from catalog.pipeline.request import RunRequest
from catalog.releases import published
from catalog.releases.open import Release

# A task costs Prefect about as much as a unit costs us, so each task scrapes several.
UNITS_PER_BATCH = 5

Batch = list[Unit]
"""Units of one source, which one task scrapes in turn."""

log = logging.getLogger(__name__)


class RunPlan:
    """Begins a run, or resumes one that was asked for the same and interrupted tonight.

    `processes` share the providers' quotas.
    """

    def __init__(
        self, archive: Archive, request: RunRequest, previous: Release | None, processes: int = 1
    ) -> None:
        self._given_up = set(previous.facts.get("given_up", ())) if previous else set()
        for cloud in self._given_up.intersection(request.clouds):
            log.info(f"{cloud}: given up. To scrape it again: catalog give-up --undo {cloud}")
        request = replace(request, clouds=[c for c in request.clouds if c not in self._given_up])
        if not request.clouds:
            raise InputError("Every cloud that was asked for has been given up.")
        self._archive = archive
        scope = request.scope
        name = uuid.uuid4().hex
        self._session = scrape.session(name, processes)
        self._request = request = access.settle(request, self._session, archive)
        interrupted = archive.interrupted_run()
        if interrupted and interrupted.scope != scope:
            interrupted = None
        if interrupted:
            log.info(f"Resuming the run that began at {interrupted.started_at:%Y-%m-%d %H:%M} UTC.")
        after_release = previous.version if previous else None
        self._run = interrupted or archive.start_run(scope, after_release)
        self._is_resumed = interrupted is not None
        self._public_regions = _public_regions(previous)
        self._listed: dict[str, list[str]] = {}
        self._unlisted: dict[str, list[str]] = {}
        self._is_listing_whole = True
        self.scraper = scrape.Scraper(archive, self._run.run_id, request.options, name, processes)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        """A verdict ends a run. Anything else, such as a full disk, leaves it to be resumed."""
        is_slip = isinstance(error, InputError) and not self._is_resumed
        if error is None or isinstance(error, Blocked) or is_slip:
            self._archive.finish_run(self._run)

    def cancel(self) -> None:
        """Ends the calls that are under way in this process."""
        self._session.cancel()

    def first_batches(self) -> list[Batch]:
        return _batches(self._first_units())

    def batches_after(self, batch: Batch) -> list[Batch]:
        return _batches([later for unit in batch for later in self._units_after(unit)])

    def _first_units(self) -> list[Unit]:
        """Units that cover a whole cloud are the longest, so they start beside the listings."""
        listings = [unit for unit in map(self._request.listing, self._request.clouds) if unit]
        if self._request.regions:
            return listings
        return listings + [unit for each in listings for unit in self._whole_cloud(each.cloud)]

    def _units_after(self, unit: Unit) -> list[Unit]:
        if not unit.is_listing:
            return []
        listing = self._archive.attempt(unit, self._run.run_id)
        # The last good listing counts too: this one may have failed, or may yet be rolled back.
        regions = sorted({*listing.regions, *listed_regions(self._archive, listing)})
        known = {region for cloud, region in self._public_regions if cloud == unit.cloud}
        is_account = unit.cloud not in self._request.public_clouds
        unlisted = sorted(known.difference(regions)) if is_account and regions else []
        self._unlisted[unit.cloud] = unlisted
        if not self._request.regions:
            return self._regional(unit.cloud, regions + unlisted)
        self._listed[unit.cloud] = regions + unlisted
        self._is_listing_whole &= not listing.error
        if len(self._listed) < len(self._request.clouds):
            return []
        self._check_regions()
        return [
            each
            for cloud, listed in self._listed.items()
            if (chosen := [region for region in self._request.regions if region in listed])
            for each in self._whole_cloud(cloud) + self._regional(cloud, chosen)
        ]

    def _check_regions(self) -> None:
        known = [region for listed in self._listed.values() for region in listed]
        for region in self._request.regions:
            if region not in known:
                near = get_close_matches(region, known)
                hint = f" Did you mean {' or '.join(near)}?" if near else ""
                message = f"No region {region!r} is listed.{hint}"
                if self._is_listing_whole:
                    raise InputError(message)
                log.warning(f"{message} A listing failed, so the run goes on without it.")

    def _whole_cloud(self, cloud: str) -> list[Unit]:
        sources = [each for each in self._request.sources() if each.cloud == cloud]
        units = [Unit(cloud, each.name) for each in sources if not each.is_regional]
        return [unit for unit in units if not unit.is_listing]

    def _regional(self, cloud: str, regions: Sequence[str]) -> list[Unit]:
        """A region that public sources brought, and the account lacks, is read from them again."""
        asked = [
            each for each in self._request.sources() if each.cloud == cloud and each.is_regional
        ]
        public = self._request.sources_beyond_account(cloud)
        units = [
            Unit(cloud, source.name, region if source.is_regional else GLOBAL)
            for region in regions
            if f"{cloud}/{region}" not in self._given_up
            for source in (public if region in self._unlisted[cloud] else asked)
        ]
        return list(dict.fromkeys(units))


def _public_regions(previous: Release | None) -> set[tuple[str, str]]:
    with database.connect() as connection:
        published.load(connection, previous, "previous_", leave_out=marts().keys() - {"regions"})
        return public_regions(connection)


def _batches(units: Sequence[Unit]) -> list[Batch]:
    """Sources take turns, so that a slow one does not fill every thread."""
    by_source: dict[tuple[str, str], list[Batch]] = {}
    for unit in units:
        batches = by_source.setdefault((unit.cloud, unit.source), [[]])
        if len(batches[-1]) == UNITS_PER_BATCH:
            batches.append([])
        batches[-1].append(unit)
    return [batch for turn in zip_longest(*by_source.values()) for batch in turn if batch]
