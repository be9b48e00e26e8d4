"""`catalog export-site`: the calculator and the newest releases, as files for a static host."""

from pathlib import Path
from typing import Annotated

import typer

from catalog.cli.commands.run import INCOMPLETE
from catalog.cli.render.messages import say_notes, with_flags
from catalog.cli.render.output import note

GITHUB_PAGES_LIMIT_MB = 1000


def export_site(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder to write the site to.")],
    replaces: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help="The live site that this one will replace. "
            "The export is refused if it would lose that site's history.",
        ),
    ] = None,
    restart_history: Annotated[
        bool,
        typer.Option(
            "--restart-history", help="Replace the live site even though its history is then lost."
        ),
    ] = False,
    max_mb: Annotated[
        float,
        typer.Option(
            min=0, metavar="MB", help="The host's size limit. The default is GitHub Pages'."
        ),
    ] = GITHUB_PAGES_LIMIT_MB,
) -> None:
    """Write the calculator and releases for a web host.

    The site has the current release, and earlier ones without their history while there is room.
    Exit status 3: it was written, but the current release is near the size limit or had to be cut
    down.

    Example: catalog export-site public
    """
    from catalog.pipeline import mirror
    from catalog.web.export import MEGABYTE

    site, notes = mirror.export_site(folder, max_mb, replaces, restart_history=restart_history)
    say_notes(notes)
    print(
        f"Wrote the calculator and {', '.join(site.versions)} to {folder}: "
        f"{site.bytes / MEGABYTE:,.1f} MB of the {max_mb:,g} MB allowed."
    )
    if site.warning:
        note(f"Warning: {with_flags(site.warning)}")
        raise typer.Exit(INCOMPLETE)
