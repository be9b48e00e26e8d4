"""Packs groups of identical pods onto identical nodes.

Amounts are integers, each share is one integer divided by another, and no ordering has ties, so the
calculator page can repeat a packing exactly. The time is about linear in the number of groups.
"""

import math
from bisect import bisect_left, bisect_right, insort
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate
from operator import le
from typing import NamedTuple

from catalog.planning.resources import CPU, MEMORY, PODS, RESOURCES, Resources, ceil_div

SHAPES_TRIED = 12  # shapes tried in a gap before skipping to smaller ones that are sure to fit
# Up to here, plain first-fit decreasing is tried as well. It saved a node on 19 of 300 seeded
# demands of 4 to 12 shapes.
FEW_SHAPES = 50
"""Beyond this many, packing is too slow to do twice, or again for each type of a like size."""


class Shape(NamedTuple):
    """What a pod asks for.

    `marks` and `avoids` are bit masks for anti-affinity and host ports. Two pods cannot share a
    node if one avoids a bit that the other marks.
    """

    cpu: int
    memory: int
    pods: int = 1
    gpus: int = 0
    marks: int = 0
    avoids: int = 0
    others: tuple[int, ...] = ()
    """Further resources, in an order that the caller chooses and the room shares."""

    @property
    def needs(self) -> tuple[int, ...]:
        return self.cpu, self.memory, self.pods, self.gpus, *self.others

    @property
    def is_one_per_node(self) -> bool:
        return bool(self.marks & self.avoids)


class Layout(NamedTuple):
    """A number of nodes that each hold the same pods."""

    nodes: int
    pods: dict[Shape, int]


def copies(shape: Shape, room: Sequence[int]) -> int:
    """How many such pods the room holds."""
    most = min(room[PODS], 1) if shape.marks & shape.avoids else room[PODS]
    for need, free in zip(shape.needs, room, strict=True):
        if need * most > free:
            most = free // need
    return most


