"""`catalog export-site`: the calculator and the newest releases, as files for a static host."""

from pathlib import Path
from typing import Annotated

import typer

from catalog.cli.commands.run import INCOMPLETE
from catalog.cli.render.messages import say_note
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
    from catalog.pipeline.archive.lock import hold
    from catalog.releases.pull.download import downloader_for
    from catalog.releases.reader import open_release
    from catalog.web import export

    live_site = downloader_for(replaces)[0] if replaces else None
    with hold(None):
        current = open_release()
        say_note(current.note)
        limit = max_mb * export.MEGABYTE
        site = export.write(current, folder, limit, live_site, restart_history=restart_history)
    print(
        f"Wrote the calculator and {', '.join(site.versions)} to {folder}: "
        f"{site.bytes / export.MEGABYTE:,.1f} MB of the {max_mb:,g} MB allowed."
    )
    if site.warning:
        note(f"Warning: {site.warning}")
        raise typer.Exit(INCOMPLETE)
