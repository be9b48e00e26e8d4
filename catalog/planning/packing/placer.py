"""Finds a node for every pod in a set of pools, as they stand or after a loss."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from catalog.planning.constraints import Zone
from catalog.planning.model import PlannedNode, Pool, Survive, Workload
from catalog.planning.packing.batches import Batch, FilledGroup, NodeGroup
from catalog.planning.packing.bin_packing import FEW_SHAPES, Layout, Shape, node_count, pack
from catalog.planning.packing.greedy import fill_greedily
from catalog.planning.packing.host_spreads import HostSpreads
from catalog.planning.packing.shapes import PodShapes
from catalog.planning.packing.zones import ZoneChoices, ZoneShortfall, ZoneSplit, ZoneSplitter
from catalog.planning.resources import MEMORY, PODS, Resources, fits
from catalog.planning.rules import PoolRules

AMPLE, AMPLE_POD_SLOTS = 2, 8
"""A resource is ample beyond this multiple of what an average node uses."""
NEAR_ENOUGH = 1.02
"""A standard room's packing is kept if its nodes are within this multiple of the lower bound."""


class Loss(NamedTuple):
    """The loss of one node of a pool in a zone or, if `pool` is None, of the whole zone."""

    zone: Zone
    pool: int | None = None

    def leaves(self, pools: Sequence[Pool]) -> list[Pool]:
        left = []
        for at, pool in enumerate(pools):
            nodes = Counter(pool.nodes_by_zone)
            nodes[self.zone] -= nodes[self.zone] if self.pool is None else at == self.pool
            left.append(Pool(pool.template, +nodes))
        return left


@dataclass(frozen=True)
class Placement:
    pools: Sequence[Pool]
    groups: list[FilledGroup]
    stranded: Counter[Workload]
    """The pods that a loss leaves waiting for a node in their zone."""

    def nodes(self) -> Iterator[PlannedNode]:
        """Every node, the empty ones too. Workloads of one shape were packed as one."""
        unused = [deque(_zones_in_turn(pool.nodes_by_zone)) for pool in self.pools]
        for group, layouts, batches in self.groups:
            waiting: defaultdict[Shape, deque[Batch]] = defaultdict(deque)
            for batch in batches:
                waiting[batch.shape].extend([batch] * batch.pods)
            spare = Layout(group.nodes - node_count(layouts), {})
            for layout in (*layouts, spare):
                for _ in range(layout.nodes):
                    held = [waiting[s].popleft() for s, n in layout.pods.items() for _ in range(n)]
                    pods = Counter(batch.workload for batch in held if not batch.is_stranded)
                    zone = group.zone or unused[group.pool].popleft()
                    yield PlannedNode(
                        group.pool, zone, tuple(sorted(pods.items(), key=lambda p: p[0].key))
                    )

    def workloads(self, pool: int) -> set[Workload]:
        return {b.workload for each in self.groups if each.group.pool == pool for b in each.batches}


def _rounded_down(amount: int, significant_bits: int) -> int:
    dropped = max(0, amount.bit_length() - significant_bits)
    return amount >> dropped << dropped


def _zones_in_turn(nodes_by_zone: Mapping[Zone, int]) -> Iterator[Zone]:
    for turn in range(max(nodes_by_zone.values(), default=0)):
        yield from (zone for zone, nodes in nodes_by_zone.items() if nodes > turn)


