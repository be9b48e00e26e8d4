"""Fills in the prices of a plan that the search has chosen."""

from dataclasses import replace

from catalog.planning.bill.commitments import commitment_steps
from catalog.planning.bill.prices import Prices
from catalog.planning.bill.volumes import class_steps, priced_volumes
from catalog.planning.claims import Claimed
from catalog.planning.model import ClusterPlan, Pool, SpotType

DEAREST_SPOT_TYPE = 2
"""A pool may launch any of its spot types, so each costs under this multiple of the priced one."""


def priced(plan: ClusterPlan, claimed: Claimed, prices: Prices) -> ClusterPlan:
    pools = tuple(priced_pool(pool, prices) for pool in plan.pools)
    offer, zones, nodes = pools[0].offer, len(plan.zones), sum(pool.nodes for pool in pools)
    volumes = priced_volumes(claimed.volumes, offer, prices, zones=zones, nodes=nodes)
    return replace(
        plan,
        pools=pools,
        volumes=volumes,
        load_balancers=claimed.load_balancers,
        steps=(
            *plan.steps,
            *commitment_steps(pools, prices),
            *class_steps(claimed.volumes, offer, zones),
        ),
        price_age_days=prices.age_days(pools, [each.disk_type for each in volumes]),
        control_plane_usd_per_month=prices.control_plane(offer),
        sustained_use_discount_usd_per_month=sum(
            prices.sustained_use_discount(pool.offer) * pool.nodes for pool in pools
        ),
    )


def priced_pool(pool: Pool, prices: Prices) -> Pool:
    """With its disks' price, and with spot prices for the zones that its nodes are in."""
    own, *others = (prices.in_zones(offer, pool.nodes_by_zone) for offer in pool.offers)
    others = [o for o in others if o.usd_per_month < DEAREST_SPOT_TYPE * own.usd_per_month]
    spot_types = [own, *sorted(others, key=lambda o: o.usd_per_month)] if pool.spot_types else []
    return replace(
        pool,
        template=replace(pool.template, offer=own),
        disk=prices.disk(own, pool.disk_gib),
        spot_types=tuple(SpotType(each, prices.interruption_band(each)) for each in spot_types),
    )
