"""The tables that `catalog plan` prints, and the sentences around them."""

from collections import Counter
from collections.abc import Iterator, Sequence

from catalog.cli.render import offer_text
from catalog.cli.render.text_table import money, percent, text_table
from catalog.common.wording import counted, dollars, first_few
from catalog.nodes.lookup import OWN_CLOUD, Row
from catalog.planning.cluster.bill import PriceBook
from catalog.planning.cluster.current import CurrentBill, commonest_region
from catalog.planning.cluster.plans import ClusterPlan, PricedPool
from catalog.planning.cluster.request import ClusterRequest
from catalog.planning.offers.resources import describe_part_of_a_card, is_part_of_a_card
from catalog.planning.pools import zone_ordinal
from catalog.planning.rules import Survive

MOST_NAMED = 6
STRANDED_BY = {
    "topology_spread": "a hard spread over zones",
    "zone_anti_affinity": "anti-affinity by zone",
    "zonal_volume": "a zonal volume",
    "zone": "their node selector or node type",
}
SPARE_ROOM = {
    Survive.none: "No room is kept for the loss of a node.",
    Survive.node: "The pods still fit after the loss of any one node.",
    Survive.zone: "The pods still fit after the loss of any one zone.",
}


def bill_table(plans: Sequence[ClusterPlan], today: CurrentBill | None) -> str:
    rows = [
        {
            "cloud": plan.market.cloud,
            "region": plan.market.region,
            "nodes": sum(pool.node_pool.nodes for pool in plan.pools),
            **_bill_columns(plan),
            "notes": "not honoured" if plan.not_honoured else None,
        }
        for plan in plans
    ]
    if today:
        rows.append(
            {
                "cloud": "today",
                "region": commonest_region([cost.node for cost in today.costs]),
                "nodes": len(today.costs),
                **_bill_columns(today),
                "notes": "incomplete" if today.usd_per_month is None else None,
            }
        )
    return text_table(rows)


def _bill_columns(bill: ClusterPlan | CurrentBill) -> Row:
    return {
        "total,\n$ a month": money(bill.usd_per_month),
        "machines,\n$ a month": money(bill.compute_usd_per_month),
        "disks,\n$ a month": money(bill.disk_usd_per_month),
        "control plane,\n$ a month": money(bill.control_plane_usd_per_month),
    }


def describe_today(today: CurrentBill) -> Iterator[str]:
    priced = Counter(
        cost.offer["instance_type"] + " spot" * cost.offer["is_spot"]
        for cost in today.costs
        if cost.offer
    )
    if priced:
        listed = ", ".join(f"{nodes} × {name}" for name, nodes in priced.most_common())
        yield f"Today the cluster runs {listed}."
    unpriced = Counter(cost.unpriced_reason for cost in today.costs if not cost.offer)
    for reason, nodes in unpriced.items():
        yield f"Today's bill leaves out {counted(nodes, 'node')}: {reason}."


def assumptions(request: ClusterRequest) -> Iterator[str]:
    yield offer_text.describe_pricing(request.node_filter)
    yield SPARE_ROOM[request.rules.survive]
    if headroom := request.rules.headroom_percent:
        yield f"{headroom:g}% of each node's CPU and memory is kept free."


def unknown_zones_remarks(plans: Sequence[ClusterPlan]) -> Iterator[str]:
    """At most one sentence, for all the plans."""
    if assumed := [plan for plan in plans if plan.layout.has_unknown_zones]:
        names = sorted({plan.market.cloud for plan in assumed})
        clouds = " and ".join("your own machines" if name == OWN_CLOUD else name for name in names)
        zones = counted(len(assumed[0].layout.zones), "zone")
        yield f"Zones are unknown on {clouds}: check that each type is offered in {zones} of yours."


def heading(plan: ClusterPlan) -> str:
    market, zones = plan.market, plan.layout.zones
    if not zones:
        where = "without zones"
    elif plan.layout.has_unknown_zones:
        where = f"sized for {counted(len(zones), 'zone')}"
    else:
        where = f"in zone{'s' * (len(zones) > 1)} {', '.join(zones)}"
    cost = f"{dollars(plan.usd_per_month)} a month"
    return f"{market.cloud} {market.region}, profile {market.profile}, {where}: {cost}."


def pool_table(plan: ClusterPlan) -> str:
    return text_table([_pool_row(pool, plan) for pool in plan.pools])


