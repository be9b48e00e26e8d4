"""The tables that `catalog plan` prints, and the sentences around them."""

from collections.abc import Iterator, Sequence

from catalog.api.plan import Plans
from catalog.api.plan_rows import PlanRow
from catalog.cli.render import offer_text
from catalog.cli.render.messages import say_notes, with_flags
from catalog.cli.render.output import Format, print_json, print_records, print_sentences
from catalog.cli.render.pods_text import describe_workloads, print_asked_for
from catalog.cli.render.text_table import figure, money, percent, text_table
from catalog.common.wording import counted, dollars, first_few
from catalog.nodes.lookup import Row
from catalog.planning import summaries
from catalog.planning.bill.addresses import RANGE_NAMES
from catalog.planning.bill.current import CurrentBill, commonest_region
from catalog.planning.constraints import zone_ordinal
from catalog.planning.model import ClusterPlan, Pool, Survive
from catalog.platforms import platform_of

SPARE_ROOM = {
    Survive.none: "No room is kept for the loss of a node.",
    Survive.node: "The pods still fit after the loss of any one node.",
    Survive.zone: "The pods still fit after the loss of any one zone.",
}
MOST_LACKING = 20
NEVER_PRICED = "Traffic, snapshots, support plans and tax are not counted."


def print_plans(found: Plans, form: Format, *, lists_workloads: bool) -> None:
    if print_asked_for(found, form, lists_workloads=lists_workloads):
        return
    if form is Format.table:
        say_notes(note for note in found.notes if note.code != "today")
        _print_tables(found)
        return
    say_notes(found.notes)
    if form is Format.json:
        print_json(found.to_records())
    else:  # A row for each pool, after its plan's columns.
        plans = [(record.pop("pools"), record) for record in found.to_records()]
        print_records([plan | pool for pools, plan in plans for pool in pools], form)


def _print_tables(found: Plans) -> None:
    print_sentences(*describe_workloads(found.pods.workloads))
    print(f"\n{text_table(bill_rows([row.cluster for row in found], found.today))}\n")
    print_sentences(*(note.text for note in found.notes if note.code == "today"))
    print_sentences(*assumptions(found))
    for row in found:
        print_sentences("", summaries.plan_heading(row.cluster))
        print(f"\n{text_table(pool_rows(row.cluster))}")
        steps = (f"Step {at}: {with_flags(step)}" for at, step in enumerate(row.steps, 1))
        if said := [*remarks(row), *_needs(row.cluster), *steps]:
            print_sentences("", *said)


