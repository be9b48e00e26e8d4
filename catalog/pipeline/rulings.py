"""Checks what a user accepts or gives up against what the catalogue holds."""

from collections.abc import Sequence
from difflib import get_close_matches

from catalog.common.errors import InputError
from catalog.pipeline.archive.archive import Archive
from catalog.pipeline.archive.records import GLOBAL, Unit
from catalog.pipeline.registry import clouds
from catalog.releases.reader import Release


def accepted_scopes(typed: Sequence[str], archive: Archive, previous: Release | None) -> list[str]:
    known = {"all", *clouds()}
    for unit in _units(archive, previous):
        known |= {f"{unit.cloud}/{unit.source}", str(unit)}
    if previous:
        with previous.connect(sealed=True) as connection:
            doubted = connection.execute(
                "select distinct cloud, lower(instance_type), source, region from doubts"
            ).fetchall()
        for cloud, *names, region in doubted:
            for name in filter(None, names):
                known |= {f"{cloud}/{name}", f"{cloud}/{name}/{region or GLOBAL}"}
    return [_one_of(known, scope, "No unit or doubt matches --accept") for scope in typed]


def given_up(
    typed: Sequence[str], archive: Archive, previous: Release | None, *, undo: bool
) -> list[str]:
    """The whole list, once these clouds or regions are added to it or taken from it."""
    before = set(previous.facts.get("given_up", ())) if previous else set()
    if undo:
        return sorted(before - {_one_of(before, scope, "Not given up:") for scope in typed})
    places = {f"{unit.cloud}/{unit.region}" for unit in _units(archive, previous)}
    if previous:
        with previous.connect(sealed=True) as connection:
            offered = connection.execute("select distinct cloud || '/' || region from offerings")
            places.update(place for (place,) in offered.fetchall())
    known = {*clouds(), *before, *(place for place in places if not place.endswith(f"/{GLOBAL}"))}
    return sorted(before | {_one_of(known, scope, "No cloud or cloud/region") for scope in typed})


def _units(archive: Archive, previous: Release | None) -> set[Unit]:
    units = set(archive.index())
    if previous:
        with previous.connect(sealed=True) as connection:
            rows = connection.execute("select cloud, source, region from sources").fetchall()
        units.update(Unit(*row) for row in rows)
    return units


def _one_of(known: set[str], typed: str, refusal: str) -> str:
    if (scope := typed.strip().lower().strip("/")) in known:
        return scope
    near = [each for each in known if each.endswith(f"/{scope}")] or get_close_matches(scope, known)
    hint = f"Did you mean {' or '.join(sorted(near)[:3])}?" if near else "See `catalog status`."
    raise InputError(f"{refusal} {typed[:100]}. {hint}")
