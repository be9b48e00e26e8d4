"""Where a pod may run: on which nodes, beside which pods, and how evenly spread."""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

OS = "kubernetes.io/os"
ARCH = "kubernetes.io/arch"
INSTANCE_TYPE = "node.kubernetes.io/instance-type"
HOSTNAME = "kubernetes.io/hostname"
REGION = "topology.kubernetes.io/region"
ZONE = "topology.kubernetes.io/zone"
EVERY_ADDRESS = "0.0.0.0"


class Unknown(Enum):
    """The catalogue cannot say whether a node has a label, or with what value."""

    UNKNOWN = "unknown"


UNKNOWN = Unknown.UNKNOWN
LabelValue = str | Unknown | None
"""None where the node lacks the label."""
Labels = Mapping[str, LabelValue]

Zone = str | None
"""None where the zone does not matter, or the region has none."""
UNNAMED_ZONES = tuple(f"unnamed-{number}" for number in range(1, 7))
"""Placeholders for sizing a cluster where the zones are unknown. Users never see these names."""


def zone_name(zone: Zone) -> str | None:
    """The name to show a user. A placeholder has none."""
    return None if zone in UNNAMED_ZONES else zone


def zone_ordinal(zone: Zone) -> str:
    """What to call a placeholder instead: the user's 1st zone, 2nd zone and so on."""
    return ("1st", "2nd", "3rd", "4th", "5th", "6th")[UNNAMED_ZONES.index(zone)]


def is_number(text: str) -> bool:
    return len(text) < 20 and text.isascii() and text.removeprefix("-").isdigit()


class Requirement(NamedTuple):
    key: str
    operator: str
    values: tuple[str, ...] = ()

    def holds(self, value: str | None) -> bool:
        """`value` is the label's, or None if the label is absent."""
        match self.operator:
            case "In":
                return value in self.values
            case "NotIn":
                return value not in self.values
            case "Exists":
                return value is not None
            case "DoesNotExist":
                return value is None
        if value is None or not is_number(value):
            return False
        bound = int(self.values[0])
        return int(value) > bound if self.operator == "Gt" else int(value) < bound

    def example(self) -> str | None:
        """A value that meets this; None where leaving the label out does."""
        if self.holds(None):
            return None
        if self.operator in ("Gt", "Lt"):
            return str(int(self.values[0]) + (1 if self.operator == "Gt" else -1))
        return self.values[0] if self.values else ""

    def __str__(self) -> str:
        if self.operator == "In" and len(self.values) == 1:
            return f"{self.key}={self.values[0]}"
        return " ".join(filter(None, (self.key, self.operator, ",".join(self.values))))


Term = tuple[Requirement, ...]
"""A node matches a term if all its requirements hold."""

NodeSelector = tuple[Term, ...]
"""A node matches a selector if it matches any of its terms."""

ANY_NODE: NodeSelector = ((),)


class PodSelector(NamedTuple):
    """The pods that a rule is about. Without namespaces, those of any namespace."""

    namespaces: tuple[str, ...]
    term: Term

    def matches(self, namespace: str, labels: Mapping[str, str]) -> bool:
        return (not self.namespaces or namespace in self.namespaces) and all(
            requirement.holds(labels.get(requirement.key)) for requirement in self.term
        )


class Spread(NamedTuple):
    """A topology spread constraint with `DoNotSchedule`."""

    pods: PodSelector
    max_skew: int = 1
    min_domains: int = 1
    counts_unselected_nodes: bool = False
    counts_tainted_nodes: bool = True


class Preference(NamedTuple):
    """A soft rule about the pods in a node's host or zone. It only changes the node's score."""

    pods: PodSelector
    by_zone: bool
    amount: int
    """A spread's `maxSkew`, or an affinity's weight, which is negative for anti-affinity."""


class HostPort(NamedTuple):
    number: int
    protocol: str = "TCP"
    address: str = EVERY_ADDRESS

    def conflicts_with(self, other: "HostPort") -> bool:
        addresses = {self.address, other.address}
        return self[:2] == other[:2] and (len(addresses) == 1 or EVERY_ADDRESS in addresses)


class Storage(NamedTuple):
    """The class that a volume comes from, as far as the input shows it."""

    class_name: str | None = None
    """None for the cluster's default class."""
    provisioner: str | None = None
    """None if the class is not in the input."""
    parameters: tuple[tuple[str, str], ...] = ()
    """With their names in lower case, as the drivers read them."""
    is_attached: bool = True
    """It is a disk that attaches to a node, and no file share, bucket or local disk."""
    is_known: bool = True
    """False if not even its claim is in the input."""


class Taint(NamedTuple):
    """A taint with the effect NoSchedule."""

    key: str
    value: str

    def __str__(self) -> str:
        return f"{self.key}={self.value}:NoSchedule"


class Toleration(NamedTuple):
    """A toleration of NoSchedule taints. None stands for any key, or any value."""

    key: str | None
    value: str | None

    def covers(self, taint: Taint) -> bool:
        return self.key in (None, taint.key) and self.value in (None, taint.value)
