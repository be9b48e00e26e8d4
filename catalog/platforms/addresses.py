"""The IPv4 addresses that a node takes under each platform's network plugin."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from catalog.planning.line_items import RangeKind
from catalog.planning.model import Offer
from catalog.planning.resources import ceil_div
from catalog.platforms.eks import AUTO_MODE

BLOCK = 16
"""The addresses of a /28, which is what the VPC CNI and Azure's pod subnets hand out."""
OVERLAY_BLOCK = 256

Taken = Mapping[RangeKind, int]


@dataclass(frozen=True)
class CniSettings:
    """The VPC CNI's variables of these names, and Azure's `--pod-ip-allocation-mode`."""

    warm_eni_target: int = 1
    warm_prefix_target: int = 1
    warm_ip_target: int = 0
    minimum_ip_target: int = 0
    has_static_blocks: bool = False


class NodeNetwork(NamedTuple):
    """A field is the column of its name in instance_types or profiles."""

    max_enis: int | None = None
    ipv4_per_eni: int | None = None
    pod_addressing: str = "none"
    unused_enis: int = 0


class Attached(NamedTuple):
    interfaces: int
    slots: int
    """Secondary addresses or prefixes, which each take one of an interface's slots."""


def vpc_cni(
    enis: int, ipv4_per_eni: int, pods: int, cni: CniSettings, *, prefixes: bool
) -> Attached:
    """What a node holds for its pods, by the tables in aws/amazon-vpc-cni-k8s."""
    each = ipv4_per_eni - 1
    if cni.warm_ip_target or cni.minimum_ip_target:
        wanted = max(pods + cni.warm_ip_target, cni.minimum_ip_target)
        slots = ceil_div(wanted, BLOCK) if prefixes else wanted
    elif prefixes:
        slots = ceil_div(pods, BLOCK) + cni.warm_prefix_target
    else:
        slots = (ceil_div(pods, each) + cni.warm_eni_target) * each
    slots = min(slots, enis * each)
    return Attached(max(1, ceil_div(slots, each)), slots)


def uses_prefixes(offer: Offer, network: NodeNetwork) -> bool:
    """Auto Mode delegates prefixes, though its pod limit does not count on them."""
    is_asked = network.pod_addressing == "prefix" or offer.profile == AUTO_MODE
    return is_asked and offer.hypervisor != "xen"


def gke_block(max_pods: int) -> int:
    """The power of two that has at least two addresses for each pod."""
    return 2 << (max_pods - 1).bit_length()


def _eks(offer: Offer, network: NodeNetwork, pods: int, cni: CniSettings) -> Taken | None:
    if network.pod_addressing == "none":
        return {"subnet": 1}
    if not (network.max_enis and network.ipv4_per_eni):
        return None
    prefixes, enis = uses_prefixes(offer, network), network.max_enis - network.unused_enis
    interfaces, slots = vpc_cni(enis, network.ipv4_per_eni, pods, cni, prefixes=prefixes)
    taken = interfaces + slots * (BLOCK if prefixes else 1)
    return {"subnet": 1, "pod_subnet": taken} if network.unused_enis else {"subnet": taken}


def _gke(offer: Offer, network: NodeNetwork, pods: int, cni: CniSettings) -> Taken | None:
    return {"subnet": 1, "pod_range": gke_block(offer.max_pods)}


def _aks(offer: Offer, network: NodeNetwork, pods: int, cni: CniSettings) -> Taken | None:
    match offer.profile:
        case "aks-node-subnet":
            return {"subnet": 1 + offer.max_pods}
        case "aks-pod-subnet":
            # A dynamic pod subnet adds a block once fewer than half a block's addresses are free.
            wanted = offer.max_pods + 1 if cni.has_static_blocks else pods + BLOCK // 2
            return {"subnet": 1, "pod_subnet": BLOCK * ceil_div(wanted, BLOCK)}
        case "aks-overlay" | "aks-hardened" | "aks-karpenter" | "aks-128":
            return {"subnet": 1, "pod_range": OVERLAY_BLOCK}
    return None


_PLUGINS: Mapping[str, Callable[[Offer, NodeNetwork, int, CniSettings], Taken | None]] = {
    "eks": _eks,
    "gke": _gke,
    "aks": _aks,
}


def taken_by_node(offer: Offer, network: NodeNetwork, pods: int, cni: CniSettings) -> Taken | None:
    """None where it is unknown. `pods` leaves out those on the host's network."""
    plugin = _PLUGINS.get(offer.platform)
    return plugin(offer, network, pods, cni) if plugin else None


class Subnets(NamedTuple):
    """A cloud's rules for its subnets."""

    kept: int
    """The addresses of each that the cloud keeps."""
    longest_prefix: int
    are_zonal: bool = False

    def smallest_prefix(self, kind: RangeKind, addresses: int, *, in_blocks: bool = False) -> int:
        """The kept addresses are at both ends, so they spoil two aligned blocks."""
        kept = 0 if kind == "pod_range" else 2 * BLOCK if in_blocks else self.kept
        return min(self.longest_prefix, 32 - (addresses + kept - 1).bit_length())


SUBNETS = {"aws": Subnets(5, 28, are_zonal=True), "gcp": Subnets(4, 29), "azure": Subnets(5, 29)}


def surge_nodes(offer: Offer) -> int:
    """What an upgrade adds to a pool in one subnet. An EKS node group adds two in each zone."""
    return 2 if offer.platform == "eks" and not offer.is_karpenter else 1
