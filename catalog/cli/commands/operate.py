"""`catalog status`, `diff`, `rollback` and `prune`."""

import re
from dataclasses import asdict
from datetime import timedelta
from typing import Annotated

import typer

from catalog.cli.commands.run import INCOMPLETE
from catalog.cli.render.messages import say_note
from catalog.cli.render.output import (
    Format,
    FormatOption,
    ReleaseOption,
    note,
    print_json,
    print_records,
    print_rows,
)
from catalog.cli.render.status_text import (
    change_counts_table,
    changes_table,
    print_summary,
    unpriced_table,
)
from catalog.common.errors import CatalogError, InputError

UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "": "hours"}
MAX_AGE = "36h"
MOST_CHANGES_SHOWN = 40


def _duration(text: str) -> timedelta:
    if not (found := re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([smhd]?)", text.strip().lower())):
        raise InputError(f"--max-age {text!r} is not a duration. Write 90m, 36h or 2d.")
    return timedelta(**{UNITS[found[2]]: float(found[1])})


def status(
    max_age: Annotated[
        str | None,
        typer.Option(
            metavar="AGE",
            help="Fail if the release is older than this, such as 90m or 2d. "
            "Default: 36h, and no limit for the sample.",
        ),
    ] = None,
    release: ReleaseOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Show how old and how complete the current release is.

    It lists failed scrapes, values that were held back as doubtful, and missing prices.

    The exit status is 1 if there is no release or it is older than --max-age, and 3 if parts of
    it are stale, missing or in doubt.

    Example: catalog status --max-age 26h
    """
    from catalog.releases.reader import describe_age, open_release
    from catalog.releases.summary import summarise

    limit = _duration(max_age or MAX_AGE)
    opened = open_release(release)
    say_note(opened.note)
    opened.check()
    summary = summarise(opened)
    if form is Format.json:
        facts = asdict(summary) | {"age_seconds": int(opened.age.total_seconds())}
        print_json({name: value for name, value in facts.items() if name != "is_new"})
    elif form is Format.csv:
        print_records(summary.clouds, form)
    else:
        print_summary(summary)
        if summary.unpriced:
            print(f"\n{unpriced_table(summary)}")
    if opened.age > limit and (max_age or not opened.is_sample):
        age = describe_age(opened.age)
        raise CatalogError(
            f"Release {opened.version} is {age} old, past the limit of {max_age or MAX_AGE}."
        )
    if summary.is_incomplete:
        raise typer.Exit(INCOMPLETE)


def diff(
    old: Annotated[
        str | None, typer.Argument(help="The earlier release. Default: the one before NEW.")
    ] = None,
    new: Annotated[
        str | None, typer.Argument(help="The later release. Default: the current one.")
    ] = None,
    form: FormatOption = Format.table,
) -> None:
    """List what changed between two releases, and why.

    The cause is `provider` where the cloud changed it, `gap` where a scrape went missing or came
    back, and `rules` where our own code changed.

    Example: catalog diff --format csv
    """
    from catalog.releases.difference import between
    from catalog.releases.reader import open_release

    after = open_release(new)
    say_note(after.note)
    with between(open_release(old) if old else None, after) as connection:
        rows = connection.sql("select kind, key, old, new, cause from changes order by kind, key")
        if form is not Format.table:
            print_rows(rows.columns, rows.fetchall(), form)
            return
        counts = connection.sql("select kind, cause, count(*) as changes from changes group by all")
        if not (totals := sorted(counts.fetchall())):
            since = old or after.facts.get("previous")
            print(f"Nothing differs from {since}." if since else "This is the first release.")
            return
        print(f"{change_counts_table(totals)}\n")
        each = max(1, MOST_CHANGES_SHOWN // len({kind for kind, *_ in totals}))
        shown = connection.execute(
            "select kind, key, old, new, cause from changes "
            "qualify row_number() over (partition by kind order by key) <= ? order by kind, key",
            [each],
        ).fetchall()
        print(changes_table(shown))
        if len(shown) < sum(count for *_, count in totals):
            note("Only the first few changes of each kind are shown. --format csv lists them all.")


def rollback(
    version: Annotated[
        str | None, typer.Argument(help="Default: the release before the current one.")
    ] = None,
) -> None:
    """Make an earlier release current.

    Scrapes made after that release are left out of the next build. With a VERSION, it also
    repairs a damaged latest.json.

    Example: catalog rollback
    """
    from catalog.pipeline.publishing import maintenance

    print(f"Release {maintenance.rollback(version)} is current. The next run scrapes afresh.")


def prune(
    keep: Annotated[int, typer.Option(min=1, help="How many of the newest releases to keep.")] = 30,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only list what would be removed.")
    ] = False,
) -> None:
    """Remove old releases and scrapes.

    A scrape is kept for as long as the next build or a kept release needs it. No price history
    is lost, because every release holds all of it.

    Example: catalog prune --keep 14 --dry-run
    """
    from catalog.pipeline.publishing import maintenance

    releases, scrapes = maintenance.prune(keep, dry_run=dry_run)
    verb = "Would remove" if dry_run else "Removed"
    print(f"{verb} {len(releases)} releases and {scrapes} scrapes.", *releases, sep="\n")
