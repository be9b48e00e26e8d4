"""Tables for people to read: one figure in each column, under a heading in plain words.

A row maps headings to values. A heading may run over several lines, to keep its column narrow.
"""

import shutil
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from catalog.cli.render.output import GAP, WIDTH, Figure, aligned, cell

TextRow = Mapping[str, Any]


def figure(amount: float | None, places: int = 0) -> Figure | None:
    """With a fixed number of decimals, so that the points of a column line up."""
    return None if amount is None else Figure(f"{amount:,.{places}f}")


def money(usd: float | None) -> Figure | None:
    return figure(usd, 2)


def percent(share: float | None) -> Figure | None:
    return None if share is None else Figure(f"{share:.0%}")


def short_figure(amount: float | None) -> Figure | None:
    """With only the decimals that it needs, up to three."""
    return None if amount is None else Figure(f"{round(amount, 3):,.10g}")


def text_table(
    rows: Sequence[TextRow], without: Collection[str] = (), optional: Iterable[Sequence[str]] = ()
) -> str:
    """Leaves out the columns named in `without`, and those that are empty in every row.

    The groups of columns in `optional` are left out in turn, until the table fits the screen.
    """
    widths = {}
    for heading in rows[0]:
        longest = max(len(cell(row[heading])) for row in rows)
        if longest and heading not in without:
            widths[heading] = max(longest, *map(len, heading.split("\n")))
    screen = max(WIDTH, shutil.get_terminal_size(fallback=(120, 24)).columns)
    for group in optional:
        if sum(widths.values()) + len(GAP) * (len(widths) - 1) > screen:
            widths = {heading: width for heading, width in widths.items() if heading not in group}
    cells = [[row[heading] for heading in widths] for row in rows]
    return aligned([heading.split("\n") for heading in widths], cells)
