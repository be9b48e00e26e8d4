"""Whether one release's history contains another's, judged by the rows.

This decides where the lineage does not: for older releases, which record none, and for a release
that was built again elsewhere.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from catalog.common import database
from catalog.releases.open import Release

_SAME = (
    *("cloud", "instance_type", "region", "os", "plan", "term_years", "payment", "fee"),
    *("effective_usd_per_hour", "upfront_usd", "max_usd_per_hour"),
)
MEMORY_LIMIT = "1GB"


@dataclass(frozen=True)
class History:
    release: Release
    path: Callable[[str], Path]
    """Where one of the release's files can be read."""
    damaged: Collection[str] = ()

    def files(self, besides: Collection[str] = ()) -> list[Path]:
        """`besides` has the checksums of files to leave out."""
        return [
            self.path(name)
            for name in self.release.history_files
            if name not in self.damaged and self.release.files[name]["hash"] not in besides
        ]


def contains(new: History, old: History) -> bool:
    """It must give each of the old one's prices at the moment when that began, and end no earlier.

    A publisher's clock may have been wrong, so the releases' times decide only if the new history
    has no later change.
    """
    from catalog.releases.history import rows

    same = " and ".join(f"earlier.{n} is not distinct from later.{n}" for n in _SAME)
    shared = {entry["hash"] for entry in new.release.files.values()}
    last_change = "select max(greatest(valid_from, valid_to)) from"
    with (
        TemporaryDirectory() as spill,
        database.connect(memory_limit=MEMORY_LIMIT, temp_directory=spill) as connection,
    ):
        rows.create_view(connection, "earlier", old.files(besides=shared))
        rows.create_view(connection, "later", new.files())
        [(lacks_a_price, goes_further)] = connection.execute(f"""
            select
                exists (
                    from earlier anti join later on {same}
                    and later.valid_from <= earlier.valid_from
                    and coalesce(later.valid_to, 'infinity') > earlier.valid_from
                ),
                ({last_change} later) > ({last_change} earlier)""").fetchall()
    return not lacks_a_price and bool(goes_further or new.release.created >= old.release.created)
