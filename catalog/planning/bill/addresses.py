"""The addresses that a plan's pools take at their largest, and whether they fit the user's."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from catalog.planning.bill.prices import Prices
from catalog.planning.constraints import UNNAMED_ZONES, Zone, zone_ordinal
from catalog.planning.line_items import AddressRange, RangeKind
from catalog.planning.model import Pool, Workload
from catalog.planning.resources import ceil_div
from catalog.platforms.addresses import (
    SUBNETS,
    CniSettings,
    surge_nodes,
    taken_by_node,
    uses_prefixes,
)

RANGE_NAMES = {"subnet": "subnet", "pod_subnet": "pod subnet", "pod_range": "pod range"}


@dataclass(frozen=True)
class Network:
    """What the user has. Each range is given by the length of its prefix."""

    subnet: int | None = None
    pod_range: int | None = None
    cni: CniSettings = field(default_factory=CniSettings)

    @property
    def has_ranges(self) -> bool:
        return (self.subnet, self.pod_range) != (None, None)

    def shortage(self, ranges: Sequence[AddressRange]) -> str | None:
        """Why the user's ranges cannot be said to hold these."""
        if self.has_ranges and not ranges:
            return "The addresses that its nodes take are unknown, so no range can be checked."
        for each in sorted(ranges, key=lambda each: -each.addresses):
            keyword = "subnet" if each.range == "subnet" else "pod_range"
            given = self.subnet if each.range == "subnet" else self.pod_range
            if given is not None and given > each.smallest_prefix:
                return (
                    f"It takes {each.addresses:,} addresses of {range_name(each)}, which needs a "
                    f"/{each.smallest_prefix}, and `{keyword}=` is a /{given}."
                )
        return None


def range_name(taken: AddressRange) -> str:
    return f"the {RANGE_NAMES[taken.range]}" + (f" in {taken.zone}" if taken.zone else "")


def addresses(
    pools: Sequence[Pool], peak: Sequence[Workload], prices: Prices, cni: CniSettings
) -> tuple[AddressRange, ...]:
    """`peak` has the workloads with every autoscaler at its maximum. Empty where it is unknown."""
    if not (subnets := SUBNETS.get(pools[0].offer.cloud)):
        return ()
    totals, in_blocks = Counter[tuple[RangeKind, Zone]](), False
    for pool in pools:
        # Any of a spot pool's types may be the one that is launched.
        most = Counter[RangeKind]()
        for offer in pool.offers:
            network = prices.network(offer)
            taken = taken_by_node(offer, network, _pods_on_a_node(pool, pools, peak), cni)
            if taken is None:
                return ()
            most |= Counter(taken)
            in_blocks |= uses_prefixes(offer, network)
        for zone, nodes in _most_nodes(pool, by_zone=subnets.are_zonal):
            totals.update({(kind, zone): each * nodes for kind, each in most.items()})
    has_pod_subnet = any(kind == "pod_subnet" for kind, _ in totals)
    of_blocks = ("pod_subnet" if has_pod_subnet else "subnet") if in_blocks else None
    return tuple(
        AddressRange(
            kind,
            f"the {zone_ordinal(zone)} zone" if zone in UNNAMED_ZONES else zone,
            count,
            subnets.smallest_prefix(kind, count, in_blocks=kind == of_blocks),
        )
        for (kind, zone), count in sorted(
            totals.items(), key=lambda item: (item[0][0] != "subnet", item[0][1] or "")
        )
    )


def _most_nodes(pool: Pool, *, by_zone: bool) -> Iterator[tuple[Zone, int]]:
    """The pool's nodes in each subnet, at its peak and during an upgrade."""
    spread = pool.nodes_by_zone if by_zone else {None: pool.nodes}
    even = ceil_div(max(pool.nodes, pool.peak_nodes), len(spread))
    has_grown = pool.peak_nodes > pool.nodes
    for zone, nodes in spread.items():
        yield zone, (max(nodes, even) if has_grown else nodes) + surge_nodes(pool.offer)


def _pods_on_a_node(pool: Pool, pools: Sequence[Pool], peak: Sequence[Workload]) -> int:
    """With each workload spread over its pools by their vCPUs, now or at the peak."""
    replicas = Counter[object]()
    for workload in peak:
        replicas[workload.key] += workload.replicas
    keys = {each: {workload.key for workload in each.workloads} for each in pools}

    def share(key: object, *, at_peak: bool) -> float:
        sizes = (
            (p.offer.vcpus, max(p.nodes, p.peak_nodes * at_peak)) for p in pools if key in keys[p]
        )
        return pool.offer.vcpus / sum(vcpus * nodes for vcpus, nodes in sizes)

    planned = Counter[object]()
    for workload in pool.workloads:
        if not workload.has_host_network:
            planned[workload.key] += workload.replicas
    now = sum(count * share(key, at_peak=False) for key, count in planned.items())
    later = sum(
        max(count, replicas[key]) * share(key, at_peak=True) for key, count in planned.items()
    )
    daemons = sum(each.is_daemon and not each.has_host_network for each in peak)
    return min(pool.offer.max_pods, math.ceil(round(max(now, later), 6)) + daemons)
