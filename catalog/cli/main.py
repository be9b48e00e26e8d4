"""The `catalog` command."""

import io
import os
import sys
from typing import Annotated

import typer

from catalog.cli import failures
from catalog.cli.commands import (
    alternatives,
    build,
    export_site,
    fit,
    kubelet_config,
    operate,
    plan,
    pull,
    run,
    show,
    site,
    sql,
    verify,
)
from catalog.cli.render.messages import say_error
from catalog.cli.render.output import note
from catalog.common.errors import CatalogError

app = typer.Typer(
    help="What each AWS, GCP and Azure instance type really gives Kubernetes pods, and its price.",
    epilog="Example: catalog run --sample && catalog show m5.large",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

for command in (
    run.run,
    build.build,
    build.give_up,
    run.schedule,
    operate.status,
    operate.diff,
    operate.rollback,
    operate.prune,
    pull.pull,
    sql.sql,
    show.show,
    fit.fit,
    plan.plan,
    alternatives.alternatives,
    verify.verify,
    kubelet_config.kubelet_config,
    site.site,
    export_site.export_site,
):
    app.command(command.__name__.replace("_", "-"))(failures.explained()(command))


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"instance-catalog {version('instance-catalog')}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Typer would build every command's options, though it runs only one.
    named = [each for each in app.registered_commands if [each.name] == sys.argv[1:2]]
    app.registered_commands = named or app.registered_commands
    try:
        app(prog_name="catalog")
    except CatalogError as error:
        say_error(error)
        sys.exit(error.exit_status)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        note(f"Error: {error}")
        sys.exit(1)
