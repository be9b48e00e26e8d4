"""`catalog build` and `give-up`: build, check and publish from the archive as it stands."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from catalog.cli.commands.run import finish
from catalog.common.errors import InputError

if TYPE_CHECKING:
    from catalog.pipeline.archive.archive import Archive
    from catalog.pipeline.modeling.builder import Rulings
    from catalog.releases.reader import Release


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
    from catalog.pipeline.modeling.builder import Rulings
    from catalog.pipeline.rulings import accepted

    if reason and not accept:
        raise InputError("--reason needs --accept.")
    why = reason or Rulings.reason

    def rule(archive: "Archive", previous: "Release | None") -> Rulings:
        if not accept:
            return Rulings(restart_history=restart_history)
        values = accepted(accept, archive, previous, why)
        return Rulings(values, why, restart_history=restart_history)

    _publish(rule)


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
    from catalog.pipeline.modeling.builder import Rulings
    from catalog.pipeline.rulings import given_up

    _publish(
        lambda archive, previous: Rulings(given_up=given_up(places, archive, previous, undo=undo))
    )


def _publish(rule: Callable[["Archive", "Release | None"], "Rulings"]) -> None:
    from catalog.common import locations, settings
    from catalog.pipeline.archive import lock
    from catalog.pipeline.archive.archive import Archive
    from catalog.pipeline.modeling import builder
    from catalog.pipeline.publishing.publish import publish
    from catalog.releases import summary
    from catalog.releases.pull import fetch_history
    from catalog.releases.store import ReleaseStore, is_sample

    settings.load()
    archive, releases = Archive(locations.archive()), ReleaseStore(locations.releases())
    with lock.hold(archive.store):
        fetch_history(releases)
        rulings = rule(archive, builder.previous_release(releases))
        with summary.failure_recorded(), builder.workspace() as folder:
            sample = is_sample(releases.current() or "") and not archive.run_ids()
            draft = builder.build(archive, releases, folder, rulings, sample=sample)
            published = publish(draft, releases, archive)
        finish(published)