class Demand:
    """The pods to place. The order of the groups does not matter."""

    def __init__(self, groups: Iterable[tuple[Shape, int]], others: Sequence[str] = ()) -> None:
        """`others` names the shapes' further resources."""
        self.resources = (*RESOURCES, *others)
        self.counts: Counter[Shape] = Counter()
        for shape, count in groups:
            self.counts[shape] += count
        self.shapes = sorted(self.counts)
        self.needs = [shape.needs for shape in self.shapes]
        self.totals = [0] * len(self.resources)
        for shape, needs in zip(self.shapes, self.needs, strict=True):
            for resource, need in enumerate(needs):
                self.totals[resource] += need * self.counts[shape]
        self.one_per_node = self._one_per_node()
        self._known: dict[tuple[int, int], float] = {}

    @cached_property
    def largest(self) -> list[int]:
        """The most that any pod asks of each resource."""
        return [sizes[0][0] if sizes else 0 for sizes in self._sizes]

    def lower_bound(self, room: Resources) -> int:
        """A number of nodes that no packing goes below. Every pod must fit the room."""
        return math.ceil(max(self._nodes_by_limit(room)))

    def limited_by(self, room: Resources) -> str:
        """The resource that runs out first. A tie goes to the earlier one in `resources`."""
        nodes = self._nodes_by_limit(room)
        return (*self.resources, "anti-affinity")[nodes.index(max(nodes))]

    def _nodes_by_limit(self, room: Resources) -> list[float]:
        apart = self.one_per_node[0][0] if self.one_per_node else 0
        return [*(self._nodes_for(r, amount) for r, amount in enumerate(room)), apart]

    def _nodes_for(self, resource: int, amount: int) -> float:
        """The larger of two bounds: by the total, and by how many large pods one node holds."""
        if not self.totals[resource]:
            return 0
        if (resource, amount) not in self._known:
            by_size = max(pods / (amount // size) for size, pods in self._sizes[resource])
            self._known[resource, amount] = max(by_size, self.totals[resource] / amount)
        return self._known[resource, amount]

    @cached_property
    def _sizes(self) -> list[list[tuple[int, int]]]:
        """Each size asked of each resource, with the number of pods that ask for that or more."""
        tables = []
        for resource in range(len(self.resources)):
            asked: Counter[int] = Counter()
            for shape, needs in zip(self.shapes, self.needs, strict=True):
                asked[needs[resource]] += self.counts[shape]
            sizes = sorted(filter(None, asked), reverse=True)
            tables.append(list(zip(sizes, accumulate(asked[size] for size in sizes), strict=True)))
        return tables

    def _one_per_node(self) -> list[tuple[int, int]]:
        """For each one-per-node shape, the nodes that its rule needs and its index in `shapes`."""
        rules = {
            i: _bits(s.marks & s.avoids) for i, s in enumerate(self.shapes) if s.is_one_per_node
        }
        pods: Counter[int] = Counter()
        for index, bits in rules.items():
            pods.update(dict.fromkeys(bits, self.counts[self.shapes[index]]))
        return sorted(((max(pods[b] for b in bits), i) for i, bits in rules.items()), reverse=True)


def _bits(mask: int) -> list[int]:
    bits = []
    while mask:
        bits.append(mask.bit_length() - 1)
        mask ^= 1 << bits[-1]
    return bits


def node_count(layouts: Iterable[Layout]) -> int:
    return sum(layout.nodes for layout in layouts)


def pack(demand: Demand, room: Resources) -> list[Layout]:
    """Place every pod, on as many nodes as that takes. Each must fit an empty node."""

    def run(fill: Callable[[_Packer], None]) -> list[Layout]:
        packer = _Packer(demand, room, is_open_ended=True)
        layouts = packer.run(fill, [Layout(demand.totals[PODS], {})])
        return [layout for layout in layouts if layout.pods]

    balanced = run(_Packer.fill_balanced)
    if len(demand.counts) > FEW_SHAPES or node_count(balanced) == demand.lower_bound(room):
        return balanced
    return min(balanced, run(_Packer.fill_largest_first), key=node_count)


def top_up(
    demand: Demand, room: Resources, nodes: list[Layout]
) -> tuple[list[Layout], Counter[Shape]]:
    """The nodes with as much of the demand added as they take, and the pods that are left."""
    if not demand.counts:
        return nodes, Counter()
    results = []
    for fill in (_Packer.fill_balanced, _Packer.fill_largest_first):
        packer = _Packer(demand, room, is_open_ended=False)
        layouts = packer.run(fill, nodes)
        left = +Counter(dict(zip(demand.shapes, packer.left, strict=True)))
        if not left or len(demand.counts) > FEW_SHAPES:
            return layouts, left
        results.append((sum(packer.totals[r] / room[r] for r in packer.resources), layouts, left))
    _, layouts, left = min(results, key=lambda result: result[0])
    return layouts, left


class _Packer:
    """Fills one node, repeats that node for as long as the pods last, and starts again.

    A shape is known by its index in `demand.shapes`. It waits in the queue of its dominant resource
    (the one of which it takes the largest share of a node). Each queue is ordered by that share.
    """

    def __init__(self, demand: Demand, room: Resources, *, is_open_ended: bool) -> None:
        self.room, self.is_open_ended = room, is_open_ended
        self.shapes, self.needs = demand.shapes, demand.needs
        self.one_per_node = demand.one_per_node
        self.left = [demand.counts[shape] for shape in self.shapes]
        self.totals = list(demand.totals)
        self.resources = [resource for resource, total in enumerate(self.totals) if total]
        self.queues: dict[int, list[tuple[float, int]]] = {r: [] for r in self.resources}
        self.largest_share: list[tuple[int, float]] = []
        for index, needs in enumerate(self.needs):
            shares = [needs[r] / room[r] for r in self.resources]
            share = max(shares)
            resource = self.resources[shares.index(share)]
            self.largest_share.append((resource, share))
            self.queues[resource].append((share, index))
        for queue in self.queues.values():
            queue.sort()

        # The node that is being filled.
        self.free = list(room)
        self.marks = 0
        self.placed: dict[int, int] = {}

    def run(self, fill: Callable[["_Packer"], None], starts: list[Layout]) -> list[Layout]:
        layouts = []
        for unfilled, present in starts:
            free, marks = list(self.room), 0
            for shape, count in present.items():
                free = [has - need * count for has, need in zip(free, shape.needs, strict=True)]
                marks |= shape.marks
            while unfilled and self.totals[PODS]:
                nodes = self._fill_alike(fill, free, marks, unfilled)
                pods = dict(present)
                for index, count in self.placed.items():
                    pods[self.shapes[index]] = pods.get(self.shapes[index], 0) + count
                layouts.append(Layout(nodes, pods))
                unfilled -= nodes
            if unfilled:
                layouts.append(Layout(unfilled, present))
        return layouts

    def _fill_alike(
        self, fill: Callable[["_Packer"], None], free: list[int], marks: int, most: int
    ) -> int:
        """Fills one node, and returns how many nodes, up to `most`, get the same pods."""
        self.free, self.marks, self.placed = list(free), marks, {}
        nodes = min(most, self._place_one_per_node())
        fill(self)
        for index, count in self.placed.items():
            if self.left[index] and self.shapes[index].is_one_per_node:
                resource, share = self.largest_share[index]
                insort(self.queues[resource], (share, index))
            nodes = min(nodes, 1 + self.left[index] // count)
        if nodes > 1:
            for index, count in self.placed.items():
                self._take(index, count * (nodes - 1))
        for r in self.resources:
            self.totals[r] -= (free[r] - self.free[r]) * nodes
        return nodes

    def fill_balanced(self) -> None:
        """Draw from the queue of the resource that most needs using up.

        That is the one with the highest product of its free share here and the nodes' worth of it
        still to place, which pairs CPU-heavy with memory-heavy pods, and large with small ones.
        A draw takes half of the copies that would fit, to leave room for such partners.
        """
        free, room = self.free, self.room
        worth = {r: self.totals[r] / room[r] for r in self.resources if self.queues[r]}
        while worth and free[PODS]:
            resource = max(worth, key=lambda r: free[r] / room[r] * worth[r])
            index = self._largest_that_fits(resource)
            if index is None:
                del worth[resource]
            else:
                self._place(index, ceil_div(self._copies(index), 2))

    def fill_largest_first(self) -> None:
        waiting = [entry for queue in self.queues.values() for entry in queue]
        for _, index in sorted(waiting, reverse=True):
            self._place(index, self._copies(index))

    def _place_one_per_node(self) -> int:
        """Places the one-per-node pods that need every node still to come.

        Returns how many nodes may look like this one before the next such pod is due. If the
        number of nodes is fixed, no node may be skipped, so all such pods are due at once.
        """
        to_come = max(ceil_div(self.totals[r], self.room[r]) for r in self.resources)
        for nodes_needed, index in self.one_per_node:
            if self.is_open_ended and nodes_needed < to_come:
                return to_come - nodes_needed
            if self.left[index]:
                self._place(index, self._copies(index))
        return self.totals[PODS]

    def _largest_that_fits(self, resource: int) -> int | None:
        queue, free, room = self.queues[resource], self.free, self.room
        may_fit = free[resource] / room[resource]
        will_fit = min(free[CPU] / (room[CPU] or 1), free[MEMORY] / (room[MEMORY] or 1))
        end = len(queue)
        for share in (may_fit, will_fit):
            end = bisect_right(queue, (share, len(self.shapes)), hi=end)
            start = max(0, end - SHAPES_TRIED)
            for _, index in reversed(queue[start:end]):
                if (
                    all(map(le, self.needs[index], free))
                    and not self.shapes[index].avoids & self.marks
                ):
                    return index
            end = start
        return None

    def _copies(self, index: int) -> int:
        """As `copies` in what is free, looking only at the resources that are asked for."""
        shape, needs, free = self.shapes[index], self.needs[index], self.free
        most = min(free[PODS], 1) if shape.marks & shape.avoids else free[PODS]
        for r in self.resources:
            if needs[r] * most > free[r]:
                most = free[r] // needs[r]
        return most

    def _place(self, index: int, most: int) -> None:
        shape, count = self.shapes[index], min(most, self.left[index])
        if not count or shape.avoids & self.marks:
            return
        for r in self.resources:
            self.free[r] -= self.needs[index][r] * count
        self.marks |= shape.marks
        self.placed[index] = self.placed.get(index, 0) + count
        self._take(index, count)
        if shape.marks & shape.avoids and self.left[index]:
            self._dequeue(index)  # until the next node, or it would hide those that still fit

    def _take(self, index: int, count: int) -> None:
        self.left[index] -= count
        if not self.left[index]:
            self._dequeue(index)

    def _dequeue(self, index: int) -> None:
        resource, share = self.largest_share[index]
        queue = self.queues[resource]
        del queue[bisect_left(queue, (share, index))]
