"""Fetch a published release, verify all of it, and only then make it current."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import filterfalse
from pathlib import Path

from catalog import web
from catalog.common import locations
from catalog.common.errors import CatalogError, InputError
from catalog.releases import address, succession
from catalog.releases.download import Downloader, Progress, downloader_for
from catalog.releases.reader import Release
from catalog.releases.staging import Staging, identity
from catalog.releases.store import (
    HISTORY_FILES,
    MANIFEST,
    POINTER,
    SCHEMA,
    VERSION,
    DamagedRelease,
    ReleaseStore,
    is_sample,
)
from catalog.releases.succession import Outcome


class NothingPublished(CatalogError):
    """The address has no latest.json. From a web server, only HTTP 404 means that."""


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
    """`builds` says that this home makes releases too, and so has a history of its own to lose."""
    version = None if version == "latest" else version
    with _address(url) as known:
        downloader, in_address = downloader_for(known, progress)
        origin = downloader.origin
        chosen = _choose(downloader, version, in_address)
        try:
            manifest = downloader.document(f"{SCHEMA}/{chosen}/{MANIFEST}")
        except FileNotFoundError:
            raise CatalogError(f"No release {chosen} at {origin}.") from None
    built_on = _release_built_on(releases, chosen) if builds and not version else None
    with _workspace() as folder:
        staging = Staging(downloader, chosen, manifest, folder)
        held = _local_copy(releases, staging)
        if built_on and not history:
            staging.remarks.append(
                "The history was fetched too, because the next `catalog run` here needs it."
            )
        staging.fill(held, history=history or built_on is not None)
        release = Release(releases, staging.manifest)
        if built_on:
            staging.remarks += _check_history_is_kept(built_on, release, folder)
        _store(release, staging, is_new=held is None)
    web.install(releases.store)
    releases.point_at(release.manifest)
    if url:
        address.remember(origin)
    fetched = downloader.fetched_files, downloader.fetched_bytes
    return Pulled(chosen, len(release.files), *fetched, staging.remarks)


def fetch_history(releases: ReleaseStore) -> None:
    """Before a run or a build, completes a current release that was pulled without its history."""
    version = releases.current()
    manifest = releases.readable_manifest(version) if version and not is_sample(version) else None
    if not manifest or (release := Release(releases, manifest)).has_history:
        return
    try:
        pull(None, version, releases, lambda more, total: None)
    except CatalogError as error:
        raise CatalogError(
            f"Release {release.version} was pulled without its history, which a build needs. "
            f"Run `catalog pull` first. Fetching it here failed: {error}"
        ) from None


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


def _choose(downloader: Downloader, asked: str | None, in_address: str | None) -> str:
    if asked and not VERSION.fullmatch(asked):
        raise InputError(f"--release {asked} is not a version, such as 2026.12.25.1.")
    if asked and in_address and asked != in_address:
        raise InputError(f"The URL names release {in_address}, and --release names {asked}.")
    if named := asked or in_address:
        return named
    origin = downloader.origin
    try:
        latest = json.loads(downloader.document(POINTER))["version"]
        if VERSION.fullmatch(latest):
            return str(latest)
    except FileNotFoundError:
        raise NothingPublished(f"No releases at {origin}: it has no {POINTER}.") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise CatalogError(f"{origin}/{POINTER} does not name a release.")


@contextmanager
def _workspace() -> Iterator[Path]:
    """One fixed folder, so that what a killed pull leaves is cleared by the next."""
    folder = locations.home() / "download"
    shutil.rmtree(folder, ignore_errors=True)
    try:
        (folder / "release").mkdir(parents=True)
        yield folder / "release"
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _local_copy(releases: ReleaseStore, staging: Staging) -> Release | None:
    """This release, if it is here. One whose manifest is damaged is replaced."""
    if not (manifest := releases.readable_manifest(staging.version)):
        return None
    held = Release(releases, manifest)
    if identity(manifest) == identity(staging.manifest):
        return held
    if manifest["created"] == staging.manifest["created"] and not held.is_whole():
        return None
    raise CatalogError(
        f"{releases.store} holds a different release named {held.version}, and a release is never "
        "overwritten. Set CATALOG_RELEASES to another folder to keep both."
    )


def _release_built_on(releases: ReleaseStore, pulled: str) -> Release | None:
    """The release that this home's next build would continue, were it not for the pull.

    That is the current one or, if it is damaged or the sample, the newest with a whole history.
    """
    versions = releases.folders()[::-1]
    with suppress(DamagedRelease):
        versions = [*filter(None, [releases.current()]), *versions]
    if is_sample(pulled):
        return None
    for version in filterfalse(is_sample, versions):
        if version == pulled:
            break
        if manifest := releases.readable_manifest(version):
            release = Release(releases, manifest)
            if all(release.is_intact(name) for name in HISTORY_FILES if name in release.files):
                return release
    return None


def _check_history_is_kept(current: Release, pulled: Release, folder: Path) -> list[str]:
    """Raises if the pulled release lacks history that ours has. Returns remarks for the user."""
    files = {
        name: folder / name if (folder / name).exists() else pulled.verified(name)
        for name in HISTORY_FILES
        if name in pulled.files
    }
    match succession.outcome(current, pulled, files):
        case Outcome.LOSES:
            raise CatalogError(
                f"Release {pulled.version} lacks history that this home's {current.version} has, "
                "and the next build would go on without it. Nothing changed. To take it anyway, "
                f"add --release {pulled.version}."
            )
        case Outcome.REPLACES:
            return [
                f"The publisher's history of the same days replaces that of {current.version}. "
                f"`catalog rollback {current.version}` returns to it."
            ]
    return []


def _store(release: Release, staging: Staging, *, is_new: bool) -> None:
    store, place = release.releases.store, f"{SCHEMA}/{release.version}"
    if not is_new:
        if any(staging.folder.iterdir()):
            release.releases.add(release.version, staging.finish())
        return
    store.remove(place)  # What an interrupted pull or build left under this name.
    try:
        release.releases.add(release.version, staging.finish())
    except KeyboardInterrupt:
        store.remove(place)
        raise
