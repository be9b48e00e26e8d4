"""A release's summary and its changes, as tables for a terminal."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from catalog.cli.render.messages import say_notes
from catalog.cli.render.output import Format, note, print_json, print_records, print_rows, printable
from catalog.cli.render.text_table import figure, text_table

if TYPE_CHECKING:
    from catalog.api.diff import Changes
    from catalog.api.status import Status
    from catalog.releases.summary import Summary


def render_status(status: "Status", form: Format) -> None:
    say_notes(status.notes)
    if form is Format.json:
        print_json(status.to_record())
    elif form is Format.csv:
        print_records(status.summary.clouds, form)
    else:
        print_summary(status.summary)
        if status.summary.unpriced:
            print(f"\n{unpriced_table(status.summary)}")


def render_changes(changes: "Changes", form: Format) -> None:
    say_notes(changes.notes)
    if form is not Format.table:
        print_rows(("kind", "key", "old", "new", "cause"), changes.rows, form)
    elif not changes.counts:
        since = changes.since
        print(f"Nothing differs from {since}." if since else "This is the first release.")
    else:
        print(f"{change_counts_table(changes.counts)}\n\n{changes_table(changes.rows)}")
        if len(changes.rows) < sum(count for *_, count in changes.counts):
            note("Only the first few changes of each kind are shown. --format csv lists them all.")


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
