"""A model of kube-scheduler: it filters the nodes for one pod, scores them, and binds the pod."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import copy
from heapq import heappop, heappush
from typing import NamedTuple

from catalog.planning.constraints import Zone
from catalog.planning.filters.base import PeerRule
from catalog.planning.model import Workload
from catalog.planning.resources import CPU, MEMORY, PODS
from catalog.planning.scheduling import scores
from catalog.planning.scheduling.cluster import Cluster

Queue = list[tuple[float, int]]
"""A heap of nodes by their negated resource scores, so the best comes first."""


class Scoring(NamedTuple):
    """What differs between clusters and pods."""

    spreads: bool = True
    """A controller's pods are spread by default, but a Job's or bare pods are not, and soft rules
    of a pod's own replace the default. So some trials do without."""
    rewards_balance_gained: bool = False
    """As from Kubernetes 1.36."""

    def spreads_pods_of(self, workload: Workload) -> bool:
        """A StatefulSet's always are, or any one zone would need room for all its volumes."""
        has_own = workload.host_spreads or workload.zone_spreads
        return not has_own and (self.spreads or workload.key[0] == "StatefulSet")


class _Tally(NamedTuple):
    """The peers that one rule finds in each of its domains."""

    rule: PeerRule
    domain_of: list[int | None]
    counts: list[int]

    def at(self, node: int) -> int | None:
        domain = self.domain_of[node]
        return None if domain is None else self.counts[domain]

    def admitted(self, nodes: list[int]) -> list[int]:
        allowed = self.rule.allowed(self.counts) if nodes else ()
        return [node for node in nodes if self.at(node) in allowed]

    def add(self, node: int, pods: int) -> None:
        if (domain := self.domain_of[node]) is not None:
            self.counts[domain] += pods


