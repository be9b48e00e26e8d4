"""The table that `catalog fit` prints, and the sentences around it."""

import textwrap
from collections.abc import Iterator, Sequence

from catalog.api.answers import PodResults
from catalog.api.fit import why_unfit
from catalog.api.fit_rows import KEYS, FitRow
from catalog.cli.render import offer_text
from catalog.cli.render.messages import say_notes
from catalog.cli.render.output import Format, print_rows, print_sentences
from catalog.cli.render.pods_text import describe_pod, describe_workloads, print_asked_for
from catalog.cli.render.text_table import figure, money, percent, text_table
from catalog.nodes.lookup import Row
from catalog.planning.single_pod import SinglePod

AFTER_THE_ROWS = ("about_rows", "not_listed")
"""The codes of the notes that come last."""
DISK = "disk\nGiB"
LOWER_BOUND = "fewest\nnodes\npossible"
PODS_PER_NODE = "pods\nper\nnode"
USD_PER_POD = "$ per\npod a\nmonth"
FILLED = "CPU\nfilled", "memory\nfilled"
LIMITS = "limits,\nshare of\nvCPUs", "limits,\nshare of\nmemory"
SPENT_ON_PODS, *SPENT_ON_REST = "spent\non\npods", "spent\non\nsystem", "spent\non\nidle"
CPU_SCORE, USD_PER_WORK = "CPU\nscore", "$ per unit\nof CPU work\nan hour"
DROPPED_IN_TURN = (
    SPENT_ON_REST,
    (offer_text.VCPUS, offer_text.MEMORY),
    LIMITS,
    (SPENT_ON_PODS,),
    FILLED,
)
"""The columns to leave out, group by group, until the table fits the screen."""


def print_fit(
    found: PodResults[FitRow], form: Format, *, lists_workloads: bool, by_cpu_work: bool = False
) -> None:
    if print_asked_for(found, form, lists_workloads=lists_workloads):
        return
    say_notes(note for note in found.notes if note.code not in AFTER_THE_ROWS)
    pods = found.pods
    if form is not Format.table:
        print_rows(KEYS, (list(record.values()) for record in found.to_records()), form)
    else:
        described = describe_pod(pods.shape) if pods.shape else describe_workloads(pods.workloads)
        print_sentences(*described)
        if found:
            shows_disks = any(row.template.offer.other_disks for row in found)
            hidden = {DISK: not shows_disks, USD_PER_WORK: not by_cpu_work}
            table = ranking_table(found, pods.shape, set(filter(hidden.get, hidden)))
            print(f"\n{table}\n")
            print_sentences(*under_table(found))
    say_notes(note for note in found.notes if note.code in AFTER_THE_ROWS)


def ranking_table(rows: Sequence[FitRow], pod: SinglePod | None, hidden: set[str]) -> str:
    hidden = hidden | _uninformative_columns(rows, pod)
    is_about_speed = USD_PER_WORK not in hidden or any(row.cpu_request_scale for row in rows)
    optional = DROPPED_IN_TURN if is_about_speed else ((CPU_SCORE,), *DROPPED_IN_TURN)
    return text_table(list(map(_table_row, rows)), hidden, optional)


def _uninformative_columns(rows: Sequence[FitRow], pod: SinglePod | None) -> set[str]:
    clouds = {row.cloud for row in rows}
    hidden = {
        name
        for name in ("region", "profile")
        if len({(row.cloud, getattr(row, name)) for row in rows}) == len(clouds)
    }
    if pod or all(row.nodes_lower_bound == row.nodes for row in rows):
        hidden.add(LOWER_BOUND)
    if pod is None:
        hidden |= {PODS_PER_NODE, USD_PER_POD}
    elif pod.replicas is None and all(row.nodes in (1, None) for row in rows):
        hidden.add("nodes")
    return hidden


def _table_row(row: FitRow) -> Row:
    shares = {
        FILLED[0]: row.cpu_efficiency,
        FILLED[1]: row.memory_efficiency,
        LIMITS[0]: row.cpu_overcommitment,
        LIMITS[1]: row.memory_overcommitment,
        SPENT_ON_PODS: row.used_share,
        SPENT_ON_REST[0]: row.reserved_share,
        SPENT_ON_REST[1]: row.unused_share,
    }
    return {
        "cloud": row.cloud,
        "type": row.instance_type,
        "region": row.region,
        "profile": row.profile,
        **offer_text.size_columns(row.template.offer),
        CPU_SCORE: figure(row.cpu_score, 2),
        "CPU\nrequests\ntimes": figure(row.cpu_request_scale, 2),
        DISK: row.disk_gib,
        "nodes": row.nodes,
        LOWER_BOUND: row.nodes_lower_bound,
        PODS_PER_NODE: row.pods_per_node,
        "$ a\nmonth": money(row.usd_per_month),
        USD_PER_POD: money(row.usd_per_pod_month),
        USD_PER_WORK: figure(row.usd_per_cpu_work_hour, 5),
        **{heading: percent(share) for heading, share in shares.items()},
        "runs\nout of": row.limited_by,
        "notes": offer_text.notes_cell(
            row.template.offer,
            None if row.nodes else "does not fit",
            "not honoured" if row.not_honoured else None,
        ),
    }


def under_table(found: PodResults[FitRow]) -> Iterator[str]:
    """The reasons behind the table's notes, and then what its figures assume."""
    node_filter = found.node_filter
    for row in found:
        if row.reason:
            yield why_unfit(row.template, found.pods)
        for caveat in filter(None, (row.unsupported_reason, row.unpriced_reason)):
            yield f"{row.instance_type}: {caveat.rstrip('.')}."
    entries = {entry: None for row in found for entry in row.not_honoured}
    yield from (f"Not honoured: {textwrap.shorten(entry, 300)}" for entry in entries)
    if inferred := {row.family: None for row in found if row.cpu_score_source == "inferred"}:
        yield f"The CPU scores of {', '.join(inferred)} are inferred, not measured."
    if any(row.cpu_request_scale for row in found):
        yield "Each row assumes that you multiply the pods' CPU requests and limits as it shows."
    has_zones = any(row.pool and row.pool.zones for row in found)
    spot_zones = "each pool's own zones" if has_zones else "each region's cheapest zone"
    yield offer_text.describe_pricing(node_filter, spot_zones)
    yield (
        f"Nodes are sized on the {'low' if node_filter.low_memory else 'best'} estimate of their "
        f"memory, {'with' if node_filter.platform_pods else 'without'} room for the platform's "
        "DaemonSets."
    )
    places = sorted({(row.cloud, row.region, row.profile) for row in found})
    listed = ", ".join(f"{cloud} {region} ({profile})" for cloud, region, profile in places)
    yield f"Regions and profiles: {listed}."
