"""`catalog run`: the nightly flow."""

import logging
import os
from typing import TYPE_CHECKING, Annotated

import typer

from catalog.cli.render.messages import with_flags
from catalog.cli.render.output import note
from catalog.cli.render.status_text import print_summary

if TYPE_CHECKING:
    from catalog.releases.summary import Summary

INCOMPLETE = 3
FIRST_QUERY = (
    "select cloud, instance_type, region, on_demand_usd_per_hour from prices "
    "join instance_types using (cloud, instance_type) where vcpus = 4 order by 4 limit 5"
)

Clouds = Annotated[
    list[str] | None,
    typer.Option("--cloud", metavar="CLOUD", help="Scrape only aws, gcp or azure. Repeatable."),
]
Regions = Annotated[
    list[str] | None,
    typer.Option("--region", metavar="REGION", help="Scrape only this region. Repeatable."),
]
Offer = Annotated[
    str | None,
    typer.Option("--azure-offer", metavar="ID", help="Also fetch this Azure offer's RateCard."),
]
Sample = Annotated[
    bool, typer.Option("--sample", help="Use the packaged sample: no account, no network.")
]
Public = Annotated[
    bool,
    typer.Option("--public", help="Use no credentials: read every cloud from public sources."),
]


def _set_up_reporting() -> None:
    """Call this before Prefect is imported. A variable that the user has set stands."""
    os.environ.setdefault("DO_NOT_TRACK", "1")
    os.environ.setdefault("PREFECT_SERVER_ANALYTICS_ENABLED", "false")
    os.environ.setdefault("PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY", "false")
    log = logging.getLogger("catalog")
    log.setLevel(logging.INFO)
    log.handlers, log.propagate = [_Notes()], False


class _Notes(logging.Handler):
    """Looks standard error up for each line, since a progress bar takes it over."""

    def emit(self, record: logging.LogRecord) -> None:
        note(with_flags(record.getMessage()))


def run(
    sample: Sample = False,
    public: Public = False,
    clouds: Clouds = None,
    regions: Regions = None,
    offer: Offer = None,
) -> None:
    """Scrape, build, check and publish a release.

    A cloud for which no credentials are found is read from public sources.
    Clouds and regions that a run leaves out keep their last scrape. Exit status 3 means that the
    release was published, with parts stale, missing or in doubt.

    Example: catalog run --public --region us-east-1
    """
    from catalog.common import locations
    from catalog.pipeline.archive import lock
    from catalog.pipeline.request import flow_parameters

    parameters = flow_parameters(sample, public, clouds, regions, offer)
    _set_up_reporting()
    # Prefect would repeat our log on the terminal, among its own lines and tracebacks.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    with lock.hold(None if sample else locations.archive()):
        from catalog.flows import launch

        summary = launch.run(parameters)
    finish(summary)


def schedule(
    cron: Annotated[str, typer.Option(help="When to run, in five cron fields.")] = "17 3 * * *",
    timezone: Annotated[str, typer.Option(help="The cron's IANA time zone.")] = "UTC",
    sample: Sample = False,
    public: Public = False,
    clouds: Clouds = None,
    regions: Regions = None,
    offer: Offer = None,
) -> None:
    """Serve the nightly run on a Prefect server.

    PREFECT_API_URL names the server.

    Example: catalog schedule --cron "17 3 * * *"
    """
    from catalog.pipeline.request import flow_parameters

    parameters = flow_parameters(sample, public, clouds, regions, offer)
    _set_up_reporting()
    from catalog.flows.schedule import serve

    serve(cron, timezone, parameters)


def finish(summary: "Summary") -> None:
    """A run's last lines, and its exit status."""
    kind = "SAMPLE release" if summary.is_sample else "release"
    if summary.is_new:
        print(f"Published {kind} {summary.version} in {summary.place}\n")
    else:
        print(f"Nothing new: {kind} {summary.version} in {summary.place} is this same build.\n")
    print_summary(summary)
    option = " --release sample" if summary.is_sample else ""
    print()
    if summary.unpriced:
        print(f"Why some are unpriced: catalog status{option}")
    print(f'Try: catalog sql{option} "{FIRST_QUERY}"')
    if summary.is_incomplete:
        note("Parts of this release are stale, missing or in doubt.")
        raise typer.Exit(INCOMPLETE)
