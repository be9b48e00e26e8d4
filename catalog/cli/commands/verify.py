"""`catalog verify`: a cluster's real nodes against the catalogue."""

from typing import Annotated

import typer

from catalog.cli.commands.own import MachinesOption, ProfilesOption
from catalog.cli.render.output import Format, FormatOption, ReleaseOption


def verify(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="The output of `kubectl get nodes -o json` or `-o yaml`, or of "
            "`kubectl describe nodes`. Give - for standard input.",
        ),
    ],
    configz: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[NODE=]FILE", help="A kubelet's /configz, to compare its settings too."
        ),
    ] = None,
    profile: Annotated[
        str | None,
        typer.Option(
            help="Compare with this profile. Default: the one that each node's labels suggest."
        ),
    ] = None,
    save: Annotated[
        bool,
        typer.Option(
            "--save",
            help="Save these nodes' real memory, and use it instead of the estimate from now on.",
        ),
    ] = False,
    machines: MachinesOption = None,
    profiles: ProfilesOption = None,
    release: ReleaseOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Compare a cluster's real nodes with the catalogue.

    Example: kubectl get nodes -o json | catalog verify -
    """
    from catalog.api.verify import verify
    from catalog.cli.render.verify import render

    nodes = verify(
        file,
        configz=configz,
        profile=profile,
        save=save,
        machines=machines,
        profiles=profiles,
        release=release,
    )
    render(nodes, form)
