"""How a reader judges the age of prices, and says it. docs/explanations/prices.md has the rule."""

import os
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from catalog.common.database import literal
from catalog.common.notes import add_note
from catalog.common.wording import age_in_words, counted

if TYPE_CHECKING:
    from catalog.releases.open import Release

MAX_STALE_DAYS_UNRECORDED = 7


def set_clocks(connection: DuckDBPyConnection, release: "Release") -> None:
    """Replaces the clocks of sql/macros/age.sql, for one connection."""
    # No price is younger than it was in its release, whatever this machine's clock says.
    opened = _timestamp(max(datetime.now(UTC), release.created))
    age_clock = f"greatest({opened}, make_timestamp(epoch_us(now())))"
    if release.is_sample:
        age_clock = _timestamp(release.created)
    expiry_clock = f"age_clock() - to_seconds({_extra_allowance(release).total_seconds()})"
    if release.is_named or release.is_sample:  # The user asks for its prices as they were.
        expiry_clock = "timestamp '-infinity'"
    connection.execute(f"""
        create temporary macro age_clock() as {age_clock};
        create temporary macro expiry_clock() as {expiry_clock}""")


def stale_warning(price_ages_days: Iterable[float | None], answer: str = "This") -> str | None:
    """For an answer that rests on prices of these ages. A fresh price's is None."""
    if not (ages := [days for days in price_ages_days if days is not None]):
        return None
    return f"{answer} rests on stale prices, up to {age_in_words(max(ages))} old."


def note_stale_prices(price_ages_days: Iterable[float | None], answer: str = "This") -> None:
    if warning := stale_warning(price_ages_days, answer):
        add_note(f"{warning} `catalog status` says why.", "stale")


def note_expired_prices(connection: DuckDBPyConnection, release: "Release") -> None:
    """Of those that have expired since the release was made, and so are missing from an answer."""
    ((count, days),) = connection.execute(
        "select count(*), max(age_days(stated_at)) from prices where has_expired(expires_at)"
    ).fetchall()
    if count:
        add_note(
            f"{counted(count, 'on-demand price')} in this release, up to {age_in_words(days)} old, "
            "can no longer be used. `catalog run` or `catalog pull` gets new ones, and "
            f"`release={release.version}` uses them all the same.",
            "expired",
        )


def _extra_allowance(release: "Release") -> timedelta:
    """How much longer the reader accepts a stale price than the release's publisher did."""
    if not os.environ.get("CATALOG_MAX_STALE_DAYS"):
        return timedelta(0)
    from catalog.common import settings  # It takes a tenth of a second to import.

    published = release.facts.get("max_stale_days", MAX_STALE_DAYS_UNRECORDED)
    return settings.load().max_stale - timedelta(days=published)


def _timestamp(moment: datetime) -> str:
    return f"timestamp {literal(moment.replace(tzinfo=None))}"
