"""What a user has accepted for one build."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from catalog.pipeline.archive.records import Unit


@dataclass(frozen=True)
class Accepted:
    values: Mapping[str, str | None] = field(default_factory=dict)
    """By a doubt's key, the scraped value that the user was shown. None is a loss."""
    units: Sequence[Unit] = ()
    """Scrapes that an archive of the first format held back whole, for their large changes."""
