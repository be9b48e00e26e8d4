"""Whether some pools run the pods in whatever order they come, and again after each loss."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from operator import truediv
from random import Random

from catalog.planning.constraints import Zone
from catalog.planning.filters.base import Apart
from catalog.planning.model import PlannedNode, Pool, Survive, Workload
from catalog.planning.resources import CPU, VOLUMES
from catalog.planning.scheduling import orders
from catalog.planning.scheduling.cluster import Cluster, EmptyNodes
from catalog.planning.scheduling.orders import Arrival
from catalog.planning.scheduling.scheduler import Scheduler, Scoring
from catalog.planning.templates import Templates

MOST_TRIALS, LEAST_TRIALS = 70, 3
"""Of 210 teams' pools that passed 22 trials, 0.9% failed a fresh one. After 70, 0.2% did."""
STEPS_TO_CONFIRM = 130_000
"""A cluster gets as many trials as this pays for, which is about a quarter of a second."""
FEW_TRIALS, MARGIN = 24, 0.05
"""A cluster too large for that many must pass with MARGIN ÷ trials of each node unused."""
MOST_NODES_LOST = 7
"""In one trial, each by itself. Losing every node of a large cluster would take quadratic time."""
MOST_LEAN = 6
"""Which pod is the larger is a matter of view, so later trials weigh CPU up to this many times
more, or less, than the other resources."""
STEPS_TO_QUEUE, STEPS_TO_BIND = 8, 8
"""What it costs to start on a workload and to bind a pod, where scoring a node costs one step."""


@dataclass(frozen=True)
class Outcome:
    pending: Workload | None = None
    """The first workload that was left with a Pending pod. None if the pools passed."""
    had_room: bool = False
    """Every node had room for that pod. Only its rules kept it off, so larger nodes won't help."""
    stranded: Counter[Workload] = field(default_factory=Counter)
    """The most pods of each workload that one loss left without a node in their zone."""


