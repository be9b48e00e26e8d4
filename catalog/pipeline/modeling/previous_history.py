"""The part of the previous release's history that a night reads: `previous_rate_history`.

That is the open rows and the last weeks', so a night costs the same however long the history is.
"""

from datetime import timedelta

from duckdb import DuckDBPyConnection

from catalog.common.marts import marts
from catalog.pipeline.modeling.clock import LEAST_JUMP, Dating
from catalog.pipeline.modeling.inputs import MEMORY
from catalog.pipeline.publishing.history_files import Past
from catalog.releases.history import layout, rows
from catalog.releases.open import Release

# A move is remembered from its confirmation, and began some nights before that.
LOOK_BACK = MEMORY + timedelta(days=10)


def load(
    connection: DuckDBPyConnection, previous: Release | None, dating: Dating, *, salvage: bool
) -> Past:
    """With `salvage`, a damaged file is left out. Otherwise it stops the build."""
    if previous is None:
        rows.create_view(connection, "previous_rate_history", [])
        return Past(None, [])
    names = previous.history_files
    lost = previous.unfit_files(names) if salvage else []
    names = [name for name in names if name not in lost]
    previous.check(names)
    settled = [name for name in names if _is_settled(name, previous, dating)]
    oldest_read = layout.month_file(dating.now - LOOK_BACK)
    read = [name for name in names if name not in settled or name >= oldest_read]
    rows.create_view(connection, "previous_rate_history", list(map(previous.verified, read)))
    return Past(previous, settled, is_whole=not lost)


def _is_settled(name: str, previous: Release, dating: Dating) -> bool:
    """Whether the file is a month that can stay as it is.

    It cannot if its columns are not today's, since one glob must read all months, nor if its times
    are to be moved back.
    """
    return (
        layout.is_by_month(name)
        and name != layout.OPEN
        and previous.tables[layout.TABLE] == list(marts()[layout.TABLE].columns)
        and not (dating.was_ahead and name >= layout.month_file(dating.now - LEAST_JUMP))
    )
