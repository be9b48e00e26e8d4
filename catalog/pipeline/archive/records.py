"""What the archive stores beside the pages. These are format v1: fields may only be added."""

from datetime import datetime
from typing import Literal, NamedTuple

from msgspec import Struct, field

GLOBAL = "global"
# The sources that list a cloud's regions: with an account, and without.
LISTING = "regions"
PUBLIC_LISTING = "public_regions"

Rejection = Literal["held_back", "rolled_back", "damaged"]


class Unit(NamedTuple):
    cloud: str
    source: str
    region: str = GLOBAL

    def __str__(self) -> str:
        return "/".join(self)

    @property
    def is_listing(self) -> bool:
        return self.source in (LISTING, PUBLIC_LISTING)

    def within(self, scope: str) -> bool:
        """A scope is `all`, a cloud, `cloud/source` or a whole unit."""
        return scope == "all" or f"{self}/".startswith(f"{scope}/")


class Page(Struct, frozen=True, omit_defaults=True):
    name: str
    hash: str
    is_one_line: bool = False
    """Where that is known, DuckDB reads it in half the time."""


class Attempt(Struct, frozen=True, omit_defaults=True):
    """A unit's manifest. Without an error, it vouches for its pages."""

    unit: Unit
    run_id: str
    scraped_at: datetime
    pages: tuple[Page, ...] = ()
    row_count: int = 0
    error: str | None = None
    regions: tuple[str, ...] = ()
    """What a listing of regions named."""
    argument: str | None = field(default=None, name="offer")
    """For a source that is fetched on request, the value of its option."""
    error_code: str | None = None
    stated_at: datetime | None = None
    """When the oldest of its files was last rebuilt, if they say."""

    @property
    def key(self) -> str:
        return f"{self.unit}/{self.run_id}"


class Scope(Struct, frozen=True, omit_defaults=True):
    """What the user asked a run for."""

    clouds: tuple[str, ...]
    regions: tuple[str, ...] = ()
    """Empty for all."""
    public_clouds: tuple[str, ...] = ()
    options: tuple[tuple[str, str], ...] = ()


class Run(Struct, frozen=True):
    run_id: str
    started_at: datetime
    is_finished: bool = False
    after_release: str | None = None
    """The release that was current when it began."""
    scope: Scope | None = None


class HistoryMark(Struct, frozen=True):
    """The last release that was built from this archive, and when its history begins."""

    version: str
    created: datetime
    since: datetime
    name: str | None = None
    """As the release's descendants know it."""


class Decision(Struct, frozen=True, omit_defaults=True):
    """A verdict on some attempts. The latest one on an attempt holds."""

    verdict: Literal["rejected", "accepted"]
    attempts: tuple[str, ...]
    reason: str
    decided_at: datetime
    scope: str | None = None
    against: str | None = None
    """The release that an acceptance allows a departure from."""
    code: Rejection | None = None
    """The kind of a rejection."""
