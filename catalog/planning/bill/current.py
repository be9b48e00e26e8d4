"""What a running cluster's nodes cost today."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import NamedTuple

from duckdb import DuckDBPyConnection
from msgspec import structs

from catalog.common.quantity import GIB
from catalog.common.wording import counted, dollars
from catalog.nodes import named_types
from catalog.nodes.cluster_nodes import RealNode
from catalog.nodes.lookup import OWN_CLOUD, OWN_DEFAULT_PROFILE
from catalog.planning.bill.prices import Prices
from catalog.planning.bill.volumes import priced_volumes
from catalog.planning.claims import VolumeClaim
from catalog.planning.constraints import REGION, ZONE, Zone
from catalog.planning.line_items import Volumes, volumes_usd_per_month
from catalog.planning.model import Offer
from catalog.planning.offers.node_filter import NodeFilter
from catalog.planning.offers.query import read_offers, types_without_pod_limit
from catalog.planning.resources import ceil_div
from catalog.platforms import PLATFORMS, managed_platform, platform_of
from catalog.platforms.labels import is_spot_node
from catalog.platforms.versions import SUPPORT, past_standard_support
from catalog.releases.ages import note_stale_prices


class NodeCost(NamedTuple):
    """A running node and its price. Without an offer, `unpriced_reason` says why."""

    node: RealNode
    offer: Offer | None = None
    unpriced_reason: str | None = None

    @property
    def usd_per_month(self) -> float | None:
        """The machine alone, without its disk."""
        return self.offer.usd_per_month if self.offer else None


def commonest_region(nodes: Sequence[RealNode]) -> str | None:
    regions = Counter(filter(None, map(_region, nodes)))
    return max(regions, key=regions.__getitem__, default=None)


def node_costs(connection: DuckDBPyConnection, nodes: Sequence[RealNode]) -> list[NodeCost]:
    """Prices spot nodes as spot, and the others on demand."""
    prices = Prices(connection)
    types = tuple({name: None for node in nodes if (name := _machine(node))})
    named_types.attach_possible(connection, types)
    regions = tuple({region: None for node in nodes if (region := _region(node))})
    offers: dict[tuple[str, str | None, str | None, bool], Offer] = {}
    for profile, is_spot in {
        (_priced_profile(n), is_spot_node(n.labels)) for n in nodes if _machine(n)
    }:
        wanted = NodeFilter(
            regions=regions,
            profiles=(profile,) if profile else (),
            types_in_lower_case=types,
        )
        for offer in _offers(connection, wanted.with_capacity(is_spot=is_spot)):
            region = None if offer.cloud == OWN_CLOUD else offer.region
            if offer.usd_per_hour is not None:
                offers.setdefault((offer.instance_type.lower(), region, profile, is_spot), offer)

    def cost(node: RealNode) -> NodeCost:
        name, region = _machine(node), _region(node)
        rest = _priced_profile(node), is_spot_node(node.labels)
        if node.is_windows:
            return NodeCost(node, unpriced_reason="it runs Windows")
        if offer := offers.get((name, region, *rest)) or offers.get((name, None, *rest)):
            zones = (node.labels.get(key) for key in platform_of(offer).zone_labels)
            in_zone: dict[Zone, int] = {zone: 1 for zone in zones if zone in offer.zones}
            return NodeCost(node, prices.in_zones(offer, in_zone))
        if not (name and region):
            return NodeCost(node, unpriced_reason="its labels name no type and region")
        return NodeCost(node, unpriced_reason=f"no price for {name} in {region}")

    costs = list(map(cost, nodes))
    note_stale_prices((each.offer.price_age_days for each in costs if each.offer), "Today's cost")
    return costs


def _offers(connection: DuckDBPyConnection, wanted: NodeFilter) -> list[Offer]:
    """A type whose pod limit is unknown has no offer, but its machine costs the same."""
    offers = read_offers(connection, wanted)
    if not wanted.profiles and (types := types_without_pod_limit(connection, wanted)):
        plain = replace(wanted, types=tuple(types), profiles=(OWN_DEFAULT_PROFILE,))
        for offer in read_offers(connection, plain):
            platform = managed_platform(offer.cloud).name or offer.platform
            offers.append(structs.replace(offer, platform=platform))
    return offers


@dataclass(frozen=True)
class CurrentBill:
    """The sums cover only the nodes that have a price."""

    costs: list[NodeCost]
    compute_usd_per_month: float | None
    disk_usd_per_month: float | None
    control_plane_usd_per_month: float | None
    volumes: tuple[Volumes, ...] = ()
    old_version: str | None = None
    """The cluster's version, if it is past standard support."""
    extended_support_usd_per_month: float = 0
    """It is part of the control plane's fee."""
    sustained_use_discount_usd_per_month: float = 0
    """What an account that gets it has off the machines. No total counts it."""

    @property
    def volumes_usd_per_month(self) -> float | None:
        return volumes_usd_per_month(self.volumes)

    @property
    def usd_per_month(self) -> float | None:
        """None unless every node has a price, since part of a bill cannot be set against a plan."""
        if any(cost.offer is None for cost in self.costs):
            return None
        parts = (
            self.compute_usd_per_month,
            self.disk_usd_per_month,
            self.volumes_usd_per_month,
            self.control_plane_usd_per_month,
        )
        return sum(filter(None, parts))

    def described(self) -> Iterator[str]:
        priced = Counter(
            cost.offer.instance_type + " spot" * cost.offer.is_spot
            for cost in self.costs
            if cost.offer
        )
        if priced:
            listed = ", ".join(f"{nodes} × {name}" for name, nodes in priced.most_common())
            yield f"Today the cluster runs {listed}."
            yield "Today's bill is at list prices, without any commitment that you hold."
        unpriced = Counter(cost.unpriced_reason for cost in self.costs if not cost.offer)
        for reason, nodes in unpriced.items():
            yield f"Today's bill leaves out {counted(nodes, 'node')}: {reason}."
        if lacking := sum(each.count for each in self.volumes if each.usd_per_month is None):
            yield f"Today's bill leaves out {counted(lacking, 'volume')} without a price."
        if self.old_version:
            fee = self.extended_support_usd_per_month
            outcome = (
                f"adds {dollars(fee)} a month" if fee else "is not counted: add it if you pay it"
            )
            yield f"Version {self.old_version} is past standard support. Extending it {outcome}."


