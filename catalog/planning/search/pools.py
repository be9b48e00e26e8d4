"""The cheapest pools for one group of workloads: one type, a split in two, or a mix."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import add
from typing import NamedTuple

from catalog.planning.model import NodeTemplate, Offer, Pool, Survive, Workload
from catalog.planning.packing.sizing import NO_COUNT_WORKS, PoolSizer
from catalog.planning.resources import fits
from catalog.planning.rules import OtherPools, PoolRules
from catalog.planning.search.best_first import best_pools
from catalog.planning.search.groups import rules_across
from catalog.planning.search.mixes import MixSearch, undominated
from catalog.planning.search.needs import why_none
from catalog.planning.search.request import NoPlan
from catalog.platforms.generic import SystemPool

AS_CHEAP = 1.01
"""Choices within this multiple of the lowest cost count as equally cheap."""
SENSIBLE_NODES = range(3, 101)
CUTS_TRIED = 24


class PoolSet(NamedTuple):
    """Pools that hold a sizer's workloads between them."""

    sizer: PoolSizer
    pools: list[Pool]
    templates: list[NodeTemplate]
    """All the types that its workloads can run on."""


class Choice(NamedTuple):
    usd_per_month: float
    sets: list[PoolSet]

    @property
    def pools(self) -> list[Pool]:
        return [pool for each in self.sets for pool in each.pools]


@dataclass(frozen=True)
class PoolSearch:
    pods: list[Workload]
    daemons: list[Workload]
    offers: list[Offer]
    rules: PoolRules
    node_cost: Callable[[NodeTemplate], float]
    most_pools: int = 1
    system_pool: SystemPool | None = None
    """Set if one of the pools must be the system pool."""

    def best(self) -> Choice:
        """Among the cheapest, prefers fewer pools, a sensible node count and newer types."""
        choices = self._choices()
        least = min(choice.usd_per_month for choice in choices)

        def merits(choice: Choice) -> tuple[float, ...]:
            nodes = sum(pool.nodes for pool in choice.pools)
            off = max(0, SENSIBLE_NODES.start - nodes, nodes - SENSIBLE_NODES[-1])
            oldest = min(pool.offer.generation or 0 for pool in choice.pools)
            return len(choice.pools), off, -oldest, choice.usd_per_month

        return min((c for c in choices if c.usd_per_month <= least * AS_CHEAP), key=merits)

    def _choices(self) -> list[Choice]:
        sizer = PoolSizer([*self.pods, *self.daemons], self.rules)
        judged = [sizer.template(offer) for offer in self.offers]
        usable = self._widely_offered(
            [c for c in judged if not c.refusal and min(c.available) >= 0]
        )

        def choice(pools: list[Pool]) -> Choice:
            cost = sum(self.node_cost(pool.template) * pool.nodes for pool in pools)
            return Choice(cost, [PoolSet(sizer, pools, usable)])

        def least() -> float:
            return min((each.usd_per_month for each in choices), default=math.inf)

        able = [c for c in usable if not c.shortage and self._is_system_type(c)]
        found = best_pools(able, sizer, lambda c, n: self.node_cost(c) * n, 1, AS_CHEAP - 1)
        choices = [choice([pool]) for _, pool in found if pool]
        frontier = undominated(sizer, usable, self.node_cost, self._is_system_type)
        if self.most_pools > 1:
            choices += self._splits(sizer, frontier, least() / AS_CHEAP)
        if not choices:
            refused = [each for each in judged if each.refusal or each.shortage]
            has_able = any(not each.shortage for each in usable)
            raise NoPlan(f"{NO_COUNT_WORKS}." if has_able else why_none(refused))
        mixes = MixSearch(sizer, frontier, self.node_cost, self._is_legal)
        return choices + [
            choice(sizer.with_smallest_disks(pools))
            for pools in mixes.cheaper(least(), self.most_pools)
        ]

    def _widely_offered(self, templates: list[NodeTemplate]) -> list[NodeTemplate]:
        """The main pools must span all zones. Others need one, or two to survive a zone's loss."""
        widest = max((len(template.zones) for template in templates), default=0)
        if not self.rules.fills_every_zone:
            widest = min(widest, 2 if self.rules.survive is Survive.zone else 1)
        return [template for template in templates if len(template.zones) >= widest]

    def _is_system_type(self, template: NodeTemplate) -> bool:
        return not self.system_pool or self.system_pool.takes(template.offer)

    def _is_legal(self, pools: Sequence[Pool]) -> bool:
        return not self.system_pool or self.system_pool.among(pools) is not None

    def _splits(
        self, sizer: PoolSizer, frontier: list[NodeTemplate], ceiling: float
    ) -> list[Choice]:
        """Splits the workloads in two at the most promising point, by memory per core or size."""
        cuts = [
            cut
            for order in (lambda w: w.memory / (w.cpu or 1), lambda w: w.cpu + (w.memory >> 22))
            for cut in self._cuts(sizer, frontier, sorted(self.pods, key=order))
        ]
        for estimate, first, second in sorted(cuts, key=lambda cut: cut[0]):
            if estimate >= ceiling:
                break
            if not any(rules_across(first, second)) and not any(rules_across(second, first)):
                return self._split(first, second)
        return []

    def _cuts(
        self, sizer: PoolSizer, frontier: list[NodeTemplate], ordered: list[Workload]
    ) -> Iterator[tuple[float, list[Workload], list[Workload]]]:
        before = self._estimates(sizer, frontier, ordered)
        after = self._estimates(sizer, frontier, ordered[::-1])
        for at in range(1, len(ordered), max(1, len(ordered) // CUTS_TRIED)):
            yield before(at) + after(len(ordered) - at), ordered[:at], ordered[at:]

    def _estimates(
        self, sizer: PoolSizer, frontier: list[NodeTemplate], ordered: list[Workload]
    ) -> Callable[[int], float]:
        """Returns a function: the cost of the first N workloads, if they packed perfectly."""
        width = len(sizer.demand.resources)
        totals, largest = [[0] * width], [[0] * width]
        for workload in ordered:
            needs = sizer.shapes.of[workload].needs
            totals.append(list(map(add, totals[-1], (need * workload.replicas for need in needs))))
            largest.append(list(map(max, largest[-1], needs)))
        spare = self.rules.survive is not Survive.none

        def nodes(count: int, template: NodeTemplate) -> int:
            pairs = zip(totals[count], template.available, strict=True)
            return math.ceil(max(total / has for total, has in pairs if total)) + spare

        return lambda count: min(
            (
                self.node_cost(c) * nodes(count, c)
                for c in frontier
                if fits(largest[count], c.available)
            ),
            default=math.inf,
        )

    def _split(self, first: list[Workload], second: list[Workload]) -> list[Choice]:
        beyond = self.rules.other_pools.zones if self.rules.other_pools else ()
        others = OtherPools((*self.rules.zones, *beyond), are_selected=True, are_tainted=False)
        rules = replace(self.rules, other_pools=others)
        try:
            one = replace(self, pods=first, rules=rules, most_pools=self.most_pools - 1).best()
            other = replace(
                self,
                pods=second,
                rules=replace(rules, min_nodes=1, fills_every_zone=False),
                most_pools=self.most_pools - len(one.pools),
                system_pool=None,
            ).best()
        except NoPlan:
            return []
        return [Choice(one.usd_per_month + other.usd_per_month, one.sets + other.sets)]
