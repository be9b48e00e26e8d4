"""Checks what a user accepts or gives up against what the catalogue holds."""

from collections.abc import Sequence
from difflib import get_close_matches

from catalog.common.errors import InputError
from catalog.common.wording import first_few
from catalog.pipeline.archive import decisions
from catalog.pipeline.archive.archive import Archive
from catalog.pipeline.archive.records import GLOBAL, Unit
from catalog.pipeline.modeling.accepted import Accepted
from catalog.pipeline.registry import clouds
from catalog.releases import doubt_lines
from catalog.releases.open import Release

# A provider's placeholders stay in doubt for months, so any wide scope would take them along.
NEVER_IN_BULK = ("implausible", "suspect_scrape")


def accepted(
    typed: Sequence[str], archive: Archive, previous: Release | None, reason: str
) -> Accepted:
    """Only values that the current release shows as in doubt, and scrapes that it shows as held."""
    doubts = []
    if previous:
        with previous.connect(sealed=True) as connection:
            doubts = doubt_lines.values(connection)
    known = {"all", *clouds()}
    for unit in _units(archive, previous):
        known |= {f"{unit.cloud}/{unit.source}", str(unit)}
    values: dict[str, str | None] = {}
    left_out: set[str] = set()
    wanted = set(map(_normal, typed))
    for doubt in doubts:
        narrow, wide = _scopes(doubt)
        known |= narrow | wide
        if wanted & narrow or (wanted & wide and doubt["reason"] not in NEVER_IN_BULK):
            values[doubt["key"]] = doubt["scraped_value"]
        elif wanted & wide:
            left_out.add(doubt["scope"])
    for scope in typed:
        if "@" in scope and _normal(scope) not in known:
            raise InputError(
                f"The values of {scope[:100]} have changed, or are no longer in doubt. "
                "See `catalog status`."
            )
        _one_of(known, scope, "No unit or doubt matches `accept=`")
    units = decisions.release_held(archive, sorted(wanted), reason)
    if left_out and not (values or units):
        raise InputError(
            "Only implausible values are in doubt there. Accept them by their own lines in "
            f"`catalog status`: {first_few(sorted(left_out), 3)}."
        )
    return Accepted(values, units)


def _scopes(doubt: doubt_lines.Row) -> tuple[set[str], set[str]]:
    """The scopes that name a doubt's line, type or region; and those that cover far more."""
    cloud, region = doubt["cloud"], doubt["region"]
    source, name = (f"{cloud}/{doubt[part]}" for part in ("source", "type"))
    narrow, wide = {doubt["scope"]}, {"all", cloud, source, f"{source}/{GLOBAL}"}
    if doubt["type"]:
        narrow |= {name, f"{name}/{region or GLOBAL}"}
    if region:
        narrow.add(f"{source}/{region}")
    return narrow, wide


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


def _normal(typed: str) -> str:
    return typed.strip().lower().strip("/")


def _one_of(known: set[str], typed: str, refusal: str) -> str:
    if (scope := _normal(typed)) in known:
        return scope
    known = {each for each in known if "@" not in each}  # A line is accepted only once it is read.
    near = [each for each in known if each.endswith(f"/{scope}")] or get_close_matches(scope, known)
    hint = f"Did you mean {' or '.join(sorted(near)[:3])}?" if near else "See `catalog status`."
    raise InputError(f"{refusal} {typed[:100]}. {hint}")
