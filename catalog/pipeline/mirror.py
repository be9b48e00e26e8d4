"""Moves releases between this home and other hosts, while no run may write to it."""

from pathlib import Path

from rich.filesize import decimal

from catalog import web
from catalog.api.reading import noting
from catalog.common import locations
from catalog.common.notes import Note
from catalog.pipeline.archive.archive import Archive
from catalog.pipeline.archive.lock import hold
from catalog.releases.open import open_release
from catalog.releases.pull import pull as fetch
from catalog.releases.pull.download import Progress, downloader_for
from catalog.releases.pull.latest import NothingPublished
from catalog.releases.store import ReleaseStore
from catalog.web import export


def pull(
    url: str | None, release: str | None, progress: Progress, *, history: bool, missing_ok: bool
) -> list[Note]:
    """Downloads a release, verifies it and makes it current. Returns what happened."""
    releases = ReleaseStore(locations.releases())
    with hold(None):
        builds = bool(Archive(locations.archive()).run_ids())
        try:
            pulled = fetch(url, release, releases, progress, history=history, builds=builds)
        except NothingPublished as error:
            if not missing_ok:
                raise
            return [Note(f"{error} Nothing was fetched.", "release")]
        web.install(releases.store)
    lines = [
        *pulled.remarks,
        f"Verified {pulled.files} files in {releases.store}; "
        f"downloaded {pulled.fetched_files} ({decimal(pulled.fetched_bytes)}).",
    ]
    if releases.current() != pulled.version:
        lines.append("The sample does not replace scraped data. Read it with `release=sample`.")
    return [*(Note(line, "release") for line in lines), open_release(pulled.version, releases).note]


def export_site(
    folder: Path, max_mb: float, replaces: str | None, *, restart_history: bool
) -> tuple[export.WrittenSite, list[Note]]:
    """Writes the pages and the newest releases, for a host that now serves `replaces`."""
    live_site = downloader_for(replaces)[0] if replaces else None
    with noting() as notes, hold(None):
        current = open_release()
        notes.append(current.note)
        limit = max_mb * export.MEGABYTE
        site = export.write(current, folder, limit, live_site, restart_history=restart_history)
    return site, notes
