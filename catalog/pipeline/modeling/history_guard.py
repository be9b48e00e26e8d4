"""The history lives in the releases alone, so a build must notice when it has been lost."""

from datetime import datetime

from catalog.common import locations
from catalog.common.errors import Blocked
from catalog.pipeline.archive.archive import Archive
from catalog.pipeline.archive.records import HistoryMark
from catalog.releases.history import lineage
from catalog.releases.open import Release, without_history


def check(archive: Archive, previous: Release | None, now: datetime) -> list[str]:
    """Refuses a build that would lose history. Returns a warning where it cannot tell."""
    if previous and not previous.has_history:
        raise Blocked(without_history(previous.version), code="history_lost")
    mark = archive.history_mark()
    if mark is None:
        if previous or len(archive.run_ids()) < 2:
            return []
        return [
            "The archive has earlier runs, but there is no earlier release. If one was deleted, "
            "the history starts again from this one."
        ]
    # A first release can be built again from the same scrapes.
    if not (_continues(previous, mark) if previous else mark.since == now):
        raise Blocked(
            f"Release {mark.version} was built from this archive, with prices since "
            f"{mark.since:%Y-%m-%d}, but it has gone from {locations.releases()}. Restore it, or "
            "fetch a copy with `catalog pull URL`, and run `catalog build`. "
            "To go on without its history, run `catalog build --restart-history`.",
            code="history_lost",
        )
    return []


def _continues(previous: Release, mark: HistoryMark) -> bool:
    """Whether the previous release has the history of the last one built here, or was chosen."""
    releases = previous.releases
    if mark.name is None:  # An older version's mark.
        since = datetime.fromisoformat(previous.facts.get("history_since", mark.since.isoformat()))
        if since <= mark.since and previous.created >= mark.created:
            return True
    elif lineage.succeeds(previous.manifest, mark.name, releases.rolled_back()):
        return True
    # If it is still here, a rollback or a pull has put another in its place, and checked that.
    if manifest := releases.readable_manifest(mark.version):
        return Release(releases, manifest).created == mark.created
    return mark.version in releases.folders()
