"""A release's summary and its changes, as tables for a terminal."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from catalog.cli.render.output import printable
from catalog.cli.render.text_table import figure, text_table

if TYPE_CHECKING:
    from catalog.releases.summary import Summary


def print_summary(summary: "Summary") -> None:
    rows = [
        {
            "cloud": row["cloud"],
            "instance\ntypes": figure(row["types"]),
            "regions": figure(row["regions"]),
            "on-demand\nprices": figure(row["on_demand"]),
            "spot\nprices": figure(row["spot"]),
            "missing\nprices": figure(row["unpriced"]),
            "stale\nprices": figure(row["stale"]),
            "oldest scrape, UTC": row["oldest_scrape"] and f"{row['oldest_scrape']:%Y-%m-%d %H:%M}",
        }
        for row in summary.clouds
    ]
    print(text_table(rows))
    for remark in summary.remarks():
        print(printable(remark))


def unpriced_table(summary: "Summary") -> str:
    return text_table(
        [
            {
                "cloud": row["cloud"],
                "missing\nprices": figure(row["prices"]),
                "why there is no on-demand price": row["reason"],
                "for example": row["example"],
            }
            for row in summary.unpriced
        ]
    )


def change_counts_table(counts: Iterable[Sequence[Any]]) -> str:
    return text_table(
        [{"change": kind, "cause": cause, "how many": figure(n)} for kind, cause, n in counts]
    )


def changes_table(changes: Iterable[Sequence[Any]]) -> str:
    headings = "change", "what changed", "before", "after", "cause"
    return text_table([dict(zip(headings, change, strict=True)) for change in changes])
