"""The hardware that `catalog show` prints. What is unknown is left out."""

import textwrap
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from catalog.cli.render.output import WIDTH
from catalog.common.wording import counted

Machine = Mapping[str, Any]

MAKERS = {"amd": "AMD", "aws": "AWS", "nvidia": "NVIDIA"}
DISK_KINDS = {"nvme": "NVMe", "ssd": "SSD", "hdd": "HDD"}


def hardware(machine: Machine) -> Iterator[str]:
    """From a row of instance_types."""
    if not machine.get("shape_source"):  # A user's own machine.
        return
    topics = {
        "Series": _series(machine),
        "CPU": _cpu(machine),
        "CPU score": _cpu_score(machine),
        "Accelerators": _accelerators(machine),
        "Network": _network(machine),
        "Addresses": _addresses(machine),
        "Local disk": _local_disk(machine),
        "Network disks": _network_disks(machine),
        "Lifecycle": _lifecycle(machine),
        "Unknown": filter(None, [machine.get("unknown_reason")]),
    }
    yield "\nHardware"
    for topic, facts in topics.items():
        yield from textwrap.wrap(
            ", ".join(facts), WIDTH, initial_indent=f"  {topic:<15}", subsequent_indent=" " * 17
        )


def _product(maker: str | None, model: str | None) -> str:
    return " ".join(filter(None, [maker and MAKERS.get(maker, maker.title()), model]))


def _peak(peak: float, baseline: float | None, unit: str) -> str:
    sustained = f" ({baseline:,.10g} sustained)" if baseline and baseline < peak else ""
    return f"up to {peak:,.10g} {unit}{sustained}"


def _series(machine: Machine) -> Iterator[str]:
    yield machine["family"]
    if generation := machine["generation"]:
        yield f"generation {generation}"
    if category := machine["category"]:
        yield f"category {category}"
    if machine["is_bare_metal"]:
        yield "bare metal"
    if machine["is_confidential"]:
        yield "supports confidential computing"


def _cpu(machine: Machine) -> Iterator[str]:
    if cores := machine["cores"]:
        yield counted(cores, "core")
    models = (machine["cpu_model"] or "").replace(", ", " or ")
    if product := _product(machine["cpu_manufacturer"], models):
        yield product


def _cpu_score(machine: Machine) -> Iterator[str]:
    if score := machine["cpu_score"]:
        yield f"{score:.2f} a vCPU ({machine['cpu_score_source']}; an m6i's is 1.00)"
        work = f"{score * machine['vcpus']:,.2f} units of CPU work"
        yield work + (" while it bursts" if machine["is_burstable"] else "")


def _accelerators(machine: Machine) -> Iterator[str]:
    if not (kind := machine["accelerator_kind"]):
        return
    count, gib = machine["accelerators"], machine["accelerator_memory_gib"]
    product = _product(machine["accelerator_manufacturer"], machine["accelerator_model"])
    yield (f"{count:.3g} × " if count else "") + f"{product} ({kind})".strip()
    if gib and count and count < 1:
        yield f"{count * gib:.3g} of the card's {gib:g} GiB"
    elif gib:
        yield f"{gib:g} GiB each"
    if cores := machine["neuron_cores"]:
        yield counted(cores, "NeuronCore")


def _network(machine: Machine) -> Iterator[str]:
    if peak := machine["network_gbps"]:
        yield _peak(peak, machine["network_baseline_gbps"], "Gbit/s")
    for column, noun in (
        ("max_enis", "interface"),
        ("branch_enis", "branch interface"),
        ("efa_interfaces", "EFA"),
    ):
        if count := machine.get(column):
            yield counted(count, noun)


def _addresses(machine: Machine) -> Iterator[str]:
    if ipv4 := machine["ipv4_per_eni"]:
        ipv6 = machine["ipv6_per_eni"]
        yield f"{ipv4} IPv4{'' if ipv6 is None else f' and {ipv6} IPv6'} on each interface"


def _local_disk(machine: Machine) -> Iterator[str]:
    if (gib := machine["local_disk_gib"]) == 0:
        yield "none"
    elif gib:
        yield f"{gib:,.0f} GiB"
        if disks := machine["local_disks"]:
            yield counted(disks, "disk")
        if kind := machine["local_disk_kind"]:
            yield DISK_KINDS.get(kind) or kind


def _network_disks(machine: Machine) -> Iterator[str]:
    if most := machine["max_attached_disks"]:
        shared = " (shared with interfaces)" if machine["is_disk_limit_shared"] else ""
        yield f"{counted(most, 'attachment')}{shared}"
    if iops := machine["disk_iops"]:
        yield _peak(iops, machine["disk_baseline_iops"], "IOPS")
    if throughput := machine["disk_mib_per_second"]:
        yield _peak(throughput, machine["disk_baseline_mib_per_second"], "MiB/s")


def _lifecycle(machine: Machine) -> Iterator[str]:
    if day := machine["retires_on"]:
        yield f"RETIRED on {day}" if day <= datetime.now(UTC).date() else f"retires on {day}"
