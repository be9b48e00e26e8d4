"""A row of `fit`: one pool, with the figures that the SQL macro fit_report works out for it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import date
from typing import Any

from duckdb import DuckDBPyConnection

from catalog.common.database import load, records
from catalog.common.records import NOT_IN_RECORD, Record
from catalog.planning import cgroups
from catalog.planning.model import NodeTemplate, Pool
from catalog.planning.notes import by_cause
from catalog.planning.offers.query import OFFERS
from catalog.planning.resources import AVAILABLE_COLUMNS
from catalog.planning.search.ranking import Sized
from catalog.planning.single_pod import SinglePod

PACKING_COLUMNS = {
    "position": "bigint",
    "usd_per_hour": "decimal(18, 9)",
    **dict.fromkeys(("reason", "reason_code", "limited_by"), "varchar"),
    **dict.fromkeys(("nodes", "nodes_lower_bound", "pods", "pods_per_node"), "bigint"),
    **dict.fromkeys(AVAILABLE_COLUMNS, "bigint"),
    **dict.fromkeys(("requested_cpu", "requested_memory", "requested_gpus"), "double"),
    **dict.fromkeys(("cpu_limits", "memory_limits"), "double"),
}
"""What fit_report needs beside the columns of an offer."""


@dataclass(frozen=True, kw_only=True)
class FitRow(Record):
    """One pool of one type that only just holds the pods.

    Costs and shares cover all the nodes bought, and leave out disks and the control plane. An
    attribute that is named like a column of the schema has that column's meaning.
    """

    cloud: str
    instance_type: str
    region: str
    profile: str
    nodes: int | None
    """How many nodes our packing uses. None if the type cannot hold the pods."""
    nodes_lower_bound: int | None
    """No packing can use fewer. If this equals `nodes`, ours is optimal."""
    pods: int | None
    """The pods placed, without DaemonSets."""
    pods_per_node: int | None
    """For one kind of pod, how many fit on a node."""
    limited_by: str | None
    """What stops a node from taking more: `cpu`, `memory`, `pods`, `gpus`, `volumes`,
    `addresses`, another resource's name, or `anti-affinity`, which includes host ports."""
    reason: str | None
    """Why `nodes` is None, as a sentence."""
    usd_per_hour: float | None
    """One node's price, with `fee_usd_per_hour`."""
    usd_per_month: float | None
    """The price × `nodes` × 730."""
    usd_per_pod_hour: float | None
    """The cost divided among the pods, as is `usd_per_pod_month`."""
    usd_per_pod_month: float | None
    fit_score: float | None
    """`used_share` on a scale of 0 to 100."""
    used_share: float | None
    """The pods' requests, as the mean of their shares of advertised CPU and memory."""
    reserved_share: float | None
    """The same for the kernel, the reservations, the eviction threshold and DaemonSets."""
    unused_share: float | None
    """The same for idle room. The three shares sum to 1, and do not count GPUs."""
    used_usd_per_month: float | None
    """This and the next two divide the monthly cost in those shares."""
    reserved_usd_per_month: float | None
    unused_usd_per_month: float | None
    cpu_efficiency: float | None
    """The pods' requests as a share of what is available, as are the next two."""
    memory_efficiency: float | None
    gpu_efficiency: float | None
    cpu_overcommitment: float | None
    """The pods' limits as a share of what is advertised, as is the next. None without limits."""
    memory_overcommitment: float | None
    available_cpu_millicores: int
    """One node's allocatable less its DaemonSets, as are the next three."""
    available_memory_bytes: int
    available_pods: int
    available_gpus: int
    platform: str
    family: str
    architecture: str | None
    vcpus: int
    memory_mib: int
    gpu_model: str | None
    max_pods: int
    is_spot: bool
    is_stale: bool
    is_confirmed: bool
    is_burstable: bool
    is_deprecated: bool
    unsupported_reason: str | None
    unpriced_reason: str | None
    qos_class: str | None = None
    """Of a pod given by `cpu` and `memory`, as are the cgroup v2 values. None for manifests."""
    cgroup_memory_max: str | None = None
    cgroup_cpu_max: str | None = None
    cgroup_cpu_weight: int | None = None
    """The `cpu.weight` that the kubelet sets on the pod, and older runtimes on the container."""
    cgroup_container_cpu_weight: int | None = None
    """What runc 1.3.2 or later sets on the container."""
    reason_code: str | None
    """`reason` as a code, such as `not_in_region`, `not_in_zone`, `insufficient_cpu`,
    `insufficient_memory`, `too_many_pods`, `insufficient_gpus`, `insufficient_other_resource`,
    `other_gpus`, `node_selector`, `taint`, `daemonset_conflict`,
    `topology`, `disk_type`, `pod_affinity` or `unknown_volume_limit`."""
    retires_on: date | None
    is_retired: bool
    plan: str | None
    term_years: int | None
    payment: str | None
    fee_usd_per_hour: float | None
    """What the platform adds for each node, as EKS Auto Mode does."""
    price_age_days: float | None
    """The age of a stale price. None for a fresh one."""
    cpu_score: float | None
    cpu_score_source: str | None
    usd_per_cpu_work_hour: float | None
    """`usd_per_hour` ÷ (`vcpus` × `cpu_score`)."""
    cpu_request_scale: float | None = None
    """With `cpu_like`, what to multiply the pods' CPU requests by."""
    gpus: float | None
    disk_gib: int | None
    """Each node's boot disk."""
    not_honoured: tuple[str, ...]
    """Each hard requirement that could not be evaluated, with its workloads."""
    release: str

    template: NodeTemplate = field(metadata=NOT_IN_RECORD, repr=False, compare=False)
    pool: Pool | None = field(metadata=NOT_IN_RECORD, repr=False, compare=False)


