"""The options that describe one node, which several commands share."""

from dataclasses import dataclass
from typing import Annotated

import typer

from catalog.cli.commands.own import MachinesOption, ProfilesOption
from catalog.cli.render.output import ReleaseOption

PROFILE_HELP = "The platform whose reservations and pod limit apply, such as eks-bottlerocket."

PricingOption = Annotated[
    str | None,
    typer.Option(
        "--pricing",
        metavar="PLAN",
        help="on-demand (default), spot, 1yr or 3yr (the cheapest commitment with nothing up "
        "front), or one plan, such as savings_plan_compute:3:all_upfront.",
    ),
]
MaxPodsOption = Annotated[
    int | None,
    typer.Option(
        "--max-pods",
        min=1,
        max=100_000,
        help="The kubelet's maxPods. On Bottlerocket, GKE and AKS reservations change to match.",
    ),
]
HugepagesOption = Annotated[
    str | None,
    typer.Option(
        "--hugepages", metavar="SIZE", help="Memory set aside as hugepages, such as 1Gi or 512x2Mi."
    ),
]


@dataclass(frozen=True)
class NodeOptions:
    instance_type: Annotated[
        str | None,
        typer.Argument(
            metavar="[TYPE]",
            help="An instance type in any letter case, with or without Azure's Standard_, "
            "or one of your --machines.",
        ),
    ] = None
    max_pods: MaxPodsOption = None
    disk: Annotated[
        str | None,
        typer.Option(
            "--disk", "--disk-size", metavar="QUANTITY", help="The node's boot disk, such as 100Gi."
        ),
    ] = None
    kube_reserved: Annotated[
        list[str] | None,
        typer.Option(
            "--kube-reserved",
            metavar="PAIRS",
            help="Override kubeReserved, such as cpu=100m,memory=5%,ephemeral-storage=1Gi. "
            "A key that you leave out keeps the profile's value.",
        ),
    ] = None
    system_reserved: Annotated[
        list[str] | None,
        typer.Option(
            "--system-reserved",
            metavar="PAIRS",
            help="Override systemReserved, such as memory=512Mi.",
        ),
    ] = None
    eviction_hard: Annotated[
        list[str] | None,
        typer.Option(
            "--eviction-hard",
            metavar="PAIRS",
            help="Override evictionHard, such as memory.available=500Mi. A signal that you leave "
            "out keeps the profile's value, though the kubelet's own flag would drop it.",
        ),
    ] = None
    capacity_cpu: Annotated[
        str | None,
        typer.Option(
            "--capacity-cpu", metavar="QUANTITY", help="The node's CPUs, as the kubelet sees them."
        ),
    ] = None
    capacity_memory: Annotated[
        str | None,
        typer.Option(
            "--capacity-memory",
            metavar="QUANTITY",
            help="The node's memory, as the kernel counts it (MemTotal), such as 16Gi.",
        ),
    ] = None
    machines: MachinesOption = None
    profiles: ProfilesOption = None
    release: ReleaseOption = None
