"""A model of kube-scheduler: it filters the nodes for one pod, scores them, and binds the pod."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from heapq import heappop, heappush
from operator import sub
from typing import NamedTuple

from catalog.planning.constraints import Zone
from catalog.planning.filters.base import PeerRule
from catalog.planning.model import Workload
from catalog.planning.resources import CPU, MEMORY, PODS
from catalog.planning.scheduling import scores
from catalog.planning.scheduling.cluster import Cluster, Domains
from catalog.planning.scheduling.preferences import SoftRule

Scored = tuple[float, int]
"""A node after its negated resource score, so that the best sorts first."""
Tally = tuple[Sequence[int], list[int]]
"""Each node's domain, and the peers that one rule finds in each domain."""


class Scoring(NamedTuple):
    """What differs between clusters, and the input does not show."""

    spreads_all_pods: bool = True
    """Also those that are not surely spread."""
    rewards_balance_gained: bool = False
    """As from Kubernetes 1.36."""


class Scheduler:
    def __init__(self, cluster: Cluster, scoring: Scoring, chance: Callable[[], float]) -> None:
        """`chance` gives numbers from 0 up to 1, which break ties."""
        self.cluster, self.scoring, self.chance = cluster, scoring, chance
        self._soft_rules = cluster.soft_rules[scoring.spreads_all_pods]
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
        """Binds some of a workload's pods one by one, and returns how many stay Pending."""
        nodes = [node for node in self.cluster.usable(workload) if self.free[PODS][node]]
        if only_in:
            nodes = [node for node in nodes if self.cluster.zone_of[node] == only_in]
        if pods == 1:  # As after most losses. It takes half the time of filling heaps.
            return self._schedule_one(workload, nodes, rules)
        return self._schedule_many(workload, pods, nodes, rules)

    def _schedule_one(self, workload: Workload, nodes: list[int], rules: Sequence[PeerRule]) -> int:
        for rule in rules:
            domain_of, counts = self._hard_tally(rule)
            allowed = rule.allowed(counts) if nodes else ()
            nodes = [node for node in nodes if counts[domain_of[node]] in allowed]
        if not (scored := self._scored(workload, nodes)):
            return 1
        if len(scored) > 1 and (soft := self._soft_rules[workload]):
            _, node = scored[self._preferred(scored, len(scored), soft, self._soft_tallies(soft))]
        else:
            _, node = min(scored)
        self._bind(workload, node)
        return 0

    def _schedule_many(
        self, workload: Workload, pods: int, nodes: Sequence[int], rules: Sequence[PeerRule]
    ) -> int:
        """Binding a pod changes only its own node's resource scores. So nodes that look alike to
        the rules wait in one heap, and a pod compares only the heaps' tops."""
        zone_of, soft = self.cluster.zone_of, self._soft_rules[workload]
        hard = [(rule, self._hard_tally(rule)) for rule in rules]
        tallies = self._soft_tallies(soft)
        every: list[tuple[PeerRule | SoftRule, Tally]] = [*hard, *zip(soft, tallies, strict=True)]
        by_host = [tally for rule, tally in every if not rule.by_zone]
        of_own_pods = [tally for rule, tally in every if workload in rule.peers]
        heaps: dict[tuple[object, ...], list[Scored]] = defaultdict(list)
        for left in range(pods, 0, -1):
            for entry in self._scored(workload, nodes):
                node = entry[1]
                looks: tuple[object, ...] = (zone_of[node],)
                for domain_of, counts in by_host:
                    looks += (counts[domain_of[node]],)
                heappush(heaps[looks], entry)
            feasible = list(filter(None, heaps.values()))
            for rule, (domain_of, counts) in hard:
                allowed = rule.allowed(counts) if feasible else ()
                feasible = [heap for heap in feasible if counts[domain_of[heap[0][1]]] in allowed]
            if not feasible:
                return left
            if soft and len(feasible) > 1:
                tops, hosts = [heap[0] for heap in feasible], sum(map(len, feasible))
                best = feasible[self._preferred(tops, hosts, soft, tallies)]
            else:
                best = min(feasible)
            _, node = heappop(best)
            self._bind(workload, node)
            for domain_of, counts in of_own_pods:
                counts[domain_of[node]] += 1
            nodes = (node,)
        return 0

    def _hard_tally(self, rule: PeerRule) -> Tally:
        return self._tally(rule.peers, self.cluster.domains(rule, self.lost))

    def _soft_tallies(self, soft: list[SoftRule]) -> list[Tally]:
        hosts, zones = self.cluster.hosts, self.cluster.zones
        return [self._tally(peers, zones if term.by_zone else hosts) for peers, term in soft]

    def _tally(self, peers: Iterable[Workload], domains: Domains) -> Tally:
        domain_of, size = domains
        counts = [0] * (size + 1)
        for peer in peers:
            if peer in self.placed:
                for node, pods in self.placed[peer].items():
                    counts[domain_of[node]] += pods
        counts.pop()  # The peers in NO_DOMAIN.
        return domain_of, counts

    def _scored(self, workload: Workload, nodes: Iterable[int]) -> list[Scored]:
        """Those of the nodes that have room for a pod."""
        requests, free = self.cluster.requests[workload], self.free
        for resource in range(PODS + 1, len(requests)):
            if amount := requests[resource]:
                nodes = [node for node in nodes if free[resource][node] >= amount]
        cpu, memory, is_gained = (
            requests[CPU],
            requests[MEMORY],
            self.scoring.rewards_balance_gained,
        )
        cpu_of, memory_of, slots_of = free[CPU], free[MEMORY], free[PODS]
        allocatable, unrequested, scored = self.cluster.allocatable, self.unrequested, []
        for node in nodes:
            free_cpu, free_memory = cpu_of[node], memory_of[node]
            if free_cpu >= cpu and free_memory >= memory and slots_of[node]:
                score = scores.by_resources(
                    cpu,
                    memory,
                    free_cpu,
                    free_memory,
                    allocatable[node],
                    unrequested[node],
                    is_gained,
                )
                scored.append((-score - self.chance(), node))
        return scored

    def _preferred(
        self, scored: list[Scored], hosts: int, soft: list[SoftRule], tallies: list[Tally]
    ) -> int:
        """Which of them scores best once the soft rules are added."""
        totals, nodes = zip(*scored, strict=True)
        peers = [tuple([counts[domain_of[n]] for n in nodes]) for domain_of, counts in tallies]
        zones = len(set(map(self.cluster.zone_of.__getitem__, nodes)))
        terms = tuple([rule.term for rule in soft])
        ranked = list(map(sub, totals, scores.by_peers(terms, tuple(peers), hosts, zones)))
        return ranked.index(min(ranked))

    def _bind(self, workload: Workload, node: int) -> None:
        requests, own = self.cluster.requests[workload], self.placed.setdefault(workload, {})
        own[node] = own.get(node, 0) + 1
        for resource, amount in enumerate(requests):
            self.free[resource][node] -= amount
        if not (requests[CPU] and requests[MEMORY]):
            cpu, memory = self.unrequested[node]
            self.unrequested[node] = (
                cpu + (0 if requests[CPU] else scores.UNSET_CPU),
                memory + (0 if requests[MEMORY] else scores.UNSET_MEMORY),
            )
