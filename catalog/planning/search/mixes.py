"""Mixes of types for a small cluster, where a single node is a large part of the bill.

Branch and bound lists the mixes whose capacity could be enough, and the sizer tries them,
cheapest first.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from operator import ge, itemgetter

from catalog.planning.model import NodeTemplate, Pool, Survive
from catalog.planning.packing.bin_packing import FEW_SHAPES, Shape, copies
from catalog.planning.packing.sizing import PoolSizer
from catalog.planning.resources import fits

MOST_TYPES = 20
SHAPES_COUNTED = 8
WORTH_A_POOL = 1.005
"""A mix of more types is sought only where it would cut the cost by this factor."""
LISTING_STEPS = 15_000
MIXES_TRIED = 300
MOST_NODES = 40

Mix = tuple[tuple[int, int], ...]
"""Pairs of a type's index and its number of nodes."""


def undominated(
    sizer: PoolSizer,
    templates: Sequence[NodeTemplate],
    node_cost: Callable[[NodeTemplate], float],
    is_preferred: Callable[[NodeTemplate], bool],
) -> list[NodeTemplate]:
    """Drops each type for which another gives at least as much of everything at no higher price."""
    kept: list[tuple[NodeTemplate, list[int]]] = []
    totals = sizer.demand.totals
    for template in sorted(templates, key=lambda c: (node_cost(c), -(c.offer.generation or 0))):
        merits = [
            *map(min, template.available, totals),
            len(template.zones),
            is_preferred(template),
        ]
        if not any(all(map(ge, theirs, merits)) for _, theirs in kept):
            kept.append((template, merits))
    return [template for template, _ in kept]


class MixSearch:
    def __init__(
        self,
        sizer: PoolSizer,
        templates: Sequence[NodeTemplate],
        node_cost: Callable[[NodeTemplate], float],
        is_legal: Callable[[Sequence[Pool]], bool],
    ) -> None:
        self.sizer, self.templates = sizer, templates
        self.node_cost, self.is_legal = node_cost, is_legal

    def cheaper(self, ceiling: float, most_pools: int) -> Iterator[list[Pool]]:
        """For one pool, then two and so on, the cheapest mix found that beats all before it."""
        if not 0 < len(self.sizer.demand.shapes) <= FEW_SHAPES:
            return
        bounds = _CapacityBounds(self.sizer, self.templates, self.node_cost, ceiling)
        for pool_count in range(1, min(most_pools, len(bounds.types)) + 1):
            for cost, mix in sorted(bounds.mixes(pool_count, ceiling / WORTH_A_POOL))[:MIXES_TRIED]:
                pools = _balanced([(bounds.types[at], nodes) for at, nodes in mix])
                if self.is_legal(pools) and self.sizer.holds(pools):
                    ceiling = cost
                    yield pools
                    break


def _balanced(counts: list[tuple[NodeTemplate, int]]) -> list[Pool]:
    """A pool with fewer nodes than zones goes where the others have left a gap.

    The extra nodes of larger pools all go to the first zones, as the cloud may put them there.
    """
    pools, turn = [], 0
    for template, nodes in sorted(counts, key=lambda count: -count[1]):
        zones = len(template.zones)
        pools.append(Pool.balanced(template, nodes, turn if nodes < zones else 0))
        turn = turn + nodes if nodes < zones else max(turn, nodes % zones)
    return pools