class Replay:
    def __init__(
        self, templates: Templates, effort: float = 1, excused: frozenset[Workload] = frozenset()
    ) -> None:
        """An `effort` under 1 pays for fewer trials, for an estimate that nobody will create.

        The pods of `excused` workloads need only room, where their rules would leave none.
        """
        self.effort = effort
        self.templates, self.excused = templates, excused
        self.empty_nodes = EmptyNodes(templates)
        self.pods = sum(workload.replicas for workload in templates.pods)
        pods, requests = templates.pods, templates.resources.requests
        self._largest = [max(each) for each in zip(*(requests[w] for w in pods), strict=True)]
        self._has_ties = any(templates.peer_rules[w] or VOLUMES in w.other_requests for w in pods)
        self.steps = 0
        """The work done so far. Searches limit this, not seconds, so that they are repeatable."""

    def excusing(self, workload: Workload) -> "Replay":
        return Replay(self.templates, self.effort, self.excused | {workload})

    def trials(self, pools: Sequence[Pool], share: float = 1) -> int:
        """How many it takes to confirm the pools, or how many a `share` of that work pays for."""
        return self._affordable_trials(pools, share * self.effort)

    def steps_of_a_trial(self, pools: Sequence[Pool]) -> int:
        nodes, workloads = sum(pool.nodes for pool in pools), len(self.templates.pods)
        steps = workloads * (STEPS_TO_QUEUE + nodes) + self.pods * STEPS_TO_BIND
        if self.templates.rules.survive is not Survive.none:
            displaced = self.pods * min(1, MOST_NODES_LOST / nodes)
            queued = min(displaced, workloads * min(nodes, MOST_NODES_LOST))
            steps += int(queued * (STEPS_TO_QUEUE + nodes) + displaced * STEPS_TO_BIND)
        return steps or 1

    def _affordable_trials(self, pools: Sequence[Pool], effort: float = 1) -> int:
        affordable = max(LEAST_TRIALS, STEPS_TO_CONFIRM // self.steps_of_a_trial(pools))
        return min(MOST_TRIALS, math.ceil(effort * affordable))

    def confirm(self, pools: Sequence[Pool]) -> Outcome:
        return self.run(pools, range(self.trials(pools)))

    def are_independent(self, groups: Sequence[tuple[Sequence[Workload], Sequence[Pool]]]) -> bool:
        """Whether no group's pods can use, or count, the nodes or pods of another group."""
        for workloads, pools in groups:
            own = set(workloads)
            nodes = [empty for empty, _ in Cluster(pools, self.empty_nodes).alike]
            for other in (each for each in self.templates.pods if each not in own):
                if any(other in empty.takes for empty in nodes):
                    return False
                for rule in self.templates.peer_rules[other]:
                    counts_nodes = any(rule.counts_on(empty.node) for empty in nodes)
                    if (counts_nodes and not isinstance(rule, Apart)) or rule.peers & own:
                        return False
        return True

    def run(
        self, pools: Sequence[Pool], trials: range, watched: Collection[Workload] | None = None
    ) -> Outcome:
        """Stops at the first trial that fails. With `watched`, only those pods can fail one."""
        if self.is_sure(pools):
            return Outcome()
        stranded, cluster = Counter[Workload](), cache(lambda turn: self._cluster(pools, turn))
        turns = max(len(pool.nodes_by_zone) for pool in pools) if len(pools) > 1 else 1
        for number in trials:
            trial = _Trial(self, cluster(number // 2 % turns), number, watched)
            if failure := trial.run():
                return failure
            stranded |= trial.stranded
        return Outcome(stranded=stranded)

    def placement(self, pools: Sequence[Pool]) -> list[PlannedNode]:
        """Where the first trial puts the pods, on pools that have passed."""
        cluster = self._cluster(pools)
        trial = _Trial(self, cluster, 0, None)
        trial.create()
        held: list[list[tuple[Workload, int]]] = [[] for _ in cluster.nodes]
        for workload in sorted(trial.scheduler.placed, key=lambda workload: workload.key):
            for node, pods in trial.scheduler.placed[workload].items():
                held[node].append((workload, pods))
        return list(map(PlannedNode, cluster.pool_of, cluster.zone_of, map(tuple, held)))

    def is_sure(self, pools: Sequence[Pool]) -> bool:
        """Whether no order can fail, as the nodes would hold the pods if each were the largest.

        That settles any number of like pods without a replay.
        """
        if self._has_ties:
            return False
        places, on_one_node = Counter[Zone](), 0
        for pool in pools:
            for zone, nodes in pool.nodes_by_zone.items():
                empty = self.empty_nodes.of(pool.template, zone)
                if len(empty.takes) < len(self.templates.pods):
                    return False
                amounts = zip(empty.available, self._largest, strict=False)
                each = min((has // need for has, need in amounts if need), default=0)
                places[zone] += each * nodes
                on_one_node = max(on_one_node, each)
        lost = {Survive.none: 0, Survive.node: on_one_node, Survive.zone: max(places.values())}
        return places.total() - lost[self.templates.rules.survive] >= self.pods

    def _cluster(self, pools: Sequence[Pool], turn: int = 0) -> Cluster:
        trials = self._affordable_trials(pools)
        return Cluster(pools, self.empty_nodes, MARGIN / trials if trials < FEW_TRIALS else 0, turn)


class _Trial:
    """One order of creation, and then each loss in turn. Its number settles all its choices."""

    def __init__(
        self, replay: Replay, cluster: Cluster, number: int, watched: Collection[Workload] | None
    ) -> None:
        self.replay, self.cluster, self.number = replay, cluster, number
        self.watched, self.rng = watched, Random(number)
        self.size = self._sizes().__getitem__
        scoring = Scoring(spreads_all_pods=number % 2 == 1, rewards_balance_gained=number % 4 > 1)
        self.scheduler = Scheduler(cluster, scoring, self.rng.random)
        self.stranded = Counter[Workload]()

    def run(self) -> Outcome | None:
        """Returns the failure, if there is one."""
        if failure := self.create():
            return failure
        order = orders.AFTER_A_LOSS[self.number % len(orders.AFTER_A_LOSS)]
        for lost in self._losses():
            arrivals, stranded = self._displaced(lost)
            after = self.scheduler.without(lost)
            if failure := self._settle(after, order(arrivals, self.size, self.rng), stranded):
                return failure
            self.stranded |= stranded
        return None

    def create(self) -> Outcome | None:
        order = orders.CREATION[self.number % len(orders.CREATION)]
        arrivals = [Arrival(w, w.replicas) for w in self.replay.templates.pods]
        return self._settle(self.scheduler, order(arrivals, self.size, self.rng), ())

    def _sizes(self) -> dict[Workload, float]:
        """The largest share that a pod takes of any of the cluster's resources.

        A pod that rules keep off some nodes counts as larger.
        """
        cluster = self.cluster
        has = [float(sum(amounts) or 1) for amounts in cluster.available]
        if self.number >= len(orders.CREATION):
            has[CPU] *= MOST_LEAN ** self.rng.uniform(-1, 1)
        return {
            workload: max(map(truediv, cluster.requests[workload], has))
            * (2 if cluster.peer_rules[workload] else 1)
            for workload in self.replay.templates.pods
        }

    def _settle(
        self, scheduler: Scheduler, arrivals: list[Arrival], stranded: Collection[Workload]
    ) -> Outcome | None:
        """Schedules the pods. One that is refused is tried again for as long as others bind."""
        rules = self.cluster.peer_rules
        waiting, before = arrivals, None
        while waiting and waiting != before:
            before, waiting = waiting, []
            for workload, pods, zone in before:
                self.replay.steps += STEPS_TO_QUEUE + len(self.cluster.nodes) + STEPS_TO_BIND * pods
                if left := scheduler.schedule(workload, pods, rules[workload], zone):
                    if not rules[workload] and self._is_watched(workload):
                        return Outcome(workload)
                    waiting.append(Arrival(workload, left, zone))
        for workload, pods, _ in waiting:
            if workload in self.replay.excused:
                pods = scheduler.schedule(workload, pods, ())
            elif workload in stranded:  # Room is kept for when its zone is back, or given up.
                by_host = [rule for rule in rules[workload] if not rule.by_zone]
                pods = scheduler.schedule(workload, pods, by_host)
            if pods and self._is_watched(workload):
                return Outcome(workload, scheduler.has_room_everywhere(workload))
        return None

    def _is_watched(self, workload: Workload) -> bool:
        return self.watched is None or workload in self.watched

    def _losses(self) -> Iterator[tuple[int, ...]]:
        survive, zone_of = self.replay.templates.rules.survive, self.cluster.zone_of
        if survive is Survive.zone:
            for zone in dict.fromkeys(zone_of):
                yield tuple(node for node, its in enumerate(zone_of) if its == zone)
        if survive is not Survive.none:
            yield from ((node,) for node in self._nodes_to_lose())

    def _nodes_to_lose(self) -> list[int]:
        """A node of each pool in each zone, and those whose pods are the hardest to place."""
        hardness = [0.0] * len(self.cluster.nodes)
        for workload, nodes in self.scheduler.placed.items():
            for node, pods in nodes.items():
                hardness[node] += pods * self.size(workload) ** 2
        ranked = sorted(range(len(hardness)), key=hardness.__getitem__, reverse=True)
        of_each = [self.rng.choice(nodes) for _, nodes in self.cluster.alike]
        return list(dict.fromkeys(ranked[: max(1, MOST_NODES_LOST - len(of_each))] + of_each))

    def _displaced(self, lost: tuple[int, ...]) -> tuple[list[Arrival], Counter[Workload]]:
        """The pods to schedule again, and those of them that are stranded.

        A pod with a volume or a rule by zone is stranded if its zone has no node left for it.
        After a zone's loss, so is one that can run nowhere else, and no room is kept for that.
        """
        stranded: Counter[Workload] = Counter()
        arrivals, gone = [], set(lost)
        zone = self.cluster.zone_of[lost[0]]
        left = [empty for empty, nodes in self.cluster.alike if not gone.issuperset(nodes)]
        is_whole_zone = all(empty.node.zone != zone for empty in left)
        loses_zone = is_whole_zone and self.replay.templates.rules.survive is Survive.zone
        for workload, nodes in self.scheduler.placed.items():
            if gone.isdisjoint(nodes):
                continue
            pods = sum(nodes.get(node, 0) for node in lost)
            zones = {empty.node.zone for empty in left if workload in empty.takes}
            has_volumes = VOLUMES in workload.other_requests
            if zone in zones:
                arrivals.append(Arrival(workload, pods, zone if has_volumes else None))
                continue
            if loses_zone and not zones and self.cluster.possible_zones(workload) == {zone}:
                stranded[workload] = pods
                continue
            if has_volumes or any(rule.by_zone for rule in self.cluster.peer_rules[workload]):
                stranded[workload] = pods
            arrivals.append(Arrival(workload, pods))
        return arrivals, stranded
