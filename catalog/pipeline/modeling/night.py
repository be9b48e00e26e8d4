"""The circumstances of one build."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from catalog.pipeline.archive.records import Scope


@dataclass(frozen=True)
class Night:
    now: datetime
    max_stale: timedelta
    run_id: str | None = None
    """The archive's newest run."""
    scraped_clouds: frozenset[str] = field(default_factory=frozenset)
    """Those that the newest run scraped. Only their troubles change its exit status."""
    given_up: Sequence[str] = ()
    """Each is CLOUD or CLOUD/REGION."""
    scope: Scope | None = None
    """The clouds and regions that the user asked the newest run for. None without a run."""
    clock_lag: timedelta = timedelta(0)
    """How far the newest run's clock was behind `now`."""
    is_sample: bool = False
    publishes_offer: bool = False
