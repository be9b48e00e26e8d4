"""The options that add a user's own machines and profiles to a command."""

from pathlib import Path
from typing import Annotated

import typer

MachinesOption = Annotated[
    Path | None,
    typer.Option(
        "--machines",
        envvar="CATALOG_MACHINES",
        metavar="FILE",
        help="A CSV or YAML file of your own machines and their prices.",
    ),
]
ProfilesOption = Annotated[
    Path | None,
    typer.Option(
        "--profiles",
        envvar="CATALOG_PROFILES",
        metavar="FILE",
        help="A CSV or YAML file of your own profiles (kubelet reservations and pod limits).",
    ),
]
