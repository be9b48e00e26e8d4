"""Where each unit's rows come from: a scrape in the archive, the previous release, or nowhere."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

import duckdb

from catalog.common.database import records
from catalog.pipeline.archive.records import GLOBAL, LISTING, PUBLIC_LISTING, Attempt, Unit
from catalog.pipeline.archive.selection import ScrapeChoice, listings
from catalog.pipeline.modeling import ages
from catalog.pipeline.modeling.night import Night
from catalog.pipeline.registry import Source, sources


@dataclass(frozen=True)
class Scrape:
    run_id: str
    scraped_at: datetime
    row_count: int
    stated_at: datetime

    def precedes(self, other: "Scrape", night: Night) -> bool:
        """Whether it is from an earlier run. Tonight's is the latest, whatever the clock said."""
        if self.run_id in (other.run_id, night.run_id):
            return False
        return other.run_id == night.run_id or self.scraped_at < other.scraped_at


@dataclass(frozen=True)
class UnitState:
    unit: Unit
    attempted_at: datetime
    scrape: Scrape | None
    """The one in use."""
    used: Attempt | None = None
    """The same, if it is in the archive. If not, its rows come from the previous release."""
    error: str | None = None
    error_code: str | None = None
    has_answered: bool = True
    """Whether its source ever has, as far as the archive and the previous release show."""
    is_left_out: bool = False
    """The user's own choice of clouds and regions kept the newest run from it."""

    @property
    def source(self) -> Source:
        return sources()[self.unit[:2]]

    @property
    def is_optional(self) -> bool:
        """Its failure is reported, but changes no exit status."""
        optional = self.source.optional
        return optional == "always" or (optional == "until_answered" and not self.has_answered)

    def row(self) -> dict[str, Any]:
        return {
            **self.unit._asdict(),
            **(vars(self.scrape) if self.scrape else {}),
            "attempted_at": self.attempted_at,
            "error": self.error,
            "error_code": self.error_code,
            "offer": self.used and self.used.argument,
            "is_left_out": self.is_left_out,
            "is_inherited": bool(self.scrape and not self.used),
        }


def published_units(connection: duckdb.DuckDBPyConnection) -> dict[Unit, UnitState]:
    """As the previous release's `sources` has them."""
    states = {}
    for row in records(connection.execute("from previous_sources")):
        unit = Unit(row["cloud"], row["source"], row["region"])
        scrape = row["run_id"] and Scrape(
            row["run_id"],
            row["scraped_at"].replace(tzinfo=UTC),
            row["row_count"],
            (row["stated_at"] or row["scraped_at"]).replace(tzinfo=UTC),
        )
        if unit[:2] in sources():
            at = row["attempted_at"].replace(tzinfo=UTC)
            states[unit] = UnitState(
                unit,
                at,
                scrape,
                None,
                row["error"],
                row["error_code"],
                is_left_out=bool(row["is_left_out"]),
            )
    return states


def public_regions(connection: duckdb.DuckDBPyConnection) -> set[tuple[str, str]]:
    """The clouds and regions that the previous release has from public sources alone."""
    query = "select cloud, region from previous_regions where not has_known_zones"
    return set(connection.execute(query).fetchall())


def decide(
    choices: Sequence[ScrapeChoice],
    published: Mapping[Unit, UnitState],
    public: Collection[tuple[str, str]],
    answered_before: Sequence[str],
    night: Night,
) -> list[UnitState]:
    """`public` is from `public_regions`. `answered_before` names sources, as CLOUD/SOURCE."""
    states = {c.unit: _from_archive(c, published.get(c.unit), night) for c in choices}
    listing_of = listings(choices)
    for unit, state in published.items():
        is_public = (unit.cloud, unit.region) in public
        if unit not in states and (
            kept := _inherited(state, listing_of.get(unit.cloud), night, is_public=is_public)
        ):
            states[unit] = kept
    states = {
        unit: kept
        for unit, state in states.items()
        if (kept := _after_switch(state, states, published.get(unit), night))
    }
    answered = {*answered_before, *(_name(unit) for unit, state in states.items() if state.scrape)}
    counted = night.scraped_clouds | {
        unit.cloud
        for unit, state in states.items()
        if _name(unit) in answered and state.source.optional == "never"
    }
    return [
        replace(
            state,
            has_answered=_name(unit) in answered,
            is_left_out=ages.is_left_out(unit, night.scope) if night.scope else state.is_left_out,
        )
        for unit, state in sorted(states.items())
        if unit.cloud in counted  # Not one that never answered, and that the last run left out.
        if not {unit.cloud, f"{unit.cloud}/{unit.region}"}.intersection(night.given_up)
    ]


