"""`catalog show`: one node's hardware, reservations and prices."""

from typing import Annotated

import typer

from catalog.cli.commands import node_options as options
from catalog.cli.commands.own import MachinesOption, ProfilesOption
from catalog.cli.render.output import Format, FormatOption, ReleaseOption


def show(
    instance_type: options.TypeArgument = None,
    profile: Annotated[
        str | None,
        typer.Option(
            help=f"{options.PROFILE_HELP} Default: the cloud's managed Kubernetes, or else kubeadm."
        ),
    ] = None,
    max_pods: options.MaxPodsOption = None,
    hugepages: options.HugepagesOption = None,
    disk: options.DiskOption = None,
    kube_reserved: options.KubeReservedOption = None,
    system_reserved: options.SystemReservedOption = None,
    eviction_hard: options.EvictionHardOption = None,
    capacity_cpu: options.CapacityCpuOption = None,
    capacity_memory: options.CapacityMemoryOption = None,
    region: Annotated[
        list[str] | None,
        typer.Option(
            help="A region to price it in, or all. Default: its cloud's usual one and the four "
            "cheapest others."
        ),
    ] = None,
    pricing: options.PricingOption = None,
    machines: MachinesOption = None,
    profiles: ProfilesOption = None,
    release: ReleaseOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Show what a type leaves for pods, and its price.

    In place of a type, --capacity-cpu and --capacity-memory describe any machine.

    Example: catalog show m5.large --profile eks-bottlerocket --max-pods 110
    """
    from catalog.api.show import show
    from catalog.cli.render.show import render

    if pricing is None and instance_type and form is Format.table:
        pricing = "on-demand"
    node = show(
        instance_type,
        profile=profile,
        max_pods=max_pods,
        hugepages=hugepages,
        disk=disk,
        kube_reserved=kube_reserved,
        system_reserved=system_reserved,
        eviction_hard=eviction_hard,
        capacity_cpu=capacity_cpu,
        capacity_memory=capacity_memory,
        region=region,
        pricing=pricing,
        machines=machines,
        profiles=profiles,
        release=release,
    )
    render(node, form)
