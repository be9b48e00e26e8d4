"""What a cluster costs beside its machines: boot disks, and the control plane."""

from collections.abc import Sequence
from typing import Any

from duckdb import DuckDBPyConnection

from catalog.common.database import literal
from catalog.nodes.lookup import OWN_CLOUD
from catalog.nodes.pricing import HOURS_A_MONTH
from catalog.planning.model import DiskPrice, NodeTemplate, Offer, Pool
from catalog.platforms import platform_of

CONTROL_PLANE = "cluster_fees where tier = 'standard' and not has_expired(expires_at)"


class Prices:
    def __init__(self, connection: DuckDBPyConnection) -> None:
        self.connection = connection
        self._disks: dict[tuple[str, str, str, int | None], dict[str, DiskPrice]] = {}
        self._bands: dict[tuple[str, str], dict[str, str]] = {}

    def node_cost(self, template: NodeTemplate) -> float:
        """What one node and its disk count for a month, when types are compared."""
        offer = template.offer
        return offer.usd_per_month + self.disk(offer, template.disk_gib).ranking_usd_per_month

    def disk(self, offer: Offer, gib: int) -> DiskPrice:
        """The first call for a region and size prices all its types at once, to save queries."""
        if offer.cloud == OWN_CLOUD:
            return DiskPrice(usd_per_month=0)
        key = offer.cloud, offer.region, offer.profile, None if gib == offer.disk_gib else gib
        if key not in self._disks:
            self._disks[key] = self._price_disks(*key)
        return self._disks[key][offer.instance_type]

    def control_plane(self, offer: Offer) -> float | None:
        """The monthly fee at the standard tier. Plans leave out a self-managed control plane."""
        if platform_of(offer).name is None:
            return 0
        fees = self._rows(f"select usd_per_hour from {CONTROL_PLANE} and", offer)
        return float(fees[0][0] * HOURS_A_MONTH) if fees else None

    def age_days(self, pools: Sequence[Pool]) -> float | None:
        """Of the oldest stale price in a cluster's bill: machines, disks and control plane."""
        offers = [pool.offer for pool in pools]
        offers += [each.offer for pool in pools for each in pool.spot_types]
        kinds = ", ".join(literal(pool.disk.disk_type) for pool in pools)
        used = [f"disk_prices where disk_type in ({kinds}) and not has_expired(expires_at)"]
        if platform_of(offers[0]).name:
            used.append(CONTROL_PLANE)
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
        return self.connection.execute(f"{query} {place}").fetchall()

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
