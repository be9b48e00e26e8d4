"""Writes the calculator and the newest releases to a folder, for a static host with a size limit.

Only files that a release's manifest lists are copied, so nothing else in the home can leak.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from catalog import web
from catalog.common.errors import Blocked, CatalogError, InputError
from catalog.common.storage import Store
from catalog.releases import private, pull, transport
from catalog.releases.history import layout, lineage, succession
from catalog.releases.history.lineage import COPY_OF, identity
from catalog.releases.history.succession import History
from catalog.releases.manifest import ListedFile, listed_files
from catalog.releases.open import Release, without_history
from catalog.releases.pull import latest
from catalog.releases.pull.download import Downloader
from catalog.releases.pull.staging import Staging
from catalog.releases.store import DATABASE, MANIFEST, SCHEMA, ReleaseStore, is_sample

# The site is written here first. While this folder exists, the export has not finished.
DRAFT = ".unfinished-export"
MEGABYTE = 10**6
# Earlier releases stay whole only up to this share of the limit: a large site is slow to deploy.
SHARE_WITH_EARLIER_RELEASES = 0.5
SHARE_THAT_WARNS = 0.8
CALCULATOR_DATA = "json/"
LARGER_HOST = "Move the releases to a bucket, or to a host with a higher limit."


@dataclass(frozen=True)
class WrittenSite:
    versions: list[str]
    """The releases that can be pulled from it, newest first."""
    bytes: int
    warning: str | None


@dataclass(frozen=True)
class _Selection:
    """The files of one release that go on the site."""

    release: Release
    files: list[ListedFile]
    manifest: bytes
    """Empty where only the calculator's data is kept, so that `pull` sees no release there."""

    @property
    def size(self) -> int:
        return len(self.manifest) + sum(file.bytes for file in self.files)


def write(
    current: Release,
    folder: Path,
    limit: float,
    live_site: Downloader | None,
    *,
    restart_history: bool = False,
) -> WrittenSite:
    """`limit` is in bytes. A failure leaves the folder empty, and a kill leaves it reusable."""
    left_over = _left_by_a_killed_export(folder)
    if not current.has_history:
        raise CatalogError(without_history(current.version))
    if private.exposes_offer_rates(current):
        raise Blocked(
            f"Release {current.version} holds the rates of an Azure offer, which are private. "
            "Nothing was written. `catalog build` makes a release without them.",
            code="private_rates",
        )
    if live_site and not restart_history:
        _check_history_is_kept(current, live_site)
    page_size = sum(path.stat().st_size for path in web.files().values())
    newest, warning = _within_limit(_whole(current, live_site), page_size, limit)
    selections = [newest, *_earlier(current, live_site, page_size + newest.size, limit)]

    for path in left_over:
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    draft = folder / DRAFT
    draft.mkdir(parents=True)
    try:
        for selection in selections:
            _copy(selection, draft, live_site)
        site = ReleaseStore(Store(str(draft)))
        web.install(site.store)
        site.point_at(current.manifest, current.releases.rolled_back())
        size = sum(path.stat().st_size for path in draft.rglob("*") if path.is_file())
    except BaseException:
        shutil.rmtree(draft, ignore_errors=True)
        raise
    for path in list(draft.iterdir()):
        path.rename(folder / path.name)
    draft.rmdir()
    versions = [each.release.version for each in selections if each.manifest]
    return WrittenSite(versions, size, warning)


def _left_by_a_killed_export(folder: Path) -> list[Path]:
    """What to remove before starting again, the draft last. Raises if anything else is there."""
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    ours = {DRAFT, SCHEMA, *(name.partition("/")[0] for name in web.files())}
    if folder.is_file() or (names and not (DRAFT in names and names <= ours)):
        raise InputError(f"{folder} is not an empty folder. Name a new one.")
    return [folder / name for name in sorted(names, key=DRAFT.__eq__)]


