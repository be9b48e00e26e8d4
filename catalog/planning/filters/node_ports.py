"""No two pods on a node use the same host port on the same address."""

from collections.abc import Iterator

from catalog.planning.filters.base import Apart, Filter, PeerRule, PodIndex
from catalog.planning.model import Workload


class NodePorts(Filter):
    def peer_rules(self, workload: Workload, index: PodIndex) -> Iterator[PeerRule]:
        for port in workload.host_ports:
            users = frozenset(
                each
                for each in index.with_host_ports
                if any(map(port.conflicts_with, each.host_ports))
            )
            yield Apart(users, by_zone=False)
