"""Fetch a published release, verify all of it, and only then make it current."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import filterfalse, islice
from pathlib import Path

from catalog.common import locations, settings
from catalog.common.errors import Blocked, CatalogError, InputError
from catalog.releases import private
from catalog.releases.history import lineage, succession
from catalog.releases.history.succession import History
from catalog.releases.open import Release
from catalog.releases.pull import address, latest
from catalog.releases.pull.download import MissingFile, Progress, downloader_for
from catalog.releases.pull.staging import Staging
from catalog.releases.store import SCHEMA, VERSION, DamagedRelease, ReleaseStore, is_sample

# A file that several releases share is nearly always in the newest of them.
RELEASES_SEARCHED = 3


@dataclass(frozen=True)
class Pulled:
    version: str
    files: int
    fetched_files: int
    fetched_bytes: int
    remarks: list[str]


def pull(
    url: str | None,
    version: str | None,
    releases: ReleaseStore,
    progress: Progress,
    *,
    history: bool = True,
    builds: bool = False,
) -> Pulled:
    """Unless a version is named, the release must contain the history that is here.

    `builds` says that this home makes releases too, and so cannot do without the history.
    """
    with _address(url) as known:
        downloader, in_address = downloader_for(known, progress)
        named = _named(version, in_address)
        pointer = latest.Latest(named, []) if named else latest.read(downloader)
        chosen, listing = pointer.version, latest.manifest(downloader, pointer.version)
    with workspace() as folder:
        staging = Staging(downloader, chosen, listing, folder)
        at_stake = None if named else _history_at_stake(releases, staging, pointer.rolled_back)
        if not history and (at_stake or (builds and not named and not is_sample(chosen))):
            why = "compare it with this home's" if at_stake else "extend it at the next run"
            staging.remarks.append(f"The history was fetched too, to {why}.")
            history = True
        may_lack_history = bool(named) and not builds
        release = _gather(releases, staging, at_stake, history, may_lack_history)
    releases.point_at(release.manifest, pointer.rolled_back or _kept_record(releases, chosen))
    if url:
        address.remember(downloader.origin)
    fetched = downloader.fetched_files, downloader.fetched_bytes
    return Pulled(chosen, len(release.files), *fetched, staging.remarks)


def fetch_history(releases: ReleaseStore) -> None:
    """Before a run or a build, completes a current release that was pulled without its history."""
    version = releases.current()
    manifest = releases.readable_manifest(version) if version and not is_sample(version) else None
    if not manifest or (release := Release(releases, manifest)).has_history:
        return
    try:
        pull(None, version, releases, lambda more, total: None, builds=True)
    except CatalogError as error:
        raise CatalogError(
            f"Release {release.version} was pulled without its history, which a build needs. "
            f"Run `catalog pull` first. Fetching it here failed: {error}"
        ) from None


@contextmanager
def workspace() -> Iterator[Path]:
    """One fixed folder, so that what a killed download leaves is cleared by the next."""
    folder = locations.home() / "download"
    shutil.rmtree(folder, ignore_errors=True)
    try:
        (folder / "release").mkdir(parents=True)
        yield folder / "release"
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _address(url: str | None) -> Iterator[str]:
    """The address given, or else that of the last successful pull."""
    if url:
        yield url
        return
    if not (last := address.recall()):
        raise InputError("There is no address to pull from yet. Give one: catalog pull URL")
    try:
        yield last.url
    except CatalogError as error:
        if not last.had_secret:
            raise
        raise CatalogError(
            f"{error} Its login or signature is never stored: give the whole address again."
        ) from None


def _named(asked: str | None, in_address: str | None) -> str | None:
    if asked in (None, "latest"):
        return in_address
    if not VERSION.fullmatch(asked or ""):
        raise InputError(f"`release={asked}` is not a version, such as 2026.12.25.1.")
    if in_address and asked != in_address:
        raise InputError(f"The URL names release {in_address}, and `release=` names {asked}.")
    return asked


def _releases_here(releases: ReleaseStore) -> Iterator[Release]:
    """Those of scraped data: the current one, and then the others, newest first."""
    versions = releases.folders()[::-1]
    with suppress(DamagedRelease):
        versions = [*filter(None, [releases.current()]), *versions]
    for version in filterfalse(is_sample, dict.fromkeys(versions)):
        if manifest := releases.readable_manifest(version):
            yield Release(releases, manifest)


def _history_at_stake(
    releases: ReleaseStore, staging: Staging, rolled_back: list[str]
) -> Release | None:
    """The release whose history the pulled one would replace without descending from it.

    That is the current one or, if all of its history is damaged, the newest that has some.
    """
    if is_sample(staging.version):
        return None
    for release in _releases_here(releases):
        if not release.history_files or lineage.succeeds(
            staging.manifest, lineage.name(release.manifest), rolled_back
        ):
            break
        if any(map(release.is_intact, release.history_files)):
            return release
    return None


def _gather(
    releases: ReleaseStore,
    staging: Staging,
    at_stake: Release | None,
    history: bool,
    may_lack_history: bool,
) -> Release:
    held = _local_copy(releases, staging)
    history = history or bool(held and held.has_history)
    if held and held.has_history == history and held.is_whole():
        if at_stake:
            _check_contains(History(held, held.file), at_stake)
        return held
    others = (each for each in _releases_here(releases) if each.version != staging.version)
    staging.reuse([*filter(None, [held]), *islice(others, RELEASES_SEARCHED)])
    if history:
        history = _fetch_history(staging, may_lack_history and not held)
    if at_stake:
        _check_contains(History(Release(releases, staging.manifest), staging.path), at_stake)
    staging.fill(history=history)
    if not (held or releases.store.local):
        _check_nothing_is_private(Release(releases, staging.manifest), staging)
    _store(releases, staging, is_new=held is None)
    return Release(releases, staging.manifest)


def _local_copy(releases: ReleaseStore, staging: Staging) -> Release | None:
    """This release, if it is here. One whose manifest is damaged is replaced."""
    if not (manifest := releases.readable_manifest(staging.version)):
        return None
    held = Release(releases, manifest)
    if lineage.identity(manifest) == lineage.identity(staging.manifest):
        return held
    if manifest["created"] == staging.manifest["created"] and not held.is_whole():
        return None
    raise CatalogError(
        f"{releases.store} holds a different release named {held.version}, and a release is never "
        "overwritten. Set CATALOG_RELEASES to another folder to keep both."
    )


def _fetch_history(staging: Staging, may_lack_it: bool) -> bool:
    """False for an earlier release of a site, which keeps the history in its latest only."""
    try:
        staging.fetch_history()
    except MissingFile:
        if not may_lack_it or latest.read(staging.downloader).version == staging.version:
            raise
        staging.drop_history()
        staging.remarks.append("Only the latest release there has the history.")
        return False
    return True


def _check_contains(pulled: History, ours: Release) -> None:
    damaged, version = ours.damaged_files(ours.history_files), pulled.release.version
    if not succession.contains(pulled, History(ours, ours.verified, damaged)):
        raise Blocked(
            f"Release {version} lacks history that this home's {ours.version} has, and its "
            f"publisher records no rollback. Nothing changed. To take it anyway, add "
            f"`release={version}`.",
            code="history_lost",
        )


def _check_nothing_is_private(release: Release, staging: Staging) -> None:
    """A bucket of releases is there for others to read."""
    if not settings.load().publish_offer and private.exposes_offer_rates(release, staging.path):
        raise Blocked(
            f"Release {release.version} holds the rates of an Azure offer, which are private. "
            "Nothing changed. Run `catalog build` where it was made and pull that release, or set "
            "CATALOG_PUBLISH_OFFER=true.",
            code="private_rates",
        )


def _store(releases: ReleaseStore, staging: Staging, *, is_new: bool) -> None:
    version = staging.version
    shared = {n: held.version for n, held in staging.reused.items() if held.version != version}
    if not is_new:
        releases.add(version, staging.finish(), shared)
        return
    place = f"{SCHEMA}/{version}"
    releases.store.remove(place)  # What an interrupted pull or build left under this name.
    try:
        releases.add(version, staging.finish(), shared)
    except KeyboardInterrupt:
        releases.store.remove(place)
        raise


def _kept_record(releases: ReleaseStore, version: str) -> list[str]:
    """Fetching the current release again must not forget the rollback that made it current."""
    with suppress(DamagedRelease):
        if releases.current() == version:
            return releases.rolled_back()
    return []