KEYS = tuple(each.name for each in fields(FitRow) if each.metadata != NOT_IN_RECORD)


def fit_rows(
    connection: DuckDBPyConnection, sized: Sequence[Sized], pod: SinglePod | None, release: str
) -> list[FitRow]:
    """The offers must be the last that `read_offers` read through this connection."""
    by_place = {}
    for each in sized:
        offer = each.template.offer
        by_place[offer.cloud, offer.instance_type, offer.region, offer.profile] = each
    facts, rows = _cgroup_facts(pod) if pod else {}, []
    for row in _report(connection, sized):
        template, pool, _ = by_place[
            row["cloud"], row["instance_type"], row["region"], row["profile"]
        ]
        for price in ("usd_per_hour", "fee_usd_per_hour"):
            row[price] = None if row[price] is None else float(row[price])
        rows.append(
            FitRow(
                **{name: value for name, value in row.items() if name in KEYS},
                **facts,
                gpus=template.offer.gpus,
                disk_gib=pool.disk_gib if pool else None,
                not_honoured=tuple(by_cause((c, w.path) for c, w in template.not_honoured)),
                release=release,
                template=template,
                pool=pool,
            )
        )
    return rows


def in_order(rows: Sequence[FitRow], sort: str = "cost") -> list[FitRow]:
    def order(row: FitRow) -> tuple[object, ...]:
        cost = row.usd_per_pod_hour or row.usd_per_month or math.inf
        speed, score = -(row.cpu_score or 0), -round(row.fit_score or 0, 9)
        figures = {
            "cost": (cost, speed, score),
            "efficiency": (score, cost, speed),
            "cpu-work": (round(row.usd_per_cpu_work_hour or math.inf, 9), cost, score),
        }[sort]
        return row.nodes is None, *figures, row.cloud, row.instance_type, row.region, row.profile

    return sorted(rows, key=order)


def _cgroup_facts(pod: SinglePod) -> dict[str, Any]:
    """The QoS class and cgroup values of a pod with one container."""
    return {
        "qos_class": pod.qos_class,
        "cgroup_memory_max": cgroups.memory_max(pod.memory_limit),
        "cgroup_cpu_max": cgroups.cpu_max(pod.cpu_limit),
        "cgroup_cpu_weight": cgroups.pod_cpu_weight(pod.cpu),
        "cgroup_container_cpu_weight": cgroups.container_cpu_weight(pod.cpu),
    }


def _report(connection: DuckDBPyConnection, sized: Sequence[Sized]) -> list[dict[str, Any]]:
    packings = [
        {
            "position": template.offer.position,
            "usd_per_hour": template.offer.usd_per_hour,
            "reason": template.refusal and str(template.refusal),
            "reason_code": template.refusal and template.refusal.code,
            **dict(zip(AVAILABLE_COLUMNS, template.available, strict=False)),
            **(figures._asdict() if figures else {}),
        }
        for template, _, figures in sized
    ]
    load(connection, "fit_packings", PACKING_COLUMNS, packings)
    replaced = ", ".join(PACKING_COLUMNS.keys() & connection.table(OFFERS).columns)
    report = connection.execute(f"""
        with pool_plans as (
            select offer.* exclude ({replaced}), packed.*
            from {OFFERS} as offer inner join fit_packings as packed using (position)
        )
        from fit_report('pool_plans')
    """)
    return records(report)
