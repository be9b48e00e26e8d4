"""What `catalog show` prints."""

import textwrap
from collections.abc import Iterator

from catalog.api.show import Node
from catalog.cli.render import show_prices
from catalog.cli.render.messages import say_notes
from catalog.cli.render.output import WIDTH, Format, print_json, print_records, printable
from catalog.cli.render.show_hardware import hardware
from catalog.nodes.breakdown import Breakdown

BAR = 60


def render(node: Node, form: Format) -> None:
    say_notes(node.notes)
    record = node.to_record()
    if form is Format.json:
        print_json(record)
    elif form is Format.csv:
        prices = record.pop("prices", None) or [{}]
        print_records([record | price for price in prices], form)
    else:
        print(printable("\n".join(_describe(node))))


def _describe(node: Node) -> Iterator[str]:
    yield from _heading(node)
    yield from hardware(node.hardware)
    yield from _memory(node)
    yield from _steps(node.cpu_steps)
    if node.launcher_cpu_millicores is not None:
        yield _line("  Karpenter's estimate", node.cpu_steps, node.launcher_cpu_millicores, "")
    yield from _steps(node.disk_steps)
    yield from _pods(node)
    yield "\nSource: " + "\n        ".join(node.rules.sources)
    if node.price_list:
        yield from show_prices.lines(node.price_list, node.profile)


def _heading(node: Node) -> Iterator[str]:
    machine = node.hardware
    facts = [f"{node.vcpus} vCPUs", f"{node.memory_mib / 1024:.6g} GiB"]
    facts += filter(None, [machine.get("architecture")])
    if machine.get("gpus"):
        facts.append(f"{machine['gpus']:g} × {machine['gpu_model'] or 'GPU'}")
    facts += [flag for flag in ("burstable", "deprecated") if machine.get(f"is_{flag}")]
    name = f"{node.instance_type} ({node.cloud})" if node.cloud else "Your machine"
    yield f"{name}: {', '.join(facts)}"
    yield f"{node.profile}: {node.rules.description}"
    if not node.rules.is_confirmed:
        yield "UNCONFIRMED: the vendor does not publish this profile's reservations."
    if node.unsupported_reason:
        yield f"UNSUPPORTED: {node.unsupported_reason}"


def _memory(node: Node) -> Iterator[str]:
    if not (memory := node.memory_steps):
        yield "\nMemory for pods: unknown, because kubeReserved depends on the pod limit."
        return
    yield from _steps(memory)
    low, karpenters = node.allocatable_memory_low_kib, node.launcher_memory_kib
    if low is not None and low != node.allocatable_memory_kib:
        advice = (
            "plan with this figure" if karpenters is None else "plan with the lower of these two"
        )
        yield _line("  at the low estimate", memory, low, advice)
    if karpenters is not None:
        assumed = node.rules.launcher_capacity
        why = f"it starts a node only for pods that fit this, and takes capacity to be {assumed}"
        yield _line("  Karpenter's estimate", memory, karpenters, why)


def _pods(node: Node) -> Iterator[str]:
    if node.max_pods is None:
        yield f"\nPods: unknown ({node.max_pods_reason})"
        yield "  If you know the limit, give it with --max-pods."
        return
    yield f"\nPods: {node.max_pods} ({node.max_pods_reason})"
    if node.rules.reserves_for_each_pod and node.reservation_pods != node.max_pods:
        yield f"  kubeReserved is still sized for {node.reservation_pods} pods."
    if node.max_volumes:
        yield f"Volumes: {node.max_volumes} (the most that the CSI driver attaches)"


def _steps(breakdown: Breakdown) -> Iterator[str]:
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


def _line(name: str, breakdown: Breakdown, amount: int, why: str) -> str:
    exact, rounded = (
        f"{amount}{breakdown.unit}",
        f"{amount / breakdown.scale:.2f} {breakdown.large_unit}",
    )
    start = f"{name:<22}{exact:>13}{rounded:>13}  "
    lines = textwrap.wrap(why, WIDTH - len(start), break_on_hyphens=False)
    return (start + ("\n" + " " * len(start)).join(lines)).rstrip()
