"""How many nodes of a type hold a set of workloads, packed as tightly as their rules allow."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace

from catalog.planning.model import NodeTemplate, Offer, Pool, Survive, Workload
from catalog.planning.packing.bin_packing import node_count
from catalog.planning.packing.placer import Loss, Placement, Placer
from catalog.planning.packing.shapes import PodShapes
from catalog.planning.packing.zones import ZoneShortfall, ZoneSplit
from catalog.planning.refusals import ReasonCode, Refusal
from catalog.planning.resources import EPHEMERAL_STORAGE, PODS, Resources
from catalog.planning.rules import PoolRules
from catalog.planning.templates import Templates

FEW_NODES = 24
"""Up to here every count is tried in turn, because one more node can break a topology spread."""
NO_COUNT_WORKS = Refusal.because(
    ReasonCode.TOPOLOGY, "no number of these nodes meets the pods' spreads and zones"
)


class PoolSizer:
    def __init__(self, workloads: Sequence[Workload], rules: PoolRules) -> None:
        self.rules = rules
        self.templates = Templates(workloads, rules)
        self.shapes = PodShapes(self.templates)
        self.demand = self.shapes.demand
        self.placer = Placer(self.shapes, rules)
        self._bounds: dict[Hashable, int] = {}
        self._counts: dict[Hashable, int | None] = {}
        self._splits: dict[Hashable, ZoneSplit | ZoneShortfall] = {}

    def template(self, offer: Offer) -> NodeTemplate:
        template = self.templates.of(offer)
        if self.placer.splitter.workloads and not (template.refusal or template.shortage):
            key = template.zones, template.excluded_zones
            if key not in self._splits:
                self._splits[key] = self.placer.split(Pool.balanced(template, len(key[0])))
            if isinstance(split := self._splits[key], ZoneShortfall):
                return replace(template, refusal=_too_few_zones(split, len(template.zones)))
        return template

    def lower_bound(self, template: NodeTemplate) -> int:
        """No single pool of the type has fewer nodes. Every pod must fit the template."""
        key = template.available, len(template.zones), template.has_equal_zones
        if key not in self._bounds:
            self._bounds[key] = self._with_spares(template, self.demand.lower_bound(key[0]))
        return self._bounds[key]

    estimate = lower_bound

    def first_guess(self, template: NodeTemplate) -> int:
        """The nodes that a single pool needs if spreads and zones are ignored. Never too many."""
        return self._with_spares(template, node_count(self.placer.packed(template.available)))

    def single_pool(self, template: NodeTemplate, is_wanted: object = None) -> Pool | None:
        """The smallest pool of this type that holds the pods, if any does, wanted or not."""
        key = template.available, template.zones, template.excluded_zones, template.has_equal_zones
        if key not in self._counts:
            self._counts[key] = self._fewest_nodes(template)
        return Pool.balanced(template, nodes) if (nodes := self._counts[key]) else None

    def holds(self, pool: Pool) -> bool:
        """Whether every pod has a node, as the pool stands and after each loss."""
        return all(self.placer.place(pool, loss) for loss in (*self.losses(pool), None))

    def placement(self, pool: Pool, loss: Loss | None = None) -> Placement:
        """Where each pod goes. Call it only for a pool that `holds` has accepted."""
        placement = self.placer.place(pool, loss)
        assert placement is not None
        return placement

    def losses(self, pool: Pool) -> Iterator[Loss]:
        """The failures that the pool must survive, without those equivalent to another."""
        zones = list(pool.nodes_by_zone)
        if self.rules.survive is Survive.zone:
            yield from (Loss(zone, is_whole_zone=True) for zone in zones)
        if self.rules.survive is not Survive.none:
            yield from map(Loss, zones if self.placer.is_zonal(pool) else zones[:1])

    def with_smallest_disk(self, pool: Pool, will_do: Callable[[Pool], bool] | None = None) -> Pool:
        """A pool is first sized with the largest disks. This finds the smallest that will do."""
        if EPHEMERAL_STORAGE not in self.shapes.others:
            return pool
        disks, will_do = pool.offer.disks, will_do or self.holds
        too_small, enough, tried = -1, len(disks) - 1, 0
        while enough - too_small > 1:
            if will_do(self.with_disk(pool, disks[tried].gib)):
                enough = tried
            else:
                too_small = tried
            tried = (too_small + enough) // 2
        return self.with_disk(pool, disks[enough].gib)

    def with_disk(self, pool: Pool, most_gib: int) -> Pool:
        """Shrinks the disks of a pool that still has the largest to at most `most_gib`."""
        if EPHEMERAL_STORAGE not in self.shapes.others:
            return pool
        room, disks = list(pool.template.available), pool.offer.disks
        disk = max((each for each in disks if each.gib <= most_gib), default=disks[0])
        given_up = disks[-1].allocatable_bytes - disk.allocatable_bytes
        room[self.demand.resources.index(EPHEMERAL_STORAGE)] -= given_up
        return replace(
            pool, template=replace(pool.template, available=Resources(*room), disk_gib=disk.gib)
        )

    def _with_spares(self, template: NodeTemplate, working: int) -> int:
        zones, nodes = len(template.zones), working
        if working and self.rules.survive is Survive.zone and zones > 1:
            nodes = -(-working * zones // (zones - 1))
        elif working and self.rules.survive is not Survive.none:
            nodes = working + 1
        least = max(self.rules.min_nodes, zones if self.rules.fills_every_zone else 1)
        return template.creatable(max(nodes, least))

    def _fewest_nodes(self, template: NodeTemplate) -> int | None:
        def holds(nodes: int) -> bool:
            return self.holds(Pool.balanced(template, nodes))

        enough = self.first_guess(template)
        too_few, step = enough - 1, 1
        pointless = enough + (self.demand.totals[PODS] + 2) * len(template.zones)
        while not holds(enough):
            if enough > pointless:
                return None
            too_few, enough = enough, template.creatable(enough + step)
            step *= 1 if enough < FEW_NODES else 2
        while too_few < (middle := template.creatable((too_few + enough) // 2)) < enough:
            too_few, enough = (too_few, middle) if holds(middle) else (middle, enough)
        return enough


def _too_few_zones(shortfall: ZoneShortfall, zones: int) -> Refusal:
    workload, placed = shortfall
    rule = "anti-affinity by zone" if workload.zone_anti_affinity else "spread over zones"
    return Refusal.because(
        ReasonCode.TOPOLOGY,
        f"the {workload.replicas} replicas of {workload.title} cannot run in {zones} "
        f"zone{'s' * (zones != 1)}, where its {rule} admits {placed}",
    )
