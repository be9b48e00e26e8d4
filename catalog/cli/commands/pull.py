"""`catalog pull`: download a published release."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from catalog.cli.render.messages import say_notes


def pull(
    url: Annotated[
        str | None,
        typer.Argument(
            help="Where the releases are: https://, s3://, gs://, az:// or a path. "
            "Default: the address of the last pull."
        ),
    ] = None,
    release: Annotated[
        str | None,
        typer.Option(
            "--release",
            metavar="VERSION",
            help="Fetch this release, not the latest, even if it lacks history that you have.",
        ),
    ] = None,
    no_history: Annotated[
        bool, typer.Option("--no-history", help="Leave out past prices: most of the download.")
    ] = False,
    missing_ok: Annotated[
        bool,
        typer.Option(
            "--missing-ok",
            help="Succeed if nothing is published there yet (a 404 on latest.json). "
            "Any other failure is still an error.",
        ),
    ] = False,
) -> None:
    """Download a release, verify it, and make it current.

    Only files that you lack are downloaded. A release is refused if its history does not contain
    yours, unless its publisher rolled yours back.

    Example: catalog pull https://example.org/releases
    """
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TransferSpeedColumn

    from catalog.pipeline import mirror

    console = Console(stderr=True)
    columns = ("Downloading", BarColumn(), DownloadColumn(), TransferSpeedColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with _stopping_as_on_ctrl_c(), bar:
        task = bar.add_task("", total=None)
        notes = mirror.pull(
            url,
            release,
            lambda more, total: bar.update(task, advance=more, total=total),
            history=not no_history,
            missing_ok=missing_ok,
        )
    say_notes(notes)


@contextmanager
def _stopping_as_on_ctrl_c() -> Iterator[None]:
    """Treats SIGTERM like Ctrl-C, so that it too removes the half-finished download."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)
