"""`rollback` and `prune`, which change the archive and the releases together."""

from collections.abc import Iterator
from contextlib import suppress

from catalog.common import database, locations
from catalog.common.errors import CatalogError, InputError
from catalog.common.storage import in_parallel
from catalog.pipeline.archive import decisions, lock, selection
from catalog.pipeline.archive.archive import Archive
from catalog.pipeline.archive.records import Unit
from catalog.releases.history import lineage
from catalog.releases.open import Release, clear_cache, open_release
from catalog.releases.store import MANIFEST, SCHEMA, DamagedRelease, ReleaseStore, is_sample, order

LAST_RESORT = (
    "Restore a copy, or fetch one with `catalog pull URL`. "
    "`catalog build` makes a new release if the manifest and the Parquet files are intact."
)


def _scrapes(release: Release) -> dict[Unit, str]:
    """For each unit in the release, the id of the run that scraped it."""
    file = database.parquet(release.verified("sources.parquet"))
    with database.connect() as connection:
        rows = connection.execute(
            f"select cloud, source, region, run_id from {file} where run_id is not null"
        ).fetchall()
    return {Unit(*unit): run_id for *unit, run_id in rows}


def _earlier(releases: ReleaseStore, current: str | None) -> Iterator[str]:
    """The releases before this one, newest first. Past a damaged manifest, it goes by name."""
    left = [version for version in releases.folders() if not is_sample(version)]
    version = current
    while left := [each for each in left if each != version]:
        manifest = releases.readable_manifest(version) if version else None
        previous = Release(releases, manifest).facts.get("previous") if manifest else None
        if manifest and not previous:
            return
        older = [each for each in left if not version or order(each) < order(version)]
        if not (version := previous if previous in left else max(older, key=order, default=None)):
            return
        yield version


def _whole_predecessor(releases: ReleaseStore) -> Release:
    try:
        current = releases.current()
    except DamagedRelease:
        current = None
    earlier = list(_earlier(releases, current))
    for manifest in filter(None, map(releases.readable_manifest, earlier)):
        if (release := Release(releases, manifest)).is_whole():
            return release
    if earlier:
        raise CatalogError(f"No earlier release in {releases.store} is whole. {LAST_RESORT}")
    if not releases.folders():
        open_release(None, releases)  # Says how to get one.
    problem = f"Release {current} is the first here: none comes before it."
    first = releases.readable_manifest(current) if current else None
    if first and Release(releases, first).is_whole():
        raise InputError(problem)
    raise CatalogError(f"{problem if current else 'No scraped release is here.'} {LAST_RESORT}")


def rollback(version: str | None) -> str:
    archive, releases = Archive(locations.archive()), ReleaseStore(locations.releases())
    with lock.hold(archive.store):
        target = open_release(version, releases) if version else _whole_predecessor(releases)
        if target.is_sample:
            raise InputError("A sample release cannot take the place of scraped data.")
        if version and not target.is_whole():
            raise CatalogError(
                f"Release {target.version} is damaged. Name another, or leave the name out."
            )
        # In this order, a crash in between still keeps the bad scrapes out of the next build.
        if run := archive.interrupted_run():
            archive.finish_run(run)
        decisions.return_to(archive, _scrapes(target), target.version)
        releases.point_at(target.manifest, _taken_back(releases, target))
    return target.version


def _taken_back(releases: ReleaseStore, target: Release) -> list[str]:
    """The releases that a rollback gives up. Whoever holds one of them follows it."""
    versions = {each for each in releases.folders() if order(each) > order(target.version)}
    with suppress(DamagedRelease):
        versions.update(filter(None, [releases.current()]))
    names = set(releases.rolled_back())
    for version in versions:
        if not is_sample(version) and (manifest := releases.readable_manifest(version)):
            names.update(lineage.line(manifest), lineage.rolled_back(manifest))
    return sorted(names.difference(lineage.line(target.manifest)))


def _kept(releases: ReleaseStore, finished: list[Release], keep: int) -> set[str | None]:
    """The versions to keep. The newest undamaged one is always among them, for a rollback."""
    scraped = [release for release in finished if not release.is_sample]
    kept = {releases.current(), releases.newest(sample=True)}
    kept.update(release.version for release in scraped[-keep:])
    for release in reversed(scraped):
        with suppress(DamagedRelease):
            release.check()
            return kept | {release.version}
    return kept


def prune(keep: int, *, dry_run: bool) -> tuple[list[str], int]:
    """Returns the versions removed, and how many scrapes were."""
    archive, releases = Archive(locations.archive()), ReleaseStore(locations.releases())
    with lock.hold(archive.store):
        folders = releases.folders()
        manifests = in_parallel(releases.readable_manifest, folders)
        finished = [Release(releases, manifest) for manifest in manifests if manifest]
        kept = _kept(releases, finished, keep)
        old = [version for version in folders if version not in kept]

        needed: set[tuple[Unit, str]] = set()
        for release in finished:
            if release.version in kept and not release.is_sample:
                with suppress(DamagedRelease):  # No rollback can return to it.
                    needed.update(_scrapes(release).items())
        for choice in selection.usable(archive):
            needed |= {(choice.unit, each.run_id) for each in (choice.latest, choice.used) if each}
        attempts = {(unit, run) for unit, runs in archive.index().items() for run in runs}
        newest_run = archive.run_ids()[-1:]  # It may yet be resumed.
        unused = {attempt for attempt in attempts - needed if attempt[1] not in newest_run}

        if not dry_run:
            for version in old:
                releases.store.remove(f"{SCHEMA}/{version}/{MANIFEST}")
                releases.store.remove(f"{SCHEMA}/{version}")
            in_parallel(lambda attempt: archive.remove_attempt(*attempt), unused)
            in_use = {run for _, run in needed}
            for run_id in set(archive.run_ids()) - in_use - set(newest_run):
                archive.remove_run(run_id)
            clear_cache([release for release in finished if release.version in kept])
    return old, len(unused)