class _CapacityBounds:
    """Totals that any mix must reach: of each resource, and of places for the largest pods."""

    def __init__(
        self,
        sizer: PoolSizer,
        templates: Sequence[NodeTemplate],
        node_cost: Callable[[NodeTemplate], float],
        ceiling: float,
    ) -> None:
        self.sizer = sizer
        supply = {c: self._supply(c) for c in templates if node_cost(c) < ceiling}
        useful = [template for template, shares in supply.items() if shares[0]]
        self.types = sorted(_promising(useful, supply, node_cost), key=node_cost, reverse=True)
        self.costs = [node_cost(template) for template in self.types]
        self.supply = [supply[template] for template in self.types]
        self.best_rates = [
            [
                min(
                    cost / share if share else math.inf
                    for cost, share in zip(self.costs[at:], shares, strict=True)
                )
                for shares in zip(*self.supply[at:], strict=True)
            ]
            for at in range(len(self.types))
        ]

    def _supply(self, template: NodeTemplate) -> list[float]:
        """The share of each total that one node supplies. The first is 0 if no pod fits at all."""
        demand, room = self.sizer.demand, template.available
        places = {shape: copies(shape, room) for shape in demand.shapes}
        most = [
            sum(min(places[shape], demand.counts[shape]) * shape.needs[r] for shape in places)
            for r in range(len(room))
        ]
        resources = [
            min(room[r], most[r]) / total for r, total in enumerate(demand.totals) if total
        ]
        placed = []
        for shape in self._counted_shapes():
            no_smaller = sum(
                n for other, n in demand.counts.items() if fits(shape.needs, other.needs)
            )
            placed.append(copies(shape._replace(avoids=0), room) / no_smaller)
        apart = [1 / nodes for nodes, _ in demand.one_per_node[:1]]
        least = 1 / self.sizer.rules.min_nodes if self.sizer.rules.survive is Survive.none else 1
        return [any(places.values()) * least, *resources, *placed, *apart]

    def _counted_shapes(self) -> list[Shape]:
        demand = self.sizer.demand

        def size(shape: Shape) -> float:
            return max(
                need / total
                for need, total in zip(shape.needs, demand.totals, strict=True)
                if total
            )

        return sorted(demand.shapes, key=size, reverse=True)[:SHAPES_COUNTED]

    def mixes(self, pool_count: int, ceiling: float) -> Iterator[tuple[float, Mix]]:
        """The mixes of exactly `pool_count` types that cost less than `ceiling`."""
        steps, rules = count(), self.sizer.rules
        has_spare = rules.survive is not Survive.none

        def extend(
            mix: Mix, cost: float, lacking: list[float], lost: list[float]
        ) -> Iterator[tuple[float, Mix]]:
            """`lost` is the most that one node's loss takes from each total."""
            is_last = len(mix) + 1 == pool_count
            free_nodes = MOST_NODES - sum(nodes for _, nodes in mix)
            for at in range(mix[-1][0] + 1 if mix else 0, len(self.types)):
                rates = zip(lacking, lost, self.best_rates[at], strict=True)
                least_more = max(
                    ((a + b) * rate for a, b, rate in rates if a + b > 1e-9), default=0
                )
                if cost + least_more >= ceiling or next(steps) >= LISTING_STEPS:
                    return
                supply = self.supply[at]
                worst = list(map(max, lost, supply)) if has_spare else lost
                fewest = _nodes_to_cover(lacking, worst, supply) if is_last else 1
                for nodes in range(fewest, free_nodes + 1):
                    total = cost + nodes * self.costs[at]
                    if total >= ceiling:
                        break
                    if self.types[at].creatable(nodes) != nodes:
                        continue
                    if is_last:
                        yield total, (*mix, (at, nodes))
                    else:
                        rest = [a - nodes * b for a, b in zip(lacking, supply, strict=True)]
                        yield from extend((*mix, (at, nodes)), total, rest, worst)

        width = len(self.supply[0])
        yield from extend((), 0, [1.0] * width, [0.0] * width)


def _nodes_to_cover(lacking: list[float], lost: list[float], supply: list[float]) -> int:
    nodes = 1
    for short, more, share in zip(lacking, lost, supply, strict=True):
        if short + more > 1e-9:
            nodes = max(
                nodes, math.ceil((short + more) / share - 1e-9) if share else MOST_NODES + 1
            )
    return nodes


def _promising(
    templates: list[NodeTemplate],
    supply: dict[NodeTemplate, list[float]],
    node_cost: Callable[[NodeTemplate], float],
) -> list[NodeTemplate]:
    """Picks MOST_TYPES types, taking in turn the best value overall and for each total."""
    if len(templates) <= MOST_TYPES:
        return templates
    width = len(supply[templates[0]])

    def by_value(share: Callable[[list[float]], float]) -> list[NodeTemplate]:
        return sorted(templates, key=lambda c: node_cost(c) / (min(1, share(supply[c])) or 1e-9))

    rankings = [by_value(min), *(by_value(itemgetter(at)) for at in range(width))]
    in_turn = (template for tier in zip(*rankings, strict=True) for template in tier)
    return list(dict.fromkeys(in_turn))[:MOST_TYPES]
