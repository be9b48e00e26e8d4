"""Two pools in place of one: small nodes beside large ones, or CPU-heavy beside memory-heavy.

The scheduler may put any pod in either, so most splits that could hold the pods fail the replay.
Those with the most room to spare are tried first, and each that passes lowers the price to beat.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations_with_replacement
from operator import ge
from typing import NamedTuple

from catalog.planning.model import NodeTemplate, Pool, Survive
from catalog.planning.resources import fits
from catalog.planning.scheduling.sizing import ReplaySizer
from catalog.platforms.generic import SystemPool

MOST_TYPES = 16
COUNTS_TRIED = 12
"""Of the dearer type in a pair. The cheaper one gets the rest of the money."""
WORTH_ANOTHER_TRY = 0.99
STEPS_TO_SPLIT = 70_000


class _Split(NamedTuple):
    fullness: float
    """The share of the scarcest resource that the pods take after the worst loss."""
    counts: tuple[tuple[NodeTemplate, int], ...]


class SplitSearch:
    def __init__(
        self,
        sizer: ReplaySizer,
        node_cost: Callable[[NodeTemplate], float],
        system_pool: SystemPool | None,
    ) -> None:
        self.sizer, self.node_cost, self.system_pool = sizer, node_cost, system_pool
        self.demand, self.rules = sizer.packer.demand, sizer.packer.rules
        self.asked = [resource for resource, total in enumerate(self.demand.totals) if total]

    def cheapest(
        self, templates: Sequence[NodeTemplate], single: Pool, ceiling: float
    ) -> list[Pool] | None:
        """A split that costs less than `ceiling`, and strands only workloads that `single` does."""
        sizer = self.sizer
        last_step = sizer.replay.steps + STEPS_TO_SPLIT * sizer.replay.effort
        types, screened = self._promising(templates, ceiling), []
        to_beat, splits = ceiling, self._splits(types, ceiling)
        while splits and sizer.replay.steps < last_step:
            pools = _balanced(splits.pop().counts)
            if self._is_legal(pools) and sizer.passes(pools):
                screened.append(sizer.with_smallest_disks(*pools))
                to_beat = min(to_beat, self._cost(pools)) * WORTH_ANOTHER_TRY
                splits = self._splits(types, to_beat)
        may_strand = sizer.stranded([single]).keys()
        for pools in sorted(screened, key=self._cost):
            is_cheap = self._cost(pools) <= ceiling
            if is_cheap and sizer.confirms(pools) and sizer.stranded(pools).keys() <= may_strand:
                return pools
        return None

    def _cost(self, pools: Sequence[Pool]) -> float:
        return sum(self.node_cost(pool.template) * pool.nodes for pool in pools)

    def _is_legal(self, pools: Sequence[Pool]) -> bool:
        zones = {zone for pool in pools for zone in pool.nodes_by_zone}
        return (
            sum(pool.nodes for pool in pools) >= self.rules.min_nodes
            and (not self.rules.fills_every_zone or zones.issuperset(pools[0].template.zones))
            and (not self.system_pool or self.system_pool.among(pools) is not None)
        )

    def _promising(self, templates: Sequence[NodeTemplate], ceiling: float) -> list[NodeTemplate]:
        """MOST_TYPES types, dearest first: in turn the best value overall and for each resource."""
        types = [each for each in self._undominated(templates) if self.node_cost(each) < ceiling]
        totals = self.demand.totals

        def by_value(resources: Sequence[int]) -> list[NodeTemplate]:
            def price(each: NodeTemplate) -> float:
                share = min(each.available[r] / totals[r] for r in resources)
                # The loss to survive takes away one such node.
                nodes = 1 / (share or 1e-9) + (self.rules.survive is not Survive.none)
                return self.node_cost(each) * nodes

            return sorted(types, key=price)

        rankings = [by_value(self.asked), *(by_value([resource]) for resource in self.asked)]
        in_turn = dict.fromkeys(each for tier in zip(*rankings, strict=True) for each in tier)
        return sorted(list(in_turn)[:MOST_TYPES], key=self.node_cost, reverse=True)

    def _undominated(self, templates: Sequence[NodeTemplate]) -> Iterator[NodeTemplate]:
        """Drops each type that holds no pod, or for which another gives as much for no more."""
        kept: list[list[int]] = []
        fastest_first = sorted(templates, key=lambda each: -(each.offer.cpu_score or 0))
        for each in sorted(fastest_first, key=self.node_cost):
            is_system = bool(self.system_pool and self.system_pool.takes(each.offer))
            merits = [*map(min, each.available, self.demand.totals), len(each.zones), is_system]
            if any(all(map(ge, theirs, merits)) for theirs in kept):
                continue
            if any(fits(needs, each.available) for needs in self.demand.needs):
                kept.append(merits)
                yield each

    def _splits(self, types: Sequence[NodeTemplate], ceiling: float) -> list[_Split]:
        """The most nodes of two types that the money buys, with the emptiest split last."""
        splits, prices = [], {each: self.node_cost(each) for each in types}
        for first, second in combinations_with_replacement(types, 2):
            # One type makes two pools only to get round a rule that zones be equal.
            is_pointless = first is second and not first.has_equal_zones
            if is_pointless or (first.shortage and second.shortage) or not prices[second]:
                continue
            most = int((ceiling - prices[second]) // prices[first])
            for wanted in range(1, most + 1, math.ceil(most / COUNTS_TRIED) or 1):
                nodes = first.creatable(wanted)
                rest = int((ceiling - nodes * prices[first]) // prices[second])
                while rest > 0 and second.creatable(rest) != rest:
                    rest -= 1
                counts = (first, nodes), (second, rest)
                if rest > 0 and (fullness := self._fullness(counts)) <= 1:
                    splits.append(_Split(fullness, counts))
        return sorted(dict.fromkeys(splits), key=lambda split: -split.fullness)

    def _fullness(self, counts: Sequence[tuple[NodeTemplate, int]]) -> float:
        """As `ReplaySizer.estimate` does, it expects part of a large pod's size to go unused."""
        (first, firsts), (second, seconds) = counts
        survive, fullness = self.rules.survive, 0.0
        for resource in self.asked:
            unused = self.demand.largest[resource] / 4
            one, other = (max(0, t.available[resource] - unused) for t in (first, second))
            has = one * firsts + other * seconds
            lost = 0 if survive is Survive.none else max(one, other)
            if survive is Survive.zone:
                lost = max(lost, has / len(first.zones))
            fullness = max(fullness, self.demand.totals[resource] / max(has - lost, 1e-9))
        return fullness


def _balanced(counts: Sequence[tuple[NodeTemplate, int]]) -> list[Pool]:
    """A pool with fewer nodes than zones goes where the other has left a gap.

    The extra nodes of larger pools all go to the first zones, as the cloud may put them there.
    """
    pools, turn = [], 0
    for template, nodes in sorted(counts, key=lambda count: -count[1]):
        zones = len(template.zones)
        pools.append(Pool.balanced(template, nodes, turn if nodes < zones else 0))
        turn = turn + nodes if nodes < zones else max(turn, nodes % zones)
    return pools
