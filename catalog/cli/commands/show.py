"""`catalog show`: one node's hardware, reservations and prices."""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from catalog.cli.commands import node_options as options
from catalog.cli.commands.own import MachinesOption, ProfilesOption
from catalog.cli.render.output import (
    WIDTH,
    Format,
    FormatOption,
    ReleaseOption,
    print_json,
    print_records,
    printable,
)
from catalog.cli.render.show_hardware import hardware
from catalog.common.errors import InputError

if TYPE_CHECKING:
    from catalog.nodes.breakdown import Breakdown
    from catalog.nodes.lookup import Row
    from catalog.nodes.question import Answer

BAR = 60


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
        typer.Option(help="A region to price it in, or all. Default: a few regions."),
    ] = None,
    pricing: options.PricingOption = None,
    machines: MachinesOption = None,
    profiles: ProfilesOption = None,
    release: ReleaseOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Show what a type leaves for pods, and its price.

    Example: catalog show m5.large --profile eks-bottlerocket --max-pods 110
    """
    from catalog.cli.render.show_prices import NodePrices
    from catalog.nodes.pricing import ON_DEMAND, checked
    from catalog.nodes.question import NodeQuestion, answer

    if pricing is not None and not instance_type:
        raise InputError("--pricing needs an instance type, such as m5.large.")
    settings = options.overrides(max_pods, kube_reserved, system_reserved, eviction_hard)
    connection = options.connect(instance_type, release, machines, profiles)
    found = answer(
        connection,
        NodeQuestion(
            instance_type, profile, capacity_cpu, capacity_memory, hugepages, disk, settings
        ),
    )
    prices = None
    if instance_type and (form is Format.table or pricing is not None):
        chosen = ON_DEMAND if pricing is None else checked(connection, pricing)
        prices = NodePrices(connection, found.node, region or [], chosen)
    if form is Format.json:
        print_json(found.node | ({"prices": prices.as_records()} if prices else {}))
    elif form is Format.csv:
        priced = [found.node | row for row in prices.as_records()] if prices else []
        print_records(priced or [found.node], form)
    else:
        print(printable("\n".join([*_describe(found), *(prices.lines() if prices else [])])))


def _describe(found: "Answer") -> Iterator[str]:
    from catalog.nodes import breakdown

    machine, profile, node = found.machine, found.profile, found.node
    yield from _heading(found)
    yield from hardware(machine)
    yield from _memory(node, profile)
    cpu = breakdown.cpu(node, profile)
    yield from _steps(cpu)
    if (millicores := node.get("launcher_cpu_millicores")) is not None:
        yield _line("  Karpenter's estimate", cpu, millicores, "")
    yield from _steps(breakdown.disk(node, profile))
    yield from _pods(node, profile)
    yield "\nSource: " + "\n        ".join(profile["source"].split(" "))


def _heading(found: "Answer") -> Iterator[str]:
    machine, profile, node = found.machine, found.profile, found.node
    facts = [f"{node['vcpus']} vCPUs", f"{node['memory_mib'] / 1024:.6g} GiB"]
    facts += filter(None, [machine.get("architecture")])
    if machine.get("gpus"):
        facts.append(f"{machine['gpus']:g} × {machine['gpu_model'] or 'GPU'}")
    facts += [flag for flag in ("burstable", "deprecated") if machine.get(f"is_{flag}")]
    name = f"{node['instance_type']} ({node['cloud']})" if node["cloud"] else "Your machine"
    yield f"{name}: {', '.join(facts)}"
    yield f"{profile['profile']}: {profile['description']}"
    if not profile["is_confirmed"]:
        yield "UNCONFIRMED: the vendor does not publish this profile's reservations."
    if node["unsupported_reason"]:
        yield f"UNSUPPORTED: {node['unsupported_reason']}"


def _memory(node: "Row", profile: "Row") -> Iterator[str]:
    from catalog.nodes import breakdown

    if node["max_pods"] is None:
        yield "\nMemory for pods: unknown, because kubeReserved depends on the pod limit."
        return
    memory = breakdown.memory(node, profile)
    yield from _steps(memory)
    low, karpenters = node["allocatable_memory_low_kib"], node.get("launcher_memory_kib")
    if low != node["allocatable_memory_kib"]:
        advice = (
            "plan with this figure" if karpenters is None else "plan with the lower of these two"
        )
        yield _line("  at the low estimate", memory, low, advice)
    if karpenters is not None:
        assumed = profile["launcher_capacity_memory_kib"]["summary"]
        why = f"it starts a node only for pods that fit this, and takes capacity to be {assumed}"
        yield _line("  Karpenter's estimate", memory, karpenters, why)


def _pods(node: "Row", profile: "Row") -> Iterator[str]:
    if node["max_pods"] is None:
        yield f"\nPods: unknown ({node['max_pods_reason']})"
        yield "  If you know the limit, give it with --max-pods."
        return
    yield f"\nPods: {node['max_pods']} ({node['max_pods_reason']})"
    rule = profile["kube_reserved_memory_kib"]
    is_per_pod = rule and any(line["per_pod"] for line in rule["lines"])
    if is_per_pod and node["reservation_pods"] != node["max_pods"]:
        yield f"  kubeReserved is still sized for {node['reservation_pods']} pods."
    if volumes := node.get("max_volumes"):
        yield f"Volumes: {volumes} (the most that the CSI driver attaches)"


def _steps(breakdown: "Breakdown") -> Iterator[str]:
    yield f"\n{breakdown.title}"
    for step in breakdown.steps:
        yield _line(f"{step.sign} {step.name}", breakdown, step.amount, step.why)
    shares = breakdown.shares()
    bar, filled = "", 0.0
    for mark, share in zip("#=.", shares.values(), strict=True):
        filled += share
        bar += mark * (round(filled * BAR) - len(bar))
    legend = zip("#=.", shares.items(), strict=True)
    yield f"  [{bar}]"
    yield "   " + "   ".join(
        f"{mark} {name} {share:.1%}" for mark, (name, share) in legend if share
    )


def _line(name: str, breakdown: "Breakdown", amount: int, why: str) -> str:
    exact, rounded = (
        f"{amount}{breakdown.unit}",
        f"{amount / breakdown.scale:.2f} {breakdown.large_unit}",
    )
    start = f"{name:<22}{exact:>13}{rounded:>13}  "
    lines = textwrap.wrap(why, WIDTH - len(start), break_on_hyphens=False)
    return (start + ("\n" + " " * len(start)).join(lines)).rstrip()