def bill_rows(plans: Sequence[ClusterPlan], today: CurrentBill | None) -> list[Row]:
    rows = [
        {
            "cloud": plan.cloud,
            "region": plan.region,
            "nodes": sum(pool.nodes for pool in plan.pools),
            **_bill_columns(plan),
            "notes": _bill_notes(plan),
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
    return rows


def _bill_notes(plan: ClusterPlan) -> str:
    flags = {"not honoured": plan.not_honoured, "not all priced": summaries.not_priced(plan)}
    return ", ".join(name for name, is_set in flags.items() if is_set)


def _bill_columns(bill: ClusterPlan | CurrentBill) -> Row:
    return {
        "total,\n$ a month": money(bill.usd_per_month),
        "machines,\n$ a month": money(bill.compute_usd_per_month),
        "disks,\n$ a month": money(bill.disk_usd_per_month),
        "volumes,\n$ a month": money(bill.volumes_usd_per_month) if bill.volumes else None,
        "control plane,\n$ a month": money(bill.control_plane_usd_per_month),
    }


def assumptions(found: Plans) -> Iterator[str]:
    yield offer_text.describe_pricing(found.node_filter, "each pool's own zones")
    yield SPARE_ROOM[found[0].cluster.survives]
    if headroom := found.headroom_percent:
        yield f"{headroom:g}% of each node's CPU and memory is kept free."


def pool_rows(plan: ClusterPlan) -> list[Row]:
    return [_pool_row(pool, plan) for pool in plan.pools]


def volume_rows(plan: ClusterPlan) -> list[Row]:
    return [
        {
            "claim": each.claim,
            "volumes": each.count,
            "type": each.disk_type,
            "GiB each": figure(each.gib),
            "$ a month": money(each.usd_per_month) or "no price",
        }
        for each in plan.volumes
    ]


def address_rows(plan: ClusterPlan) -> list[Row]:
    return [
        {
            "range": RANGE_NAMES[each.range],
            "zone": each.zone,
            "addresses": figure(each.addresses),
            "smallest prefix": f"/{each.smallest_prefix}",
        }
        for each in plan.addresses
    ]


def quota_rows(plan: ClusterPlan) -> list[Row]:
    return [
        {
            "quota": each.quota,
            "vCPUs": figure(each.vcpus),
            "GPUs": figure(each.gpus),
            "for": first_few(each.instance_types, summaries.MOST_NAMED),
        }
        for each in plan.quotas
    ]


def _needs(plan: ClusterPlan) -> Iterator[str]:
    """The addresses and quotas, in a sentence each."""
    ranges = []
    for kind, name in RANGE_NAMES.items():
        if alike := [each for each in plan.addresses if each.range == kind]:
            most = max(alike, key=lambda each: each.addresses)
            where = f"each zone's {name}" if most.zone else f"the {name}"
            ranges.append(f"up to {most.addresses:,} of {where} (a /{most.smallest_prefix})")
    if ranges:
        yield f"Addresses: {', and '.join(ranges)}."
    if plan.quotas:
        amounts = (
            f"{counted(q.gpus, 'GPU') if q.gpus else counted(q.vcpus or 0, 'vCPU')} of {q.quota}"
            for q in plan.quotas
        )
        yield f"Quotas: {', '.join(amounts)}."


def _pool_row(pool: Pool, plan: ClusterPlan) -> Row:
    offer = pool.offer
    zones = plan.zones if len(plan.zones) > 1 else ()
    return {
        "pool": pool.name,
        "type": offer.instance_type,
        **offer_text.size_columns(offer),
        "disk\nGiB": pool.disk_gib,
        "nodes": pool.nodes,
        "most\nnodes": pool.max_nodes,
        **{_zone_heading(zone, plan): pool.nodes_by_zone.get(zone, 0) for zone in zones},
        "$ a\nmonth": money(pool.node_usd_per_month * pool.nodes),
        "$ per\nnode a\nmonth": money(pool.node_usd_per_month),
        "pods lost\nif a node\nfails": percent(pool.node_loss_share),
        "notes": offer_text.notes_cell(offer, "spot" if offer.is_spot else None),
    }


def _zone_heading(zone: str, plan: ClusterPlan) -> str:
    if plan.has_unknown_zones:
        return f"in\n{zone_ordinal(zone)}\nzone"
    return f"in\nzone\n{zone.rpartition('-')[2]}"  # us-east1-b is b, and use1-az1 is az1.


def remarks(row: PlanRow) -> Iterator[str]:
    """What goes under a plan's pools, the most important first."""
    plan = row.cluster
    yield from (f"Not honoured: {entry}" for entry in plan.not_honoured)
    yield from map(with_flags, summaries.stranded_pods(plan))
    if len(plan.pools) > 1:
        yield from _workloads_by_pool(plan)
    for pool in plan.pools:
        yield from _pool_remarks(pool)
    yield from summaries.missing_fees(pool.offer for pool in plan.pools)
    if row.against_today:
        yield with_flags(row.against_today)
    yield from map(with_flags, row.cpu_remarks)
    if any(plan.autoscaled_usd_per_month):
        for end, cost in zip(("minimum", "maximum"), plan.autoscaled_usd_per_month, strict=True):
            outcome = f"the bill is {dollars(cost)} a month" if cost else "there is no plan"
            yield f"With every autoscaler at its {end}, {outcome}."
    if (saving := plan.arm_saving_usd_per_month or 0) >= 0.01:
        yield (
            f"Arm nodes would save about {dollars(saving)} a month. If your images run on arm64, "
            "add --arch amd64,arm64."
        )
    if row.not_priced:
        yield f"Not priced, so not in the total: {first_few(row.not_priced, MOST_LACKING)}."
    if extra := plan.ranking_usd_per_month - plan.usd_per_month:
        yield (
            f"Disks without a price were ranked as if they cost {dollars(extra)} a month, as the "
            "region's dearest would."
        )


def _workloads_by_pool(plan: ClusterPlan) -> Iterator[str]:
    for pool in plan.pools:
        taints = "".join(f", tainted {taint}" for taint in pool.taints)
        titles = (each.title for each in pool.workloads if not each.is_platform_pod)
        held = first_few(titles, summaries.MOST_NAMED)
        own = f"only {platform_of(pool.offer).title}'s own pods"
        yield f"On {pool.name}{taints}: {held or own}."


def _pool_remarks(pool: Pool) -> Iterator[str]:
    if pool.offer.is_part_of_a_card:
        yield summaries.part_of_a_card(pool.offer)
    if pool.spot_types:
        bands = {offer.instance_type: band for offer, band in pool.spot_types}
        listed = ", ".join(f"{name} ({band})" if band else name for name, band in bands.items())
        rates = ", with how often each is interrupted" if any(bands.values()) else ""
        yield f"Spot types for the pool {pool.name}{rates}: {listed}."
        yield from summaries.spot_range(pool)
