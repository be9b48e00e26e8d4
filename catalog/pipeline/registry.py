"""The clouds and their sources: the rows of clouds.csv and sources.csv in sql/reference."""

import csv
from functools import cache
from typing import Literal, TypeVar

import msgspec

from catalog.common.locations import SQL

Row = TypeVar("Row")


class Cloud(msgspec.Struct, frozen=True):
    cloud: str


class Source(msgspec.Struct, frozen=True, kw_only=True):
    """A row of sources.csv. Where two sources list one price, the lower `priority` there wins."""

    cloud: str
    name: str = msgspec.field(name="source")
    is_regional: bool
    """Scraped once for each region that the cloud's `regions` source lists, not once in all."""
    feeds: str
    """The kinds of fact that it supplies. `shapes`, `offerings`, `on_demand` and `spot` decide
    which rows become stale when it fails. Other words are only descriptions."""
    format: Literal["json", "xml", "text"]
    """`xml` is EC2's. SQL sees `text` as a JSON object with the one key `text`."""
    split_on: str | None = None
    """For a very large reply, a JSON array of which each item becomes a `page`."""
    needs_credentials: bool
    is_public_only: bool = False
    """Fetched only without an account. Such a run lists its regions with `public_regions`."""
    time_limit_seconds: float
    """How long the server may stay silent. CATALOG_TIMEOUT_SECONDS scales it."""
    optional: Literal["never", "until_answered", "always"]
    """Whether a run still exits 0 if it fails. `until_answered` ends at its first success."""
    option: str | None = None
    """For a source that is fetched only on request, the flow parameter that requests it."""
    has_own_date: bool = False
    """A file that is rebuilt on a schedule. Its prices are as old as its reply's `stated_at`."""
    fresh_hours: float = 36
    """How long its prices stay fresh."""
    max_stale_days: float | None = None
    """How long after that they expire, unless CATALOG_MAX_STALE_DAYS is longer."""
    allow: str | None = None
    """The permission or host that the summary tells the user to allow."""
    credit: str | None = None
    """For someone else's copy of the provider's data, whom to credit. Its rows are second hand."""
    documentation: str

    def is_fetched(self, *, public: bool) -> bool:
        """Whether a run uses it when it reads the cloud without an account, or with one."""
        return not (self.needs_credentials if public else self.is_public_only)


def _rows(file: str, kind: type[Row]) -> list[Row]:
    lines = (SQL / "reference" / file).read_text("utf-8").splitlines()
    filled = ({key: cell for key, cell in row.items() if cell} for row in csv.DictReader(lines))
    return [msgspec.convert(row, kind, strict=False) for row in filled]


@cache
def sources() -> dict[tuple[str, str], Source]:
    """By cloud and name."""
    return {(source.cloud, source.name): source for source in _rows("sources.csv", Source)}


@cache
def clouds() -> tuple[str, ...]:
    return tuple(row.cloud for row in _rows("clouds.csv", Cloud))
