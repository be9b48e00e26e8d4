"""Rejecting whole scrapes, and taking that back. Both are stored, so that later builds agree."""

from collections.abc import Iterable, Mapping, Sequence

from catalog.pipeline.archive.archive import Archive, now
from catalog.pipeline.archive.records import Decision, Rejection, Unit
from catalog.pipeline.archive.selection import rejections


def reject(archive: Archive, attempts: Iterable[str], code: Rejection, reason: str) -> None:
    archive.decide(Decision("rejected", tuple(attempts), reason, now(), code=code))


def release_held(archive: Archive, scopes: Sequence[str], reason: str) -> list[Unit]:
    """Lets whole scrapes be used that an archive records as held back. Returns their units."""
    held = [
        key
        for key, decision in rejections(archive.decisions()).items()
        if decision.code == "held_back"
        if any(
            Unit(*attempt.split("/")[:3]).within(scope)
            for attempt in decision.attempts  # They were held together, and stand together.
            for scope in scopes
        )
    ]
    if held:
        archive.decide(Decision("accepted", tuple(sorted(held)), reason, now()))
    return sorted({Unit(*key.split("/")[:3]) for key in held})


def return_to(archive: Archive, used: Mapping[Unit, str], version: str) -> None:
    """Make a release's scrapes the newest usable ones again."""
    later = [
        f"{unit}/{run}"
        for unit, runs in archive.index().items()
        for run in runs
        if run > used.get(unit, "")
    ]
    restored = {f"{unit}/{run}" for unit, run in used.items()} & set(
        rejections(archive.decisions())
    )
    reason = f"rolled back to {version}"
    if later:
        reject(archive, later, "rolled_back", reason)
    if restored:
        archive.decide(Decision("accepted", tuple(sorted(restored)), reason, now()))