def current_bill(
    connection: DuckDBPyConnection, nodes: Sequence[RealNode], claims: Sequence[VolumeClaim] = ()
) -> CurrentBill:
    costs, prices = node_costs(connection, nodes), Prices(connection)
    priced = [(cost.node, cost.offer) for cost in costs if cost.offer]
    if not priced:
        return CurrentBill(costs, None, None, None)
    disks = [prices.disk(offer, _disk_gib(node, offer)).usd_per_month for node, offer in priced]
    offer, zones = priced[0][1], len({node.labels.get(ZONE) for node in nodes})
    old = past_standard_support(
        offer.platform, (n.kubelet_version for n in nodes), datetime.now(UTC).date()
    )
    standard = fee = prices.control_plane(offer)
    if old and SUPPORT[offer.platform].is_automatic:
        fee = prices.control_plane(offer, "extended") or standard
    return CurrentBill(
        costs,
        sum(cost.usd_per_month or 0 for cost in costs),
        None if None in disks else sum(filter(None, disks)),
        fee,
        priced_volumes(claims, offer, prices, zones=zones, nodes=len(nodes)),
        old,
        fee - standard if fee and standard else 0,
        sum(prices.sustained_use_discount(offer) for _, offer in priced),
    )


def _machine(node: RealNode) -> str:
    """The catalogue's name for the node's type, in lower case."""
    name = (node.instance_type or "").lower()
    return next(filter(None, (each.running_type(name, node.labels) for each in PLATFORMS)), name)


def _region(node: RealNode) -> str | None:
    region = node.labels.get(REGION) or node.labels.get("failure-domain.beta.kubernetes.io/region")
    return region and region.lower()


def _priced_profile(node: RealNode) -> str | None:
    return next(filter(None, (each.running_profile(node.labels) for each in PLATFORMS)), None)


def _disk_gib(node: RealNode, offer: Offer) -> int:
    """A node shows only its filesystem, which is a little smaller than its disk."""
    if not node.capacity.disk:
        return offer.disk_gib
    gib = ceil_div(node.capacity.disk, GIB)
    return next(
        (
            size
            for size in sorted({offer.disk_gib, *platform_of(offer).disk_sizes_gib})
            if gib <= size <= gib * 1.15
        ),
        gib,
    )