class Scheduler:
    def __init__(self, cluster: Cluster, scoring: Scoring, chance: Callable[[], float]) -> None:
        """`chance` gives numbers from 0 up to 1, which break ties."""
        self.cluster, self.scoring, self.chance = cluster, scoring, chance
        self.free = [list(each) for each in cluster.available]
        """For each resource, what each node has left."""
        self.unrequested = [(0, 0)] * len(cluster.nodes)
        """The CPU and memory that LeastAllocated counts for each node's pods without requests."""
        self.placed: dict[Workload, dict[int, int]] = {}
        """Each workload's pods on each node."""
        self.lost: tuple[int, ...] = ()

    def without(self, lost: tuple[int, ...]) -> "Scheduler":
        """A copy in which those nodes are gone with their pods, and all other pods stay put."""
        after = copy(self)
        after.lost, after.unrequested = lost, list(self.unrequested)
        after.free = [list(each) for each in self.free]
        after.placed = dict(self.placed)
        for node in lost:
            after.free[PODS][node] = 0
        gone = set(lost)
        for workload, pods in self.placed.items():
            if not gone.isdisjoint(pods):
                after.placed[workload] = {n: count for n, count in pods.items() if n not in gone}
        return after

    def has_room_everywhere(self, workload: Workload) -> bool:
        nodes = [node for node in self.cluster.usable(workload) if node not in self.lost]
        return len(self._scored(workload, nodes)) == len(nodes)

    def schedule(
        self, workload: Workload, pods: int, rules: Sequence[PeerRule], only_in: Zone = None
    ) -> int:
        """Binds some of a workload's pods one by one, and returns how many stay Pending.

        Binding a pod changes only its own node's resource scores. So nodes that look alike to the
        rules and to the spreading wait in one queue, and a pod compares only the queues' heads.
        """
        zone_of, usable = self.cluster.zone_of, self.cluster.usable(workload)
        if only_in:
            usable = [node for node in usable if zone_of[node] == only_in]
        own = self.placed.setdefault(workload, {})
        in_zone = dict.fromkeys(zone_of, 0)
        for node, count in own.items():
            in_zone[zone_of[node]] += count
        tallies = [self._tally(rule) for rule in rules]
        if pods == 1:  # As after most losses. The nodes that the rules refuse need no score then.
            while tallies:
                usable = tallies.pop().admitted(usable)
        by_host = [tally for tally in tallies if not tally.rule.by_zone]
        spreads = self.scoring.spreads_pods_of(workload)
        queues: dict[Hashable, Queue] = {}

        def enqueue(nodes: Iterable[int]) -> None:
            for entry in self._scored(workload, nodes):
                node = entry[1]
                peers = tuple([tally.at(node) for tally in by_host]) if by_host else None
                key = zone_of[node], spreads and own.get(node, 0), peers
                heappush(queues.setdefault(key, []), entry)

        enqueue(usable)
        for left in range(pods, 0, -1):
            feasible = [queue for queue in queues.values() if queue]
            for tally in tallies:
                allowed = tally.rule.allowed(tally.counts) if feasible else ()
                feasible = [queue for queue in feasible if tally.at(queue[0][1]) in allowed]
            if not feasible:
                return left
            best = self._best_spread(feasible, own, in_zone) if spreads else min(feasible)
            _, node = heappop(best)
            self._bind(workload, node)
            own[node] = own.get(node, 0) + 1
            in_zone[zone_of[node]] += 1
            for tally in tallies:
                tally.add(node, workload in tally.rule.peers)
            if left > 1:
                enqueue((node,))
        return 0

    def _tally(self, rule: PeerRule) -> _Tally:
        domain_of, size = self.cluster.domains(rule, self.lost)
        counts = [0] * size
        for peer in rule.peers:
            for node, pods in self.placed.get(peer, {}).items():
                if (domain := domain_of[node]) is not None:
                    counts[domain] += pods
        return _Tally(rule, domain_of, counts)

    def _scored(self, workload: Workload, nodes: Iterable[int]) -> Queue:
        """Those of the nodes that have room for a pod, each after its negated resource score."""
        requests, free = self.cluster.requests[workload], self.free
        for resource in range(PODS + 1, len(requests)):
            if amount := requests[resource]:
                nodes = [node for node in nodes if free[resource][node] >= amount]
        cpu, memory = requests[CPU], requests[MEMORY]
        counted_cpu, counted_memory = cpu or scores.UNSET_CPU, memory or scores.UNSET_MEMORY
        scored = []
        for node in nodes:
            free_cpu, free_memory = free[CPU][node], free[MEMORY][node]
            if free_cpu < cpu or free_memory < memory or not free[PODS][node]:
                continue
            all_cpu, all_memory = self.cluster.allocatable[node]
            more_cpu, more_memory = self.unrequested[node]
            score = scores.least_allocated(
                free_cpu - counted_cpu - more_cpu,
                all_cpu,
                free_memory - counted_memory - more_memory,
                all_memory,
            )
            if cpu or memory:
                balance = scores.balanced_allocation(
                    free_cpu - cpu, all_cpu, free_memory - memory, all_memory
                )
                if self.scoring.rewards_balance_gained:
                    before = scores.balanced_allocation(free_cpu, all_cpu, free_memory, all_memory)
                    balance = scores.balance_gained(balance, before)
                score += balance
            scored.append((-score - self.chance(), node))
        return scored

    def _best_spread(
        self, queues: list[Queue], own: dict[int, int], in_zone: dict[Zone, int]
    ) -> Queue:
        """The queue whose head scores best once the default spreading is added."""
        if len(queues) == 1:
            return queues[0]
        zone_of, heads = self.cluster.zone_of, [queue[0] for queue in queues]
        spread = scores.spreading(
            [(own.get(node, 0), in_zone[zone_of[node]]) for _, node in heads],
            hosts=sum(map(len, queues)),
            zones=len({zone_of[node] for _, node in heads}),
        )
        totals = [h[0] - scores.SPREAD_WEIGHT * s for h, s in zip(heads, spread, strict=True)]
        return queues[totals.index(min(totals))]

    def _bind(self, workload: Workload, node: int) -> None:
        requests = self.cluster.requests[workload]
        for free, amount in zip(self.free, requests, strict=True):
            free[node] -= amount
        if not (requests[CPU] and requests[MEMORY]):
            cpu, memory = self.unrequested[node]
            self.unrequested[node] = (
                cpu + (0 if requests[CPU] else scores.UNSET_CPU),
                memory + (0 if requests[MEMORY] else scores.UNSET_MEMORY),
            )
