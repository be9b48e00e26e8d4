"""Sentences about a pool or a plan, which notes, tables and emitted files all use."""

from collections.abc import Iterable, Iterator

from catalog.common.wording import counted, dollars, first_few, staleness
from catalog.planning.model import ClusterPlan, Offer, Pool, Survive, title
from catalog.platforms import platform_of

MOST_NAMED = 6
MOST_IN_A_HEADING = 2
STRANDED_BY = {
    "topology_spread": "a hard spread over zones",
    "zone_anti_affinity": "anti-affinity by zone",
    "zonal_volume": "a zonal volume",
    "zone": "their node selector or node type",
}


def caveats(offer: Offer) -> list[str]:
    """What a buyer must know about a type before choosing it."""
    flags = {
        "burstable": offer.is_burstable,
        "retired" if offer.is_retired else "deprecated": offer.is_deprecated,
        "unsupported": offer.unsupported_reason,
        "unpriced": offer.unpriced_reason,
        staleness(offer.price_age_days) or "": offer.is_stale,
        "unknown architecture": offer.architecture is None,
        "unconfirmed profile": not offer.is_confirmed,
    }
    return [name for name, is_set in flags.items() if is_set]


def part_of_a_card(offer: Offer) -> str:
    part = f"1/{round(1 / (offer.gpus or 1))} of one {offer.gpu_model or 'GPU'}"
    return f"{offer.instance_type} has only {part}, which Kubernetes counts as one GPU."


def missing_fees(offers: Iterable[Offer]) -> Iterator[str]:
    lacking = {
        offer.profile
        for offer in offers
        if offer.profile in platform_of(offer).profiles_with_node_fees
        and offer.fee_usd_per_hour is None
    }
    for profile in sorted(lacking):
        yield f"This release lacks the fee of {profile} for some types: their price leaves it out."


def not_priced(plan: ClusterPlan) -> list[str]:
    """What the plan needs, or the input asks for, and its total lacks."""
    disks = {pool.disk.disk_type: None for pool in plan.pools if pool.disk.usd_per_month is None}
    lacking = [f"boot disks ({kind})" if kind else "boot disks" for kind in disks]
    lacking += ["the control plane"] * (plan.control_plane_usd_per_month is None)
    for each in plan.volumes:
        if each.usd_per_month is None:
            size = f"{each.gib:,} GiB" if each.gib else "size unknown"
            what = ", ".join(filter(None, [each.disk_type, size]))
            lacking.append(f"{counted(each.count, 'volume')} of {each.claim} ({what})")
    return lacking + [f"the load balancer of {title(key)}" for key in plan.load_balancers]


def steps(plan: ClusterPlan) -> list[str]:
    """All that the user must do beside creating the pools, with what their profile assumes."""
    offer = plan.pools[0].offer
    platform = platform_of(offer)
    return [*plan.steps, *filter(None, [platform.name and platform.profile_step(offer)])]


def spot_range(pool: Pool) -> Iterator[str]:
    if len(costs := [offer.usd_per_month * pool.nodes for offer in pool.offers]) > 1:
        yield (
            f"{pool.name} is priced as {pool.offer.instance_type}. Over its {len(costs)} spot "
            f"types, its machines cost {dollars(min(costs))} to {dollars(max(costs))} a month."
        )


def pool_heading(pool: Pool) -> str:
    offer, cost = pool.offer, "no price"
    if offer.usd_per_hour is not None:
        cost = f"{dollars(offer.usd_per_month * pool.nodes)} a month"
    nodes = f"{pool.nodes} × {offer.instance_type} in {offer.region}"
    return f"{nodes}, profile {offer.profile}: {', '.join([cost, *caveats(offer)])}."


def plan_heading(plan: ClusterPlan) -> str:
    if not plan.zones:
        where = "without zones"
    elif plan.has_unknown_zones:
        where = f"sized for {counted(len(plan.zones), 'zone')}"
    else:
        where = f"in zone{'s' * (len(plan.zones) > 1)} {', '.join(plan.zones)}"
    cost = f"{dollars(plan.usd_per_month)} a month"
    if lacking := not_priced(plan):
        cost += f", without {first_few(lacking, MOST_IN_A_HEADING)}"
    return f"{plan.cloud} {plan.region}, profile {plan.profile}, {where}: {cost}."


def stranded_pods(plan: ClusterPlan) -> Iterator[str]:
    for cause, words in STRANDED_BY.items():
        if named := [f"{s.pods} of {s.workload.title}" for s in plan.stranded if s.cause == cause]:
            yield (
                f"After the loss of a {plan.survives}, some pods stay Pending until their zone has "
                f"a node again, because of {words}: {first_few(named, MOST_NAMED)}."
            )
    if plan.stranded and plan.survives is Survive.node:
        yield "A second node in each of their zones avoids that. For volumes, so does `zones=1`."
