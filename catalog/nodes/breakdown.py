"""The steps from a node's advertised size down to allocatable. They sum exactly."""

from dataclasses import dataclass
from typing import NamedTuple

from catalog.nodes.lookup import Row


class Step(NamedTuple):
    sign: str
    name: str
    amount: int
    why: str = ""


@dataclass(frozen=True)
class Breakdown:
    title: str
    unit: str
    large_unit: str
    scale: int
    advertised: int
    unseen: tuple[str, str]
    """What takes the part that the kubelet never sees, and how that was worked out."""
    capacity: int
    taken: list[tuple[str, int, str]]
    allocatable: int

    @property
    def steps(self) -> list[Step]:
        steps = []
        if gap := self.advertised - self.capacity:
            steps.append(Step(" ", "advertised", self.advertised))
            steps.append(Step("-" if gap > 0 else "+", self.unseen[0], abs(gap), self.unseen[1]))
        steps.append(Step("=" if gap else " ", "capacity", self.capacity))
        steps += [Step("-", *term) for term in self.taken if term[1]]
        if short := self.allocatable - self.capacity + sum(term[1] for term in self.taken):
            steps.append(Step("+", "shortfall", short, "more is reserved than there is"))
        return [*steps, Step("=", "allocatable", self.allocatable)]

    def shares(self) -> dict[str, float]:
        whole = max(self.advertised, self.capacity, 1)
        return {
            "pods": self.allocatable / whole,
            "reserved": (self.capacity - self.allocatable) / whole,
            self.unseen[0]: (whole - self.capacity) / whole,
        }


def _reservations(node: Row, profile: Row, suffix: str) -> list[tuple[str, int, str]]:
    terms = []
    for name, column in (
        ("kubeReserved", f"kube_reserved_{suffix}"),
        ("systemReserved", f"system_reserved_{suffix}"),
        ("evictionHard", f"eviction_{suffix}"),
    ):
        if not node.get(column):
            continue
        if rule := profile[column]:
            why = rule["summary"]
            if any(line["per_pod"] for line in rule["lines"]):
                why += f"; {node['reservation_pods']} pods"
        else:
            why = f"{profile[column.rpartition('_')[0] + '_percent']:g}% of capacity"
        terms.append((name, node[column], why))
    return terms


def memory(node: Row, profile: Row) -> Breakdown:
    source = node["capacity_source"]
    known = {
        "given": "from the capacity that you gave",
        "measured": "measured by catalog verify",
        "any": "estimated from what Linux usually takes",
    }
    return Breakdown(
        "Memory",
        "Ki",
        "GiB",
        2**20,
        node["memory_mib"] * 1024 if node["cloud"] else node["capacity_memory_kib"],
        ("kernel and host", known.get(source, f"estimated from measurements of {source}")),
        node["capacity_memory_kib"],
        [*_reservations(node, profile, "memory_kib"), ("hugepages", node["hugepages_kib"], "")],
        node["allocatable_memory_kib"],
    )


def cpu(node: Row, profile: Row) -> Breakdown:
    return Breakdown(
        "CPU",
        "m",
        "CPU",
        1000,
        node["vcpus"] * 1000 if node["cloud"] else node["capacity_cpu_millicores"],
        ("not visible", "from the capacity that you gave"),
        node["capacity_cpu_millicores"],
        _reservations(node, profile, "cpu_millicores"),
        node["allocatable_cpu_millicores"],
    )


def disk(node: Row, profile: Row) -> Breakdown:
    return Breakdown(
        f"Ephemeral storage in bytes, on a disk of {node['disk_gib']} GiB",
        "",
        "GiB",
        2**30,
        node["disk_gib"] * 2**30,
        ("filesystem", (profile["filesystem_bytes"] or {}).get("summary", "")),
        node["capacity_ephemeral_bytes"],
        _reservations(node, profile, "ephemeral_bytes"),
        node["allocatable_ephemeral_bytes"],
    )


@dataclass(frozen=True)
class Rules:
    """What a reader should know of the profile behind the steps."""

    description: str
    sources: tuple[str, ...]
    is_confirmed: bool
    reserves_for_each_pod: bool
    launcher_capacity: str | None
    """The memory that Karpenter takes a node to have, in words."""


def rules(profile: Row) -> Rules:
    memory = profile["kube_reserved_memory_kib"]
    return Rules(
        profile["description"],
        tuple(profile["source"].split(" ")),
        profile["is_confirmed"],
        bool(memory) and any(line["per_pod"] for line in memory["lines"]),
        (profile["launcher_capacity_memory_kib"] or {}).get("summary"),
    )
