"""Finds a node for every pod in a pool, as it stands or after a loss."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping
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
    """The loss of one node in a zone, or of the whole zone."""

    zone: Zone
    is_whole_zone: bool = False

    def leaves(self, pool: Pool) -> Pool:
        nodes = Counter(pool.nodes_by_zone)
        nodes[self.zone] -= nodes[self.zone] if self.is_whole_zone else 1
        return Pool(pool.template, +nodes)


@dataclass(frozen=True)
class Placement:
    pool: Pool
    groups: list[FilledGroup]
    stranded: Counter[Workload]
    """The pods that a loss leaves waiting for a node in their zone."""

    def nodes(self) -> Iterator[PlannedNode]:
        """Every node, the empty ones too. Workloads of one shape were packed as one."""
        unused = deque(_zones_in_turn(self.pool.nodes_by_zone))
        for group, layouts, batches in self.groups:
            waiting: defaultdict[Shape, deque[Batch]] = defaultdict(deque)
            for batch in batches:
                waiting[batch.shape].extend([batch] * batch.pods)
            spare = Layout(group.nodes - node_count(layouts), {})
            for layout in (*layouts, spare):
                for _ in range(layout.nodes):
                    held = [waiting[s].popleft() for s, n in layout.pods.items() for _ in range(n)]
                    pods = Counter(batch.workload for batch in held if not batch.is_stranded)
                    zone = group.zone or unused.popleft()
                    yield PlannedNode(0, zone, tuple(sorted(pods.items(), key=lambda p: p[0].key)))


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
        self.host_spreads = HostSpreads(shapes)
        self._whole = [Batch(w, shapes.of[w], w.replicas) for w in shapes.pods]
        self._packed: dict[Resources, list[Layout]] = {}

    def is_zonal(self, pool: Pool) -> bool:
        return bool(self.splitter.workloads) or bool(pool.template.excluded_zones)

    def place(self, pool: Pool, loss: Loss | None = None) -> Placement | None:
        """None if the pods do not fit."""
        split = self.split(pool)
        if isinstance(split, ZoneShortfall):
            return None
        left = loss.leaves(pool) if loss else pool
        groups = self._groups(left)
        batches, stranded = self._batches(split), Counter[Workload]()
        if loss:
            batches, stranded = self._after(loss, batches, groups, pool)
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

    def split(self, pool: Pool) -> ZoneSplit | ZoneShortfall:
        return self.splitter.split({w: self._choices(w, pool) for w in self.splitter.workloads})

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

    def _groups(self, pool: Pool) -> list[NodeGroup]:
        by_zone = pool.nodes_by_zone if self.is_zonal(pool) else {None: pool.nodes}
        return [NodeGroup(pool.template, zone, nodes) for zone, nodes in by_zone.items() if nodes]

    def _choices(self, workload: Workload, pool: Pool) -> ZoneChoices:
        template = pool.template
        selected = [z for z in template.zones if (workload, z) not in template.excluded_zones]
        has_room = fits(self.shapes.of[workload].needs, template.available)
        usable = [zone for zone in selected if has_room and zone in pool.nodes_by_zone]
        domains = tuple(
            template.zones if spread.counts_unselected_nodes else tuple(selected)
            for spread in workload.zone_spreads
        )
        return ZoneChoices(tuple(sorted(usable, key=str)), domains)

    def _batches(self, split: ZoneSplit) -> list[Batch]:
        if not split:
            return self._whole
        return [batch for batch in self._whole if batch.workload not in split] + [
            Batch(workload, self.shapes.of[workload], pods, zone)
            for workload, zones in split.items()
            for zone, pods in zones.items()
        ]

    def _after(
        self, loss: Loss, batches: list[Batch], groups: list[NodeGroup], pool: Pool
    ) -> tuple[list[Batch], Counter[Workload]]:
        """A pod keeps its zone while that has a node for it. Otherwise it is stranded."""
        if not self.is_zonal(pool) and len(self.rules.zones) != 1:
            return batches, Counter()
        kept, stranded = [], Counter[Workload]()
        elsewhere = [zone for zone in self.rules.zones if zone != loss.zone]
        excluded = pool.template.excluded_zones
        for batch in batches:
            workload = batch.workload
            if loss.is_whole_zone and all((workload, zone) in excluded for zone in elsewhere):
                stranded[workload] += batch.pods  # No other zone could take it, so none keeps room.
            elif batch.zone and not any(group.admits(batch) for group in groups):
                stranded[workload] += batch.pods
                kept.append(batch._replace(zone=None, is_stranded=True))
            else:
                kept.append(batch)
        return kept, stranded
