"""`catalog show`: one node's hardware, reservations and prices."""

from typing import Annotated

import typer

from catalog.cli.commands.node_options import (
    PROFILE_HELP,
    HugepagesOption,
    NodeOptions,
    PricingOption,
)
from catalog.cli.commands.shared import with_shared_options
from catalog.cli.render.output import Format, FormatOption


@with_shared_options
def show(
    options: NodeOptions,
    profile: Annotated[
        str | None,
        typer.Option(
            help=f"{PROFILE_HELP} Default: the cloud's managed Kubernetes, or else kubeadm."
        ),
    ] = None,
    hugepages: HugepagesOption = None,
    region: Annotated[
        list[str] | None,
        typer.Option(
            help="A region to price it in, or all. Default: its cloud's usual one and the four "
            "cheapest others."
        ),
    ] = None,
    pricing: PricingOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Show what a type leaves for pods, and its price.

    In place of a type, --capacity-cpu and --capacity-memory describe any machine.

    Example: catalog show m5.large --profile eks-bottlerocket --max-pods 110
    """
    from catalog.api.show import show
    from catalog.cli.render.show import render

    if pricing is None and options.instance_type and form is Format.table:
        pricing = "on-demand"
    node = show(
        **vars(options), profile=profile, hugepages=hugepages, region=region, pricing=pricing
    )
    render(node, form)
