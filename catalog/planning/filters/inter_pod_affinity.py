"""Required affinity and anti-affinity, by host or by zone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from catalog.planning.filters.base import Apart, Filter, PeerRule, PodIndex
from catalog.planning.model import Workload


@dataclass(frozen=True)
class Together(PeerRule):
    """The pod's domain already holds a peer. One that is its own peer may be the first anywhere."""

    is_own_peer: bool

    def allowed(self, counts: Sequence[int]) -> range:
        most = max(counts, default=0)
        return range(0 if self.is_own_peer and not most else 1, most + 1)


def affinity_peers(workload: Workload, index: PodIndex) -> frozenset[Workload]:
    """The scheduler counts only the pods that match all of a pod's terms."""
    matched = [index.matching(term) for term in (*workload.host_affinity, *workload.zone_affinity)]
    return frozenset.intersection(*matched) if matched else frozenset()


def needed_daemons(workloads: Sequence[Workload]) -> dict[Workload, frozenset[Workload]]:
    """For pods whose peers include DaemonSets, those. One of them must run on the pod's node."""
    index = PodIndex(workloads)
    return {
        workload: daemons
        for workload in workloads
        if (daemons := frozenset(p for p in affinity_peers(workload, index) if p.is_daemon))
    }


class InterPodAffinity(Filter):
    def peer_rules(self, workload: Workload, index: PodIndex) -> Iterator[PeerRule]:
        for term in workload.host_anti_affinity:
            yield Apart(index.matching(term), by_zone=False)
        for term in workload.zone_anti_affinity:
            yield Apart(index.matching(term), by_zone=True)
        peers = affinity_peers(workload, index)
        if peers and not any(peer.is_daemon for peer in (workload, *peers)):
            yield Together(peers, not workload.host_affinity, workload in peers)
