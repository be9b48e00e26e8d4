"""`catalog status`, `diff`, `rollback` and `prune`."""

from typing import Annotated

import typer

from catalog.cli.commands.run import INCOMPLETE
from catalog.cli.render import status_text
from catalog.cli.render.output import Format, FormatOption, ReleaseOption
from catalog.common.wording import counted

MOST_CHANGES_SHOWN = 40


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
    from catalog.api.status import status

    found = status(max_age, release)
    status_text.render_status(found, form)
    if found.too_old:
        raise found.too_old
    if found.summary.is_incomplete:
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
    from catalog.api.diff import diff

    limit = MOST_CHANGES_SHOWN if form is Format.table else None
    status_text.render_changes(diff(old, new, limit=limit), form)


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
    amounts = f"{counted(len(releases), 'release')} and {counted(scrapes, 'scrape')}"
    print(f"{verb} {amounts}.", *releases, sep="\n")
