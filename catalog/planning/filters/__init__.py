"""The rules for where a pod may run: one module for each, under kube-scheduler's name for it.

`node_resources_fit` holds the arithmetic of requests. Every other rule is a `base.Filter`.
"""

from collections.abc import Sequence

from catalog.planning.filters.base import Apart, Filter, Node, PeerRule, PodIndex
from catalog.planning.filters.inter_pod_affinity import InterPodAffinity
from catalog.planning.filters.node_affinity import NodeAffinity
from catalog.planning.filters.node_ports import NodePorts
from catalog.planning.filters.node_volume_limits import NodeVolumeLimits
from catalog.planning.filters.pod_topology_spread import PodTopologySpread
from catalog.planning.filters.taint_toleration import TaintToleration
from catalog.planning.filters.volume_binding import VolumeBinding
from catalog.planning.model import Workload
from catalog.planning.refusals import Refusal

FILTERS: tuple[Filter, ...] = (
    NodeAffinity(),
    TaintToleration(),
    NodePorts(),
    NodeVolumeLimits(),
    VolumeBinding(),
    PodTopologySpread(),
    InterPodAffinity(),
)


def refusal(workload: Workload, node: Node) -> Refusal | None:
    """Why the pods cannot run on the node, whatever its size and its other pods."""
    for each in FILTERS:
        if found := each.refusal(workload, node):
            return found
    return None


def peer_rules(workloads: Sequence[Workload]) -> dict[Workload, list[PeerRule]]:
    """Each workload's own rules, and those by which others keep apart from it."""
    index = PodIndex(workloads)
    rules = {w: [rule for each in FILTERS for rule in each.peer_rules(w, index)] for w in workloads}
    holders: dict[Apart, list[Workload]] = {}
    for workload, own in rules.items():
        for rule in own:
            if isinstance(rule, Apart):
                holders.setdefault(rule, []).append(workload)
    for rule, holding in holders.items():
        mirrored = Apart(frozenset(holding), rule.by_zone)
        for peer in rule.peers:
            rules[peer].append(mirrored)
    return {workload: list(dict.fromkeys(own)) for workload, own in rules.items()}