def _pool_row(priced: PricedPool, plan: ClusterPlan) -> Row:
    pool, offer = priced.node_pool, priced.node_pool.offer
    zones = plan.layout.zones if len(plan.layout.zones) > 1 else ()
    return {
        "pool": pool.name,
        "type": offer["instance_type"],
        **offer_text.size_columns(offer),
        "disk\nGiB": pool.disk_gib,
        "nodes": pool.nodes,
        **{_zone_heading(zone, plan): pool.nodes_by_zone.get(zone, 0) for zone in zones},
        "$ a\nmonth": money(priced.node_usd_per_month * pool.nodes),
        "$ per\nnode a\nmonth": money(priced.node_usd_per_month),
        "pods lost\nif a node\nfails": percent(priced.node_loss_share),
        "notes": offer_text.notes_cell(offer, "spot" if offer["is_spot"] else None),
    }


def _zone_heading(zone: str, plan: ClusterPlan) -> str:
    if plan.layout.has_unknown_zones:
        return f"in\n{zone_ordinal(zone)}\nzone"
    return f"in\nzone\n{zone.rpartition('-')[2]}"  # us-east1-b is b, and use1-az1 is az1.


def remarks(plan: ClusterPlan, prices: PriceBook, today: float | None) -> Iterator[str]:
    """What goes under a plan's pools, the most important first."""
    yield from (f"Not honoured: {entry}" for entry in plan.not_honoured)
    yield from stranded_remarks(plan)
    if len(plan.layout.sets) > 1:
        yield from _workloads_by_pool(plan)
    for pool in plan.pools:
        yield from _pool_remarks(pool, prices)
    yield from offer_text.missing_fee_remarks(pool.node_pool.offer for pool in plan.pools)
    if today is not None:
        change = plan.usd_per_month - today
        direction = "more" if change > 0 else "less"
        yield f"That is {dollars(abs(change))} a month {direction} than today."
    if any(plan.autoscaled_usd_per_month):
        for end, cost in zip(("minimum", "maximum"), plan.autoscaled_usd_per_month, strict=True):
            outcome = f"the bill is {dollars(cost)} a month" if cost else "there is no plan"
            yield f"With every autoscaler at its {end}, {outcome}."
    if (saving := plan.arm_saving_usd_per_month or 0) >= 0.01:
        yield (
            f"Arm nodes would save {dollars(saving)} a month. If your images run on arm64, add "
            "--arch amd64,arm64."
        )
    parts = {"disks": plan.disk_usd_per_month, "control plane": plan.control_plane_usd_per_month}
    unpriced = [name for name, cost in parts.items() if cost is None]
    if unpriced and plan.market.cloud != OWN_CLOUD:
        yield f"The bill leaves out the {' and the '.join(unpriced)}: this release has no price."


def stranded_remarks(plan: ClusterPlan) -> Iterator[str]:
    for cause, words in STRANDED_BY.items():
        if named := [f"{s.pods} of {s.workload.title}" for s in plan.stranded if s.cause == cause]:
            yield (
                f"After the loss of a {plan.survives}, some pods stay Pending until their zone has "
                f"a node again, because of {words}: {first_few(named, MOST_NAMED)}."
            )
    if plan.stranded and plan.survives is Survive.node:
        yield "A second node in each of their zones avoids that. For volumes, so does --zones 1."


def _workloads_by_pool(plan: ClusterPlan) -> Iterator[str]:
    remaining = iter(plan.pools)
    for _, (planner, pools, _) in plan.layout.sets:
        names = " and ".join(next(remaining).node_pool.name for _ in pools)
        taints = "".join(f", tainted {taint}" for taint in planner.rules.taints)
        titles = [workload.title for workload in planner.shapes.pods]
        held = first_few(titles, MOST_NAMED) or "only AKS's own pods"
        yield f"On {names}{taints}: {held}."


def _pool_remarks(priced: PricedPool, prices: PriceBook) -> Iterator[str]:
    pool = priced.node_pool
    if is_part_of_a_card(pool.offer):
        yield describe_part_of_a_card(pool.offer)
    if pool.spot_types:
        bands = {each["instance_type"]: prices.interruption_band(each) for each in pool.spot_types}
        listed = ", ".join(f"{name} ({band})" if band else name for name, band in bands.items())
        rates = ", with how often each is interrupted" if any(bands.values()) else ""
        yield f"Spot types for the pool {pool.name}{rates}: {listed}."
