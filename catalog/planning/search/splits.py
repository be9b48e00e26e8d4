"""Two pools in place of one: small nodes beside large ones, or CPU-heavy beside memory-heavy.

The scheduler may put any pod in either, so most splits that could hold the pods fail the replay.
The usual winner is a pool that is a little too small, with one or two smaller nodes beside it.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from operator import ge
from typing import NamedTuple

from catalog.planning.model import NodeTemplate, Pool, Survive
from catalog.planning.resources import fits
from catalog.planning.scheduling.sizing import COUNT_STEP, ReplaySizer
from catalog.platforms.generic import SystemPool

MOST_TYPES = 24
AS_LARGE = 0.96
"""A type with this share of another's resources, for no more money, stands in for it."""
SIDE_COUNTS = (1, 2, 3, *(3 * round(1.6**power) for power in range(1, 15)))
"""Of the pool with fewer nodes."""
UNUSED_SHARE = 1 / 5
"""Of the largest pod, on each node. Splits with less room than that hardly ever pass: leaving them
out saves seven trials in ten, and costs under 0.1%."""
STEPS_OF_A_ROUND, STEPS_TO_SPLIT = 60_000, 300_000


class _Split(NamedTuple):
    cost: float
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
        """A split that costs less than `ceiling`, and strands only workloads that `single` does.

        A round takes as many of the emptiest splits as it can afford, and tries them from the
        cheapest up. If one passes, the next round looks below its price.
        """
        replay = self.sizer.replay
        last_step = replay.steps + STEPS_TO_SPLIT * replay.effort
        in_a_round = math.ceil(STEPS_OF_A_ROUND * replay.effort / replay.steps_of_a_trial([single]))
        splits, best = self._splits(self._promising(templates, ceiling), ceiling), None
        while replay.steps < last_step:
            for split in sorted(splits[:in_a_round], key=lambda split: split.cost):
                if replay.steps < last_step and (pools := self._confirmed(split, single)):
                    best = pools
                    splits = [each for each in splits[in_a_round:] if each.cost < split.cost]
                    break
            else:
                break
        return best

    def _confirmed(self, split: _Split, single: Pool) -> list[Pool] | None:
        sizer, pools = self.sizer, _balanced(split.counts)
        if not (self._is_legal(pools) and sizer.passes(pools)):
            return None
        pools, may_strand = sizer.with_smallest_disks(*pools), sizer.stranded([single]).keys()
        if sizer.confirms(pools) and sizer.stranded(pools).keys() <= may_strand:
            return pools
        return None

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
            nearly = [AS_LARGE * merit for merit in merits]
            if any(all(map(ge, theirs, nearly)) for theirs in kept):
                continue
            if any(fits(needs, each.available) for needs in self.demand.needs):
                kept.append(merits)
                yield each

    def _splits(self, types: Sequence[NodeTemplate], ceiling: float) -> list[_Split]:
        """Those that the money buys and that have room enough, the emptiest first."""
        splits: dict[frozenset[tuple[NodeTemplate, int]], _Split] = {}
        prices = {each: self.node_cost(each) for each in types}
        room = {each: self._room(each) for each in types}
        for main, side in product(types, repeat=2):
            # One type makes two pools only to get round a rule that zones be equal.
            is_pointless = main is side and not main.has_equal_zones
            if is_pointless or (main.shortage and side.shortage) or not prices[main]:
                continue
            for sides in sorted({side.creatable(count) for count in SIDE_COUNTS}):
                most = int((ceiling - sides * prices[side]) // prices[main])
                if most < sides:
                    break
                step = math.ceil(most * (COUNT_STEP - 1))
                for mains in range(most, sides - 1, -step):
                    counts = (main, mains), (side, sides)
                    fullness = self._fullness(room[main], mains, room[side], sides, len(main.zones))
                    if fullness > 1:
                        break
                    if main.creatable(mains) == mains:
                        cost = mains * prices[main] + sides * prices[side]
                        splits[frozenset(counts)] = _Split(cost, fullness, counts)
        return sorted(splits.values(), key=lambda split: split.fullness)

    def _room(self, template: NodeTemplate) -> list[float]:
        """What one node is expected to hold, as a share of each resource that the pods ask for."""
        demand, available = self.demand, template.available
        return [
            (available[r] - UNUSED_SHARE * min(available[r], demand.largest[r])) / demand.totals[r]
            for r in self.asked
        ]

    def _fullness(
        self, main: list[float], mains: int, side: list[float], sides: int, zones: int
    ) -> float:
        survive, least = self.rules.survive, math.inf
        for one, other in zip(main, side, strict=True):
            has = one * mains + other * sides
            lost = 0 if survive is Survive.none else max(one, other)
            least = min(least, has - (max(lost, has / zones) if survive is Survive.zone else lost))
        return 1 / max(least, 1e-9)


def _balanced(counts: Sequence[tuple[NodeTemplate, int]]) -> list[Pool]:
    """A pool with fewer nodes than zones goes where the other has left a gap.

    The cloud chooses where a larger pool's extra nodes go, and the replay allows for that.
    """
    pools, turn = [], 0
    for template, nodes in sorted(counts, key=lambda count: -count[1]):
        zones = len(template.zones)
        pools.append(Pool.balanced(template, nodes, turn if nodes < zones else 0))
        turn = turn + nodes if nodes < zones else max(turn, nodes % zones)
    return pools
