"""The cheapest pools that pass the replay, for one group of workloads."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from catalog.planning.model import NodeTemplate, Pool
from catalog.planning.scheduling.sizing import ReplaySizer
from catalog.planning.search.best_first import best_pools
from catalog.planning.search.splits import SplitSearch
from catalog.platforms.generic import SystemPool

AS_CHEAP = 1.01
"""Pools within this multiple of the lowest cost count as equally cheap."""
SPLIT_MUST_COST = 0.95
"""Of a single pool. Nothing ties a pod to either half of a split, so it must pay for that."""
SENSIBLE_NODES = range(3, 101)
FIRST_CEILING = 1.1
"""The first round looks no further than this multiple of the lowest estimate."""
STEPS_TO_SEARCH = 300_000
"""After this many steps of replay no more types are tried. Only a large cluster gets that far."""
STEPS_TO_GIVE_UP = 30_000_000


@dataclass(frozen=True)
class PoolSearch:
    templates: Sequence[NodeTemplate]
    """The types that the pods may run on. Some may be too small for some pods."""
    sizer: ReplaySizer
    node_cost: Callable[[NodeTemplate], float]
    may_split: bool = False
    system_pool: SystemPool | None = None
    """Set if one of the pools must be the system pool."""

    def best(self) -> list[Pool] | None:
        """One pool, or two where that pays. None if no number of nodes passes."""
        if not (single := self._single_pool()):
            return None
        if not self.may_split:
            return [single]
        splits = SplitSearch(self.sizer, self.node_cost, self.system_pool)
        ceiling = SPLIT_MUST_COST * self.cost([single])
        return splits.cheapest(self.templates, single, ceiling) or [single]

    def cost(self, pools: Sequence[Pool]) -> float:
        return sum(self.node_cost(pool.template) * pool.nodes for pool in pools)

    def _can_be_system_pool(self, template: NodeTemplate) -> bool:
        return not self.system_pool or self.system_pool.takes(template.offer)

    def _single_pool(self) -> Pool | None:
        """Screens the types under a rising ceiling, until the best of them is confirmed."""
        sizer, price = self.sizer, cache(self.node_cost)
        able = [t for t in self.templates if not t.shortage and self._can_be_system_pool(t)]
        hopeless = max((price(t) * sizer.most_useful(t) for t in able), default=0)
        ceiling = FIRST_CEILING * min((price(t) * sizer.estimate(t) for t in able), default=0)
        first_step, rise = sizer.replay.steps, FIRST_CEILING
        last_step = first_step + STEPS_TO_SEARCH * sizer.replay.effort
        while True:
            found: dict[Pool, NodeTemplate] = {}
            for template, pool in best_pools(
                able, sizer, lambda t, nodes: price(t) * nodes, 1, AS_CHEAP - 1, ceiling
            ):
                if pool:
                    found[pool] = template
                if found and sizer.replay.steps > last_step:
                    able, last_step = list(found.values()), math.inf
                    break
            if not found:
                if ceiling >= hopeless or sizer.replay.steps > first_step + STEPS_TO_GIVE_UP:
                    return None
                ceiling, rise = (ceiling or hopeless) * rise, rise**2
            elif (as_cheap := AS_CHEAP * min(self.cost([pool]) for pool in found)) > ceiling:
                ceiling = as_cheap
            else:
                best = self._preferred([pool for pool in found if self.cost([pool]) <= as_cheap])
                # With its largest disks first, or a failure would be met again with every size.
                if sizer.confirms([replace(best, template=found[best])]) and sizer.confirms([best]):
                    return best

    def _preferred(self, pools: Sequence[Pool]) -> Pool:
        """Of equally cheap pools: a faster CPU, then a sensible node count, then a newer type."""

        def merits(pool: Pool) -> tuple[float, ...]:
            off = max(0, SENSIBLE_NODES.start - pool.nodes, pool.nodes - SENSIBLE_NODES[-1])
            offer = pool.offer
            return -(offer.cpu_score or 0), off, -(offer.generation or 0), self.cost([pool])

        return min(pools, key=merits)