def _check_history_is_kept(current: Release, live_site: Downloader) -> None:
    try:
        version = latest.read(live_site).version
    except latest.NothingPublished:
        return
    with pull.workspace() as folder:
        live = Staging(live_site, version, latest.manifest(live_site, version), folder)
        names, rolled_back = layout.row_files(list(live.files)), current.releases.rolled_back()
        descends = lineage.succeeds(current.manifest, lineage.name(live.manifest), rolled_back)
        if descends or is_sample(version) or not names:
            return
        live.reuse([current])
        live.fetch_history()
        theirs = History(Release(current.releases, live.manifest), live.path)
        if not succession.contains(History(current, current.verified), theirs):
            raise Blocked(
                f"Release {current.version} does not descend from the live site's {version}, and "
                "lacks some of its history. Nothing was written. Pull the site into a new home "
                "and run again there. To give up the site's history, add `restart_history=True`.",
                code="history_lost",
            )


def _whole(release: Release, live_site: Downloader | None) -> _Selection:
    """`pull` fills a large release's database, with other bytes. A published file must never
    change, so the live site's manifest, and with it the live site's bytes, come before ours."""
    name = f"{SCHEMA}/{release.version}/{MANIFEST}"
    manifest = release.releases.store.read(name)
    if live_site and COPY_OF in release.facts:
        with suppress(FileNotFoundError):
            manifest = live_site.document(name)
    files = listed_files(manifest, release.version)
    if identity(json.loads(manifest)) != identity(release.manifest):
        raise CatalogError(f"The live site has a different release named {release.version}.")
    return _Selection(release, files, manifest)


def _within_limit(whole: _Selection, used: int, limit: float) -> tuple[_Selection, str | None]:
    """The current release, and a warning if it is near the limit or had to be cut down."""
    size = used + whole.size
    if size <= SHARE_THAT_WARNS * limit:
        return whole, None
    finding = (
        f"Release {whole.release.version} needs {size / MEGABYTE:,.1f} MB, and the site's limit "
        f"is {limit / MEGABYTE:,.1f} MB."
    )
    if size <= limit:
        return whole, f"{finding} It grows with its price history. {LARGER_HOST}"
    files = [file for file in whole.files if file.path != DATABASE]
    reduced = _Selection(whole.release, files, whole.manifest)
    if not transport.is_offered(whole.release.manifest) or used + reduced.size > limit:
        raise CatalogError(f"{finding} Nothing was written. {LARGER_HOST}")
    return reduced, (
        f"{finding} So its {DATABASE} is left out; `catalog pull` rebuilds that file. The rest "
        f"takes {(used + reduced.size) / MEGABYTE:,.1f} MB. {LARGER_HOST}"
    )


def _earlier(
    current: Release, live_site: Downloader | None, used: int, limit: float
) -> Iterator[_Selection]:
    """Releases less their history while they fit, then the next one's JSON, for open pages."""
    for release in _predecessors(current):
        whole = _whole(release, live_site)
        files = [file for file in whole.files if not layout.is_by_month(file.path)]
        pullable = _Selection(release, files, whole.manifest)
        if used + pullable.size > SHARE_WITH_EARLIER_RELEASES * limit:
            data = _Selection(release, [file for file in files if _is_page_data(file.path)], b"")
            if used + data.size <= limit:
                yield data
            return
        used += pullable.size
        yield pullable


def _is_page_data(path: str) -> bool:
    """Past years' charts are left out, or the site would grow by them twice."""
    return path.startswith(CALCULATOR_DATA) and not layout.chart_year(path)


def _predecessors(release: Release) -> list[Release]:
    """Newest first, as far back as the home has them with their history and no private rate."""
    releases, found = release.releases, {release.version: release}
    while (version := release.facts.get("previous")) in set(releases.folders()) - set(found):
        manifest = releases.readable_manifest(str(version))
        if not manifest or not (release := Release(releases, manifest)).has_history:
            break
        if private.exposes_offer_rates(release):
            break
        found[release.version] = release
    return list(found.values())[1:]


def _copy(selection: _Selection, site: Path, live_site: Downloader | None) -> None:
    release, place = selection.release, f"{SCHEMA}/{selection.release.version}"
    held = release.files
    rebuilt = [file for file in selection.files if file.hash != held[file.path]["hash"]]
    for file in selection.files:
        if file not in rebuilt:
            (site / place / file.path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(release.verified(file.path), site / place / file.path)
    if live_site:
        live_site.files(place, rebuilt, site / place)
    if selection.manifest:
        (site / place / MANIFEST).write_bytes(selection.manifest)
