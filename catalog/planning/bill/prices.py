"""What a bill reads from the release beside the offers: disks, fees, spot zones and quotas."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection
from msgspec import structs

from catalog.common.database import literal
from catalog.nodes.lookup import OWN_CLOUD
from catalog.nodes.pricing import HOURS_A_MONTH
from catalog.planning.constraints import Zone
from catalog.planning.model import DiskPrice, NodeTemplate, Offer, Pool
from catalog.platforms import platform_of
from catalog.platforms.addresses import NodeNetwork

CONTROL_PLANE = "cluster_fees where tier = '{}' and not has_expired(expires_at)"


class TypeQuotas(NamedTuple):
    """A field is the column of its name in instance_types."""

    quota: str | None = None
    spot_quota: str | None = None
    gpu_quota: str | None = None
    spot_gpu_quota: str | None = None
    parent_vcpus: int | None = None


class VolumeSize(NamedTuple):
    """0 stands for the default IOPS or throughput."""

    disk_type: str
    gib: int
    iops: int
    mib_per_second: int


class VolumePrice(NamedTuple):
    billed_gib: int
    usd_per_month: float | None
    ranking_usd_per_month: float


class Prices:
    def __init__(self, connection: DuckDBPyConnection) -> None:
        self.connection = connection
        self._disks: dict[tuple[str, str, str, int | None], dict[str, DiskPrice]] = {}
        self._bands: dict[tuple[str, str], dict[str, str]] = {}
        self._spot: dict[tuple[str, str], dict[str, dict[Zone, Decimal]]] = {}
        self._cached = cache(lambda query: connection.execute(query).fetchall())

    def node_cost(self, template: NodeTemplate) -> float:
        """What one node and its disk count for a month, when types are compared."""
        offer = self.in_zones(template.offer, dict.fromkeys(template.zones, 1))
        return offer.usd_per_month + self.disk(offer, template.disk_gib).ranking_usd_per_month

    def in_zones(self, offer: Offer, nodes_by_zone: Mapping[Zone, int]) -> Offer:
        """A spot offer at the mean price of those nodes, in place of its cheapest zone's.

        A node that the cloud may put in any zone counts at the zones' mean, and one in a zone
        without a price at the dearest.
        """
        has_spot_price = offer.is_spot and offer.usd_per_hour is not None
        if not (has_spot_price and nodes_by_zone and (known := self.spot_by_zone(offer))):
            return offer
        anywhere, dearest = sum(known.values(), Decimal()) / len(known), max(known.values())
        total = sum(
            nodes * (known.get(zone, dearest) if zone in offer.zones else anywhere)
            for zone, nodes in nodes_by_zone.items()
        )
        mean = round(Decimal(total) / sum(nodes_by_zone.values()), 9)
        return structs.replace(offer, usd_per_hour=mean + (offer.fee_usd_per_hour or 0))

    def spot_by_zone(self, offer: Offer) -> Mapping[Zone, Decimal]:
        """The machine's hourly price in each zone. Empty where the release has none by zone."""
        place = offer.cloud, offer.region
        if place not in self._spot:
            query = """select instance_type, zone, usd_per_hour::decimal(18, 9) from spot_prices
                where os = 'linux' and zone is not null and usd_per_hour is not null and"""
            by_type = self._spot[place] = {}
            for name, zone, usd in self._rows(query, offer):
                by_type.setdefault(name, {})[zone] = usd
        return self._spot[place].get(offer.instance_type, {})

    def sustained_use_discount(self, offer: Offer) -> float:
        """What an account that gets the discount has off one on-demand node's whole month."""
        if offer.pricing_plan != "on_demand":
            return 0
        query = f"""select usd_per_hour from sustained_use_discounts()
            where os = 'linux' and instance_type = {literal(offer.instance_type)} and"""
        return next((usd * HOURS_A_MONTH for (usd,) in self._rows(query, offer)), 0)

    def on_demand_usd_per_hour(self, offer: Offer) -> Decimal | None:
        query = f"""select on_demand_usd_per_hour from prices where not has_expired(expires_at)
            and instance_type = {literal(offer.instance_type)} and"""
        return next((usd for (usd,) in self._rows(query, offer)), None)

    def pricing_plan_name(self, offer: Offer) -> str:
        plan = f"cloud = {literal(offer.cloud)} and plan = {literal(offer.pricing_plan)}"
        found = self._cached(f"select name from plans where {plan}")
        return str(found[0][0] if found else offer.pricing_plan)

    def network(self, offer: Offer) -> NodeNetwork:
        return NodeNetwork(*self._facts(offer, NodeNetwork._fields))

    def quotas(self, offer: Offer) -> TypeQuotas:
        return TypeQuotas(*self._facts(offer, TypeQuotas._fields))

    def _facts(self, offer: Offer, columns: Iterable[str]) -> tuple[Any, ...]:
        found = self._cached(f"""
            select {", ".join(columns)} from instance_types as listed, profiles
            where listed.cloud = {literal(offer.cloud)} and profile = {literal(offer.profile)}
                and instance_type = {literal(offer.instance_type)}
        """)
        return found[0] if found else ()

    def disk(self, offer: Offer, gib: int) -> DiskPrice:
        """The first call for a region and size prices all its types at once, to save queries."""
        if offer.cloud == OWN_CLOUD:
            return DiskPrice(usd_per_month=0)
        key = offer.cloud, offer.region, offer.profile, None if gib == offer.disk_gib else gib
        if key not in self._disks:
            self._disks[key] = self._price_disks(*key)
        return self._disks[key][offer.instance_type]

    def volumes(self, offer: Offer, sizes: Collection[VolumeSize]) -> dict[VolumeSize, VolumePrice]:
        """One volume of each size, in the offer's region."""
        if not sizes:
            return {}
        place = f"{literal(offer.cloud)}, {literal(offer.region)}"
        asked = ", ".join(
            f"({literal(kind)}, {gib}, {iops}, {mib})" for kind, gib, iops, mib in sorted(sizes)
        )
        rows = self._cached(f"""
            select
                asked.*,
                (
                    select coalesce(min(max_size_gib), gib) from disk_prices
                    where (cloud, region) = ({place}) and disk_type = kind and max_size_gib >= gib
                ),
                volume_usd_per_month({place}, kind, gib, nullif(ops, 0), nullif(mib, 0)) as usd,
                coalesce(boot_disk_ranking_usd_per_month({place}, kind, gib), 0)
            from (values {asked}) as asked (kind, gib, ops, mib)
        """)
        return {VolumeSize(*row[:4]): VolumePrice(*row[4:]) for row in rows}

    def control_plane(self, offer: Offer, tier: str = "standard") -> float | None:
        """The monthly fee at that tier. Plans leave out a self-managed control plane."""
        if platform_of(offer).name is None:
            return 0
        fees = self._rows(f"select usd_per_hour from {CONTROL_PLANE.format(tier)} and", offer)
        return float(fees[0][0] * HOURS_A_MONTH) if fees else None

    def age_days(
        self, pools: Sequence[Pool], volume_types: Sequence[str | None] = ()
    ) -> float | None:
        """Of the oldest stale price in a cluster's bill: machines, disks and control plane."""
        offers = [offer for pool in pools for offer in pool.offers]
        disk_types = {*volume_types, *(pool.disk.disk_type for pool in pools)}
        kinds = ", ".join(sorted(map(literal, disk_types)))
        used = [f"disk_prices where disk_type in ({kinds}) and not has_expired(expires_at)"]
        if platform_of(offers[0]).name:
            used.append(CONTROL_PLANE.format("standard"))
        ages = [offer.price_age_days for offer in offers]
        for rows in used:
            query = f"select stale_age_days(stated_at, stale_at) from {rows} and"
            ages += [days for (days,) in self._rows(query, offers[0])]
        return max((days for days in ages if days is not None), default=None)

    def interruption_band(self, offer: Offer) -> str | None:
        place = offer.cloud, offer.region
        if place not in self._bands:
            query = (
                "select instance_type, interruption_band from spot_prices where os = 'linux' and"
            )
            self._bands[place] = dict(self._rows(query, offer))
        return self._bands[place].get(offer.instance_type)

    def _rows(self, query: str, offer: Offer) -> list[tuple[Any, ...]]:
        """Runs a query that ends in `and`, after adding the offer's cloud and region to it."""
        place = f"cloud = {literal(offer.cloud)} and region = {literal(offer.region)}"
        return self._cached(f"{query} {place}")

    def _price_disks(
        self, cloud: str, region: str, profile: str, gib: int | None
    ) -> dict[str, DiskPrice]:
        rows = self.connection.execute(f"""
            select
                instance_type,
                {gib or "disk_gib"} as gib,
                fit_boot_disk_type(cloud, instance_type, local_disk_gib, gib) as kind
            from instance_types inner join nodes using (cloud, instance_type)
            where cloud = {literal(cloud)} and profile = {literal(profile)}
        """).fetchall()
        asked = ", ".join({f"({size}, {literal(kind)})" for _, size, kind in rows})
        priced = self.connection.execute(f"""
            select
                gib, kind,
                boot_disk_usd_per_month({literal(cloud)}, {literal(region)}, kind, gib),
                boot_disk_ranking_usd_per_month({literal(cloud)}, {literal(region)}, kind, gib)
            from (values {asked}) as asked (gib, kind)
        """).fetchall()
        prices = {(size, kind): DiskPrice(kind, usd, rank or 0) for size, kind, usd, rank in priced}
        return {name: prices[size, kind] for name, size, kind in rows}
