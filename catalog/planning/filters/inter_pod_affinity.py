"""Required anti-affinity, by host or by zone."""

from collections.abc import Iterator

from catalog.planning.filters.base import Apart, Filter, PeerRule, PodIndex
from catalog.planning.model import Workload


class InterPodAffinity(Filter):
    def peer_rules(self, workload: Workload, index: PodIndex) -> Iterator[PeerRule]:
        for term in workload.host_anti_affinity:
            yield Apart(index.matching(term), by_zone=False)
        for term in workload.zone_anti_affinity:
            yield Apart(index.matching(term), by_zone=True)