class Placer:
    def __init__(self, shapes: PodShapes, rules: PoolRules) -> None:
        self.shapes, self.rules = shapes, rules
        self.splitter = ZoneSplitter(shapes, spreads_volumes=rules.survive is not Survive.none)
        self.host_spreads = HostSpreads(shapes, rules.other_pools)
        self._whole = [Batch(w, shapes.of[w], w.replicas) for w in shapes.pods]
        self._packed: dict[Resources, list[Layout]] = {}

    def is_zonal(self, pools: Sequence[Pool]) -> bool:
        return bool(self.splitter.workloads) or any(pool.template.excluded_zones for pool in pools)

    def place(self, pools: Sequence[Pool], loss: Loss | None = None) -> Placement | None:
        """None if the pods do not fit."""
        split = self.split(pools)
        if isinstance(split, ZoneShortfall):
            return None
        left = loss.leaves(pools) if loss else pools
        groups = self._groups(left)
        batches, stranded = self._batches(split), Counter[Workload]()
        if loss:
            batches, stranded = self._after(loss, batches, groups, pools)
        if not batches or not groups:
            empty = [FilledGroup(group, [], []) for group in groups]
            return None if batches else Placement(left, empty, stranded)
        layered = self.host_spreads.layered(batches, groups)
        if layered is None:
            return None
        filled = self._fill(groups, layered)
        return None if filled is None else Placement(left, filled, stranded)

    def packed(self, room: Resources) -> list[Layout]:
        """The pods on as few such nodes as the packer finds, whatever their zones and spreads."""
        demand = self.shapes.demand
        if len(demand.counts) > FEW_SHAPES:
            layouts = self._pack(self._standard_room(room))
            if node_count(layouts) <= demand.lower_bound(room) * NEAR_ENOUGH:
                return layouts
        return self._pack(room)

    def split(self, pools: Sequence[Pool]) -> ZoneSplit | ZoneShortfall:
        return self.splitter.split({w: self._choices(w, pools) for w in self.splitter.workloads})

    def _pack(self, room: Resources) -> list[Layout]:
        if room not in self._packed:
            self._packed[room] = pack(self.shapes.demand, room)
        return self._packed[room]

    def _standard_room(self, room: Resources) -> Resources:
        """Rounds a room down to one that many types share, so that one packing serves them all.

        What is ample is cut to a round multiple of what an average node uses. Scarce memory
        is rounded down by under 0.4%, since hardly two types have the same.
        """
        demand = self.shapes.demand
        nodes, amounts = demand.lower_bound(room), []
        for resource, has in enumerate(room):
            used, largest = demand.totals[resource] / nodes, demand.largest[resource]
            amount = min(
                has, int(used * (AMPLE_POD_SLOTS if resource == PODS else AMPLE)) + largest
            )
            if amount > 1.25 * used:
                amount = _rounded_down(amount, 4)
            elif resource == MEMORY:
                amount = _rounded_down(amount, 9)
            amounts.append(max(largest, amount))
        return Resources(*amounts)

    def _fill(self, groups: list[NodeGroup], batches: list[Batch]) -> list[FilledGroup] | None:
        if len(groups) > 1 or batches != self._whole or groups[0].template.excluded_zones:
            return fill_greedily(groups, batches, self.shapes.others)
        (group,) = groups
        if not fits(self.shapes.demand.largest, group.template.available):
            return None
        layouts = self.packed(group.template.available)
        return (
            [FilledGroup(group, layouts, batches)] if node_count(layouts) <= group.nodes else None
        )

    def _groups(self, pools: Sequence[Pool]) -> list[NodeGroup]:
        is_zonal = self.is_zonal(pools)
        return [
            NodeGroup(at, pool.template, zone, nodes)
            for at, pool in enumerate(pools)
            for zone, nodes in (pool.nodes_by_zone if is_zonal else {None: pool.nodes}).items()
            if nodes
        ]

    def _choices(self, workload: Workload, pools: Sequence[Pool]) -> ZoneChoices:
        needs, others = self.shapes.of[workload].needs, self.rules.other_pools
        usable = [
            zone
            for pool in pools
            if fits(needs, pool.template.available)
            for zone in pool.nodes_by_zone
            if (workload, zone) not in pool.template.excluded_zones
        ]
        first = pools[0].template
        own = [zone for pool in pools for zone in pool.template.zones]
        domains = tuple(
            tuple(
                zone
                for zone in dict.fromkeys(
                    [*own, *(others.zones if others and others.count_for(spread) else ())]
                )
                if spread.counts_unselected_nodes or (workload, zone) not in first.excluded_zones
            )
            for spread in workload.zone_spreads
        )
        return ZoneChoices(tuple(sorted(set(usable), key=str)), domains)

    def _batches(self, split: ZoneSplit) -> list[Batch]:
        if not split:
            return self._whole
        return [batch for batch in self._whole if batch.workload not in split] + [
            Batch(workload, self.shapes.of[workload], pods, zone)
            for workload, zones in split.items()
            for zone, pods in zones.items()
        ]

    def _after(
        self, loss: Loss, batches: list[Batch], groups: list[NodeGroup], pools: Sequence[Pool]
    ) -> tuple[list[Batch], Counter[Workload]]:
        """A pod keeps its zone while that has a node for it. Otherwise it is stranded."""
        if not self.is_zonal(pools) and len(self.rules.zones) != 1:
            return batches, Counter()
        kept, stranded = [], Counter[Workload]()
        elsewhere = [zone for zone in self.rules.zones if zone != loss.zone]
        excluded = pools[0].template.excluded_zones
        for batch in batches:
            workload = batch.workload
            if loss.pool is None and all((workload, zone) in excluded for zone in elsewhere):
                stranded[workload] += batch.pods  # No other zone could take it, so none keeps room.
            elif batch.zone and not any(group.admits(batch) for group in groups):
                stranded[workload] += batch.pods
                kept.append(batch._replace(zone=None, is_stranded=True))
            else:
                kept.append(batch)
        return kept, stranded
