"""The options that describe one node, which several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from catalog.cli.render.messages import say_note
from catalog.cli.render.output import note

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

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
TypeArgument = Annotated[
    str | None,
    typer.Argument(metavar="[TYPE]", help="An instance type, or one of your --machines."),
]
MaxPodsOption = Annotated[
    int | None, typer.Option("--max-pods", min=1, max=100_000, help="The kubelet's maxPods.")
]
CapacityCpuOption = Annotated[
    str | None,
    typer.Option(
        "--capacity-cpu", metavar="QUANTITY", help="The node's CPUs, as the kubelet sees them."
    ),
]
CapacityMemoryOption = Annotated[
    str | None,
    typer.Option(
        "--capacity-memory",
        metavar="QUANTITY",
        help="The node's memory, as the kernel counts it (MemTotal), such as 16Gi.",
    ),
]
HugepagesOption = Annotated[
    str | None,
    typer.Option(
        "--hugepages", metavar="SIZE", help="Memory set aside as hugepages, such as 1Gi or 512x2Mi."
    ),
]
DiskOption = Annotated[
    str | None,
    typer.Option(
        "--disk", "--disk-size", metavar="QUANTITY", help="The node's boot disk, such as 100Gi."
    ),
]
KubeReservedOption = Annotated[
    list[str] | None,
    typer.Option(
        "--kube-reserved",
        metavar="PAIRS",
        help="Override kubeReserved, such as cpu=100m,memory=1Gi.",
    ),
]
SystemReservedOption = Annotated[
    list[str] | None,
    typer.Option(
        "--system-reserved", metavar="PAIRS", help="Override systemReserved, such as memory=512Mi."
    ),
]
EvictionHardOption = Annotated[
    list[str] | None,
    typer.Option(
        "--eviction-hard",
        metavar="PAIRS",
        help="Override evictionHard, such as memory.available=500Mi.",
    ),
]


def overrides(
    max_pods: int | None,
    kube_reserved: list[str] | None,
    system_reserved: list[str] | None,
    eviction_hard: list[str] | None,
) -> dict[str, Any]:
    """Converts those options to fields of a KubeletConfiguration."""
    from catalog.nodes.kubelet_settings import pairs

    found: dict[str, Any] = {} if max_pods is None else {"maxPods": max_pods}
    for field, option, values in (
        ("kubeReserved", "--kube-reserved", kube_reserved),
        ("systemReserved", "--system-reserved", system_reserved),
        ("evictionHard", "--eviction-hard", eviction_hard),
    ):
        if values:
            found[field] = pairs(",".join(values), option)
    return found


def connect(
    instance_type: str | None, release: str | None, machines: Path | None, profiles: Path | None
) -> "DuckDBPyConnection":
    """A question that names no type can be answered before there is any release."""
    from catalog.common import locations
    from catalog.nodes import own
    from catalog.releases.reader import open_release
    from catalog.releases.store import ReleaseStore

    if (
        instance_type is None
        and release is None
        and not ReleaseStore(locations.releases()).current()
    ):
        from catalog.nodes import installed_profiles

        note("There is no release yet, so the profiles that came with this installation are used.")
        connection = installed_profiles.connect()
    else:
        opened = open_release(release)
        say_note(opened.note)
        connection = opened.connect(sealed=True)
    own.attach(connection, machines, profiles)
    return connection
