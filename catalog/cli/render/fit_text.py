"""The table that `catalog fit` prints, and the sentences around it."""

import textwrap
from collections.abc import Iterator, Sequence

from catalog.cli.render import offer_text
from catalog.cli.render.text_table import money, percent, text_table
from catalog.common.wording import dollars
from catalog.nodes.lookup import Row
from catalog.planning.offers.node_filter import NodeFilter
from catalog.planning.offers.resources import describe_part_of_a_card, is_part_of_a_card
from catalog.planning.packing import Room
from catalog.planning.ranking import Ranking
from catalog.planning.refusals import SHORTAGES
from catalog.planning.single_pod import SinglePod

DISK = "disk\nGiB"
LOWER_BOUND = "fewest\nnodes\npossible"
PODS_PER_NODE = "pods\nper\nnode"
USD_PER_POD = "$ per\npod a\nmonth"
FILLED = "CPU\nfilled", "memory\nfilled"
LIMITS = "limits,\nshare of\nvCPUs", "limits,\nshare of\nmemory"
SPENT_ON_PODS, *SPENT_ON_REST = "spent\non\npods", "spent\non\nsystem", "spent\non\nidle"
DROPPED_IN_TURN = (
    SPENT_ON_REST,
    (offer_text.VCPUS, offer_text.MEMORY),
    LIMITS,
    (SPENT_ON_PODS,),
    FILLED,
)
"""The columns to leave out, group by group, until the table fits the screen."""


def headline(row: Row) -> str:
    cost = (
        "no price" if row["usd_per_month"] is None else f"{dollars(row['usd_per_month'])} a month"
    )
    nodes = f"{row['nodes']} × {row['instance_type']} in {row['region']}"
    facts = ", ".join([cost, *offer_text.caveats(row)])
    return f"{nodes}, profile {row['profile']}: {facts}."


def ranking_table(rows: Sequence[Row], pod: SinglePod | None, *, shows_disks: bool) -> str:
    hidden = _uninformative_columns(rows, pod) | (set() if shows_disks else {DISK})
    return text_table(list(map(_table_row, rows)), hidden, DROPPED_IN_TURN)


def _uninformative_columns(rows: Sequence[Row], pod: SinglePod | None) -> set[str]:
    clouds = {row["cloud"] for row in rows}
    hidden = {
        name
        for name in ("region", "profile")
        if len({(row["cloud"], row[name]) for row in rows}) == len(clouds)
    }
    if pod or all(row["nodes_lower_bound"] == row["nodes"] for row in rows):
        hidden.add(LOWER_BOUND)
    if pod is None:
        hidden |= {PODS_PER_NODE, USD_PER_POD}
    elif pod.replicas is None and all(row["nodes"] in (1, None) for row in rows):
        hidden.add("nodes")
    return hidden


def _table_row(row: Row) -> Row:
    shares = {
        FILLED[0]: row["cpu_efficiency"],
        FILLED[1]: row["memory_efficiency"],
        LIMITS[0]: row["cpu_overcommitment"],
        LIMITS[1]: row["memory_overcommitment"],
        SPENT_ON_PODS: row["used_share"],
        SPENT_ON_REST[0]: row["reserved_share"],
        SPENT_ON_REST[1]: row["unused_share"],
    }
    return {
        "cloud": row["cloud"],
        "type": row["instance_type"],
        "region": row["region"],
        "profile": row["profile"],
        **offer_text.size_columns(row),
        DISK: row["disk_gib"],
        "nodes": row["nodes"],
        LOWER_BOUND: row["nodes_lower_bound"],
        PODS_PER_NODE: row["pods_per_node"],
        "$ a\nmonth": money(row["usd_per_month"]),
        USD_PER_POD: money(row["usd_per_pod_month"]),
        **{heading: percent(share) for heading, share in shares.items()},
        "runs\nout of": row["limited_by"],
        "notes": offer_text.notes_cell(
            row,
            None if row["nodes"] else "does not fit",
            "not honoured" if row["not_honoured"] else None,
        ),
    }


def under_table(ranking: Ranking, node_filter: NodeFilter) -> Iterator[str]:
    """The reasons behind the table's notes, and then what its figures assume."""
    for row in ranking.rows:
        if row["reason"]:
            yield _refusal(row, ranking)
        for caveat in filter(None, (row["unsupported_reason"], row["unpriced_reason"])):
            yield f"{row['instance_type']}: {caveat.rstrip('.')}."
    entries = {entry: None for row in ranking.rows for entry in row["not_honoured"]}
    yield from (f"Not honoured: {textwrap.shorten(entry, 300)}" for entry in entries)
    yield offer_text.describe_pricing(node_filter)
    yield (
        f"Nodes are sized on the {'low' if node_filter.low_memory else 'best'} estimate of their "
        f"memory, {'with' if node_filter.platform_pods else 'without'} room for the platform's "
        "DaemonSets."
    )
    places = sorted({(row["cloud"], row["region"], row["profile"]) for row in ranking.rows})
    listed = ", ".join(f"{cloud} {region} ({profile})" for cloud, region, profile in places)
    yield f"Regions and profiles: {listed}."


def pool_remarks(ranking: Ranking) -> Iterator[str]:
    """What else a buyer must know about the listed pools."""
    candidates = [pool.candidate for pool in ranking.pools if pool]
    for offer in (each.offer for each in candidates if each.room.gpus):
        if is_part_of_a_card(offer):
            yield describe_part_of_a_card(offer)
    yield from offer_text.missing_fee_remarks(each.offer for each in candidates)
    for taint in {taint: None for each in candidates for taint in each.taints}:
        yield f"The platform taints some of these nodes, so pods must tolerate {taint}."


def not_listed(ranking: Ranking) -> Iterator[str]:
    """How many types were not listed, why, and how to see them."""
    if ranking.candidates > len(ranking.rows):
        yield (
            f"Showing the best {len(ranking.rows)} of {ranking.candidates:,} types. "
            "--limit 0 lists them all."
        )
    if ranking.left_out:
        causes = ", ".join(
            f"{cause[0].lower()}{cause[1:]} ({count:,})"
            for cause, count in ranking.left_out.most_common()
        )
        yield f"Types left out: {causes}. --include lists them too."
    if not ranking.rows:
        if all(row["reason"] for row in ranking.examples):
            yield "No node type holds these pods."
        else:
            yield "Only types that were left out hold these pods."
        yield from (_refusal(row, ranking) for row in ranking.examples if row["reason"])


def _refusal(row: Row, ranking: Ranking) -> str:
    """For one pod shape, adds what the node has. For manifests, the reason says that already."""
    line = f"{row['instance_type']}: {row['reason']}."
    if not ranking.is_one_shape or row["reason_code"] not in SHORTAGES:
        return line
    cpu, memory, pods, gpus = (max(0, amount) for amount in Room.of(row))
    return f"{line} It has room for {cpu}m CPU, {memory >> 20}Mi, {pods} pods and {gpus} GPUs."
