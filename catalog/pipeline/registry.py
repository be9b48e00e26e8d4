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
    """docs/architecture.md explains each column."""

    cloud: str
    name: str = msgspec.field(name="source")
    is_regional: bool
    feeds: str
    format: Literal["json", "xml", "text"]
    split_on: str | None = None
    needs_credentials: bool
    is_public_only: bool = False
    time_limit_seconds: float
    optional: Literal["never", "until_answered", "always"]
    option: str | None = None
    has_own_date: bool = False
    fresh_hours: float = 36
    max_stale_days: float | None = None
    allow: str | None = None
    credit: str | None = None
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
