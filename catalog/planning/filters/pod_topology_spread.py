"""Topology spread constraints with `DoNotSchedule`, over hosts or zones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from catalog.planning.constraints import Spread
from catalog.planning.filters.base import Filter, Node, PeerRule, PodIndex
from catalog.planning.filters.node_affinity import first_unmet
from catalog.planning.model import Workload


@dataclass(frozen=True, eq=False)
class WithinSkew(PeerRule):
    """With the pod, its domain holds at most `maxSkew` more peers than the emptiest one."""

    workload: Workload
    spread: Spread

    def counts_on(self, node: Node) -> bool:
        spread, workload = self.spread, self.workload
        is_selected = not first_unmet(workload.selector, node.labels)
        return (spread.counts_unselected_nodes or is_selected) and (
            spread.counts_tainted_nodes or all(map(workload.tolerates, node.taints))
        )

    def allowed(self, counts: Sequence[int]) -> range:
        emptiest = min(counts) if len(counts) >= self.spread.min_domains else 0
        return range(emptiest + self.spread.max_skew + (self.workload not in self.peers))


class PodTopologySpread(Filter):
    def peer_rules(self, workload: Workload, index: PodIndex) -> Iterator[PeerRule]:
        for by_zone, spreads in ((False, workload.host_spreads), (True, workload.zone_spreads)):
            for spread in spreads:
                yield WithinSkew(index.matching(spread.pods), by_zone, workload, spread)
