"""What a user has accepted for one build."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import duckdb

from catalog.common.errors import CatalogError
from catalog.pipeline.archive.records import Unit


@dataclass(frozen=True)
class Accepted:
    values: Mapping[str, str | None] = field(default_factory=dict)
    """By a doubt's key, the scraped value that the user was shown. None is a loss."""
    units: Sequence[Unit] = ()
    """Scrapes that an archive of the first format held back whole, for their large changes."""


def check_acceptance(connection: duckdb.DuckDBPyConnection) -> None:
    """A build judges only its archive's scrapes. The previous release's other doubts carry on."""
    still_in_doubt = connection.execute("""
        select 1 from doubts
        join raw_acceptances as accepted
            on doubts.key = accepted.key
            and doubts.scraped_value is not distinct from accepted.scraped_value
        where can_be_accepted and not exists (from all_verdicts where verdict = 'accepted')
    """).fetchone()
    if still_in_doubt:
        raise CatalogError(
            "Nothing was accepted: the scrape that gave those values is not in use here, as after "
            "a pull or a rollback. Scrape them again with `catalog run`, and then accept."
        )
