"""`catalog alternatives`: what to run instead."""

from typing import Annotated

import typer

from catalog.cli.render.output import Format, FormatOption, ReleaseOption


def alternatives(
    instance_type: Annotated[
        str | None, typer.Argument(metavar="[TYPE]", help="One instance type.")
    ] = None,
    files: Annotated[
        list[str] | None,
        typer.Option(
            "-f",
            "--file",
            metavar="FILE",
            help="A fleet: a CSV with the columns type and region, and perhaps count, os and name; "
            "or the JSON of `aws ec2 describe-instances`, `gcloud compute instances list` or "
            "`az vm list`. Give - for standard input. Repeatable.",
        ),
    ] = None,
    region: Annotated[
        str | None,
        typer.Option(
            help="The type's region, by default its cloud's. For a fleet, that of rows without one."
        ),
    ] = None,
    os: Annotated[
        str | None, typer.Option("--os", help="The type's system: linux (default) or windows.")
    ] = None,
    release: ReleaseOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Find cheaper machines that are at least as capable.

    It tries another type, architecture, region or cloud, and a commitment of one or three years.

    \b
    Example: catalog alternatives m5.xlarge --region eu-west-1
    Example: aws ec2 describe-instances | catalog alternatives -f -
    """
    from catalog.api.alternatives import alternatives
    from catalog.cli.render.alternatives import render

    render(alternatives(instance_type, files=files, region=region, os=os, release=release), form)