def answered(states: Sequence[UnitState]) -> list[str]:
    return sorted({_name(state.unit) for state in states if state.has_answered})


def _name(unit: Unit) -> str:
    return f"{unit.cloud}/{unit.source}"


def _from_archive(choice: ScrapeChoice, published: UnitState | None, night: Night) -> UnitState:
    latest, used = choice.latest, choice.used
    scrape = _scrape(used, published.scrape if published else None, night) if used else None
    attempted_at = latest.scraped_at.replace(microsecond=0)
    state = UnitState(choice.unit, attempted_at, scrape, used, choice.problem, choice.problem_code)
    if used and not state.error and (since := ages.frozen_since(used)):
        error = f"the file was last rebuilt on {since:%Y-%m-%d}"
        state = replace(state, error=error, error_code="frozen")
    if not (published and published.scrape) or choice.source.option:
        return state
    if not scrape:
        return replace(state, scrape=published.scrape)
    # A release that was pulled can be newer than what this archive has of the unit.
    is_foreign = published.scrape.run_id not in choice.runs
    if (
        is_foreign
        and scrape.run_id != night.run_id
        and scrape.scraped_at < published.scrape.scraped_at
    ):
        is_tonights = latest.run_id == night.run_id
        return replace(state, scrape=published.scrape, used=None) if is_tonights else published
    return state


def _scrape(used: Attempt, published: Scrape | None, night: Night) -> Scrape:
    """A scrape is dated once, when it is first published and its clock can be checked."""
    is_dated = published and published.run_id == used.run_id
    stated_at = published.stated_at if published and is_dated else ages.stated_at(used, night)
    return Scrape(used.run_id, used.scraped_at.replace(microsecond=0), used.row_count, stated_at)


def _inherited(
    state: UnitState, listing: ScrapeChoice | None, night: Night, *, is_public: bool
) -> UnitState | None:
    """A unit that the archive lacks carries on, unless tonight's run shows that it has ended."""
    if state.unit.cloud not in night.scraped_clouds or not listing:
        return state
    if state.source.option:
        return None
    if not listing.used:
        return replace(state, error=listing.problem, error_code=listing.problem_code)
    # An account's listing says nothing of a region that public sources brought, and vice versa.
    could_be_listed = is_public == listing.source.is_public_only
    has_ended = could_be_listed and state.unit.region not in (GLOBAL, *listing.used.regions)
    return None if has_ended else state


def _after_switch(
    state: UnitState, states: Mapping[Unit, UnitState], published: UnitState | None, night: Night
) -> UnitState | None:
    """Sets a unit aside once its cloud has moved from an account to public sources, or back.

    Its old scrape could undo newer prices, so only what the previous release still has of it
    carries on. Its old failure no longer needs anyone's attention.
    """
    if not (state.source.needs_credentials or state.source.is_public_only):
        return state
    other_listing = LISTING if state.source.is_public_only else PUBLIC_LISTING
    if not (other := states.get(Unit(state.unit.cloud, other_listing))):
        return state
    if state.used and state.scrape and other.scrape and state.scrape.precedes(other.scrape, night):
        state = replace(state, used=None, scrape=published.scrape if published else None)
    if state.attempted_at < other.attempted_at:
        state = replace(state, error=None, error_code=None)
    return state if state.scrape or state.error else None
