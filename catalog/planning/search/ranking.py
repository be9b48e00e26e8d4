"""The best node types for one pool, and a tally of those left out."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from catalog.common.quantity import MIB
from catalog.planning.filters.inter_pod_affinity import Together
from catalog.planning.model import NodeTemplate, Offer, PlannedNode, Pool
from catalog.planning.offers.node_filter import NodeFilter
from catalog.planning.packing.bin_packing import copies
from catalog.planning.packing.sizing import NO_COUNT_WORKS, PoolSizer
from catalog.planning.refusals import Refusal
from catalog.planning.search.best_first import best_pools

if TYPE_CHECKING:
    from catalog.planning.scheduling.sizing import ReplaySizer

# About half of all types have the same room as another.
_pods_on_a_node = lru_cache(maxsize=4096)(copies)


class Figures(NamedTuple):
    """What a pool holds, under the names that the SQL macro fit_report reads."""

    nodes: int
    nodes_lower_bound: int
    pods: int
    pods_per_node: int | None
    limited_by: str | None
    requested_cpu: int
    requested_memory: int
    requested_gpus: int
    cpu_limits: int
    memory_limits: int


class Sized(NamedTuple):
    """A type with its pool. One that cannot hold the pods has only its template's `refusal`."""

    template: NodeTemplate
    pool: Pool | None = None
    figures: Figures | None = None


@dataclass(frozen=True)
class Ranking:
    sized: list[Sized]
    """In no order. It has every type that can be among the best, and may have more."""
    left_out: list[tuple[str, NodeTemplate]]
    """Each type that is not to be listed after its cause, from the smallest to the largest."""
    candidates: int
    """How many types were not left out."""

    @classmethod
    def of_all(cls, rankings: Sequence["Ranking"]) -> "Ranking":
        left_out = [each for ranking in rankings for each in ranking.left_out]
        return cls(
            [each for ranking in rankings for each in ranking.sized],
            sorted(left_out, key=lambda each: _size(each[1].offer)),
            sum(ranking.candidates for ranking in rankings),
        )

    @property
    def causes(self) -> Counter[str]:
        return Counter(cause for cause, _ in self.left_out)


@dataclass(frozen=True)
class Ranker:
    sizer: PoolSizer
    node_filter: NodeFilter
    by_efficiency: bool = False
    is_one_shape: bool = False
    """The pod was given by options, so reasons are worded as the SQL macro `fit` words them."""
    fills_nodes: bool = False
    """No replicas were given, so each node gets as many copies of the pod as it holds."""
    by_cpu_work: bool = False

    def rank(self, offers: Sequence[Offer], limit: int = 0) -> Ranking:
        self.node_filter.check_answered(offers)
        judged = {offer: self._judge(offer) for offer in offers}
        causes = {offer: self._left_out_for(template) for offer, template in judged.items()}
        able = [t for t in judged.values() if not t.refusal and not causes[t.offer]]
        sized: list[Sized] = []
        replayer = _replayer(self.sizer)
        for template, pool in best_pools(able, replayer or self.sizer, self._score, limit):
            if pool:
                sized.append(Sized(template, pool, self.figures(template, pool)))
            elif not (replayer and 0 < limit <= len(sized)):  # It gives up on types beyond those.
                judged[template.offer] = replace(template, refusal=NO_COUNT_WORKS)
                causes[template.offer] = self._left_out_for(judged[template.offer])
        sized += [Sized(t) for t in judged.values() if t.refusal and not causes[t.offer]]
        left_out = [(cause, t) for t in judged.values() if (cause := causes[t.offer])]
        left_out.sort(key=lambda each: _size(each[1].offer))
        return Ranking(sized, left_out, len(offers) - len(left_out))

    def figures(self, template: NodeTemplate, pool: Pool) -> Figures:
        demand, workloads = self.sizer.demand, self.sizer.shapes.pods
        times = self._demand_copies(template, pool.nodes)
        cpu, memory, pods, gpus, *_ = (total * times for total in demand.totals)
        has_one_shape = len(demand.shapes) == 1
        return Figures(
            pool.nodes,
            self.sizer.lower_bound(template),
            pods,
            copies(demand.shapes[0], pool.template.available) if has_one_shape else None,
            demand.limited_by(template.available) if pods else None,
            cpu,
            memory,
            gpus,
            times * sum(w.cpu_limit * w.replicas for w in workloads),
            times * sum(w.memory_limit * w.replicas for w in workloads),
        )

    def _left_out_for(self, template: NodeTemplate) -> str | None:
        return self.node_filter.leaves_out(template.offer, template.refusal)

    def _judge(self, offer: Offer) -> NodeTemplate:
        """For a single pool, a type that is too small for some pod is refused."""
        template = self.sizer.template(offer)
        if template.refusal or not (shortage := template.shortage):
            return template
        brief = Refusal(shortage.code, shortage.summary)
        return replace(template, refusal=brief if self.is_one_shape else shortage)

    def _demand_copies(self, template: NodeTemplate, nodes: int) -> int:
        """How many times the nodes hold the demand: once, unless they are being filled."""
        if not self.fills_nodes:
            return 1
        return nodes * _pods_on_a_node(self.sizer.demand.shapes[0], template.available)

    def _score(self, template: NodeTemplate, nodes: float) -> float:
        """What the types are ranked by. Lower is better."""
        offer, per_demand = template.offer, nodes / self._demand_copies(template, int(nodes))
        if self.by_cpu_work:
            work = offer.vcpus * (offer.cpu_score or 0)
            return float(offer.usd_per_hour) / work if offer.usd_per_hour and work else math.inf
        if self.by_efficiency:
            cpu, memory, *_ = self.sizer.demand.totals
            return -(cpu / 1000 / offer.vcpus + memory / MIB / offer.memory_mib) / per_demand
        return math.inf if offer.usd_per_hour is None else float(offer.usd_per_hour) * per_demand


def placed_on(pool: Pool, sizer: PoolSizer) -> Iterable[PlannedNode]:
    """Which pods share which nodes of a row's pool."""
    replayer = _replayer(sizer)
    return replayer.replay.placement([pool]) if replayer else sizer.placement(pool).nodes()


def is_replayed(sizer: PoolSizer) -> bool:
    """The packer does not know pod affinity, so the scheduler's replay sizes pods that have it."""
    rules = (rule for own in sizer.templates.peer_rules.values() for rule in own)
    return any(isinstance(rule, Together) for rule in rules)


def _replayer(sizer: PoolSizer) -> "ReplaySizer | None":
    if not is_replayed(sizer):  # Most questions never load the scheduler.
        return None
    from catalog.planning.scheduling.replay import Replay
    from catalog.planning.scheduling.sizing import ReplaySizer

    return ReplaySizer(sizer, Replay(sizer.templates))


def _size(offer: Offer) -> tuple[int, str]:
    return offer.vcpus * offer.memory_mib, offer.instance_type
