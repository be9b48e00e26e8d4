"""`catalog build` and `give-up`: build, check and publish from the archive as it stands."""

from typing import Annotated

import typer

from catalog.cli.commands.run import finish


def build(
    accept: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SCOPE",
            help="Publish scraped values that were held back as doubtful. Give the scope from a "
            "line of `catalog status`, a type (aws/m5.large) or a source in a region "
            "(aws/prices/eu-west-1). A whole source, a cloud or all leaves out implausible values.",
        ),
    ] = None,
    reason: Annotated[
        str | None,
        typer.Option(help="With --accept, why the values are right. The release records it."),
    ] = None,
    restart_history: Annotated[
        bool,
        typer.Option(
            "--restart-history",
            help="Start a new price history, because the earlier releases are lost.",
        ),
    ] = False,
) -> None:
    """Build and publish a release from past scrapes, offline.

    Example: catalog build --accept aws/p5.48xlarge --reason "AWS cut its price"
    """
    from catalog.pipeline import offline

    finish(offline.build(accept or (), reason, restart_history=restart_history))


def give_up(
    places: Annotated[
        list[str], typer.Argument(metavar="PLACE...", help="A cloud, or cloud/region.")
    ],
    undo: Annotated[bool, typer.Option("--undo", help="Scrape and publish them again.")] = False,
) -> None:
    """Stop scraping and publishing a cloud or region.

    This publishes a release without their rows. Their price history is kept.

    Example: catalog give-up aws/me-south-1
    """
    from catalog.pipeline import offline

    finish(offline.give_up(places, undo=undo))
