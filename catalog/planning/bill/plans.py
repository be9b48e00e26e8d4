"""Fills in the prices of a plan that the search has chosen."""

from dataclasses import replace

from catalog.planning.bill.prices import Prices
from catalog.planning.model import ClusterPlan, Pool, SpotType


def priced(plan: ClusterPlan, prices: Prices) -> ClusterPlan:
    pools = tuple(priced_pool(pool, prices) for pool in plan.pools)
    return replace(
        plan,
        pools=pools,
        price_age_days=prices.age_days(pools),
        control_plane_usd_per_month=prices.control_plane(plan.pools[0].offer),
    )


def priced_pool(pool: Pool, prices: Prices) -> Pool:
    spot_types = (SpotType(offer, prices.interruption_band(offer)) for offer, _ in pool.spot_types)
    return replace(pool, disk=prices.disk(pool.offer, pool.disk_gib), spot_types=tuple(spot_types))


def not_priced(plan: ClusterPlan) -> list[str]:
    """What the plan needs and its total lacks."""
    disks = {pool.disk.disk_type: None for pool in plan.pools if pool.disk.usd_per_month is None}
    lacking = [f"boot disks ({kind})" if kind else "boot disks" for kind in disks]
    return lacking + ["the control plane"] * (plan.control_plane_usd_per_month is None)
