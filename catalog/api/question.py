"""Turns the arguments that `fit` and `plan` share into a filter, rules and an open release."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from catalog.api import pod_arguments
from catalog.api.pod_arguments import names
from catalog.api.pods import Pods
from catalog.api.reading import read
from catalog.api.requests import Request
from catalog.common.errors import InputError
from catalog.common.notes import Note
from catalog.common.wording import counted
from catalog.nodes import amounts, lookup, named_types
from catalog.nodes.coverage import UNKNOWN_POD_LIMIT, knows_aws_fact
from catalog.planning.model import Workload
from catalog.planning.offers import overlays
from catalog.planning.offers.names import resolve
from catalog.planning.offers.node_filter import NodeFilter
from catalog.planning.offers.query import types_without_pod_limit
from catalog.planning.rules import PlatformDaemon, PoolRules
from catalog.platforms.eks import Ec2


@dataclass(frozen=True)
class Question:
    release: str
    connection: DuckDBPyConnection
    node_filter: NodeFilter
    rules: PoolRules
    sized_on_score: float | None = None
    """The CPU score of the type that `cpu_like` names."""


def typed_filter(request: Request, notes: list[Note]) -> NodeFilter:
    """The filter with its names as they were typed. It needs no release."""
    agents = [request.agent] if isinstance(request.agent, str) else request.agent or ()
    return NodeFilter(
        clouds=names(request.cloud),
        regions=names(request.region),
        zones=names(request.zone),
        profiles=names(request.profile),
        types=names(request.type),
        families=names(request.family),
        architectures=names(request.arch),
        gpu_models=names(request.gpu_model),
        excluded=names(request.exclude),
        where=request.where,
        min_cpu_score=request.min_cpu_score,
        max_pods=request.max_pods,
        hugepages_kib=0 if request.hugepages is None else amounts.hugepages_kib(request.hugepages),
        disk_gib=None if request.disk is None else amounts.disk_gib(request.disk, "`disk=`"),
        include=pod_arguments.included(request.include),
        spot=request.spot,
        pricing=request.pricing,
        low_memory=request.memory_estimate == "low",
        platform_pods=request.platform_daemonsets,
        agents=tuple(pod_arguments.cpu_and_memory(each, "agent", notes) for each in agents),
        min_nodes=request.min_nodes,
        for_karpenter=request.emit == "karpenter",
    )


def open_question(request: Request, asked: NodeFilter, pods: Pods, notes: list[Note]) -> Question:
    reading = read(notes, request.release, request.machines, request.profiles)
    connection = reading.connection
    sized_on = None
    if request.cpu_like is not None:
        # On a connection of its own, as naming a custom type would put it among the offers.
        with read([], reading.release.version, request.machines).connection as plain:
            sized_on = _cpu_score(plain, request.cpu_like)
    named_types.attach(connection, asked.types)
    node_filter, remarks = resolve(connection, asked)
    notes += map(Note, remarks)
    notes += _uncounted_devices(connection, pods.workloads)
    overlays.lay_over(connection, node_filter)
    notes += _unknown_pod_limits(connection, node_filter)
    notes += pods.notes
    query = f"select {', '.join(PlatformDaemon._fields)} from platform_daemonsets"
    daemons = connection.execute(query).fetchall() if node_filter.platform_pods else ()
    rules = PoolRules(
        platform_daemons=[PlatformDaemon(*row) for row in daemons],
        node_labels=pod_arguments.node_labels(request.node_label),
        min_nodes=node_filter.min_nodes,
        zones=node_filter.zones,
        gpu_slices=request.gpu_slices,
        hugepages_bytes=node_filter.hugepages_kib * 1024,
        has_own_max_pods=node_filter.max_pods is not None,
        named=frozenset(node_filter.named_types + node_filter.named_families),
        left_out=pods.left_out,
        may_lack_tolerations=pods.shape is not None,
    )
    return Question(reading.release.version, connection, node_filter, rules, sized_on)


def _cpu_score(connection: DuckDBPyConnection, name: str) -> float:
    try:
        listed = lookup.find_type(connection, name)
    except InputError as error:
        raise InputError(f"`cpu_like=`: {error}") from None
    if listed["cpu_score"] is None:
        raise InputError(
            f"`cpu_like=`: {listed['instance_type']} has no CPU score. Name a similar type."
        )
    return float(listed["cpu_score"])


def _unknown_pod_limits(connection: DuckDBPyConnection, node_filter: NodeFilter) -> Iterator[Note]:
    types = types_without_pod_limit(connection, node_filter)
    if named := [name for name in types if name in node_filter.named_types]:
        raise InputError(
            f"The pod limit of {named[0]} is unknown: {UNKNOWN_POD_LIMIT}. "
            "Give it with `max_pods=`.",
            code="unknown_pod_limit",
        )
    if types:
        yield Note(
            f"The pod limit on EKS is unknown for {counted(len(types), 'type')}, such as "
            f"{types[0]}. Only `max_pods=` includes those.",
            "unknown_pod_limit",
        )


def _uncounted_devices(
    connection: DuckDBPyConnection, workloads: Sequence[Workload]
) -> Iterator[Note]:
    requested = {name for workload in workloads for name in workload.extended_resources}
    for name in sorted(requested & Ec2.device_columns.keys()):
        if not knows_aws_fact(connection, Ec2.device_columns[name]):
            yield Note(
                f"This release does not know which types offer {name}, so none counts as having "
                "it. A release made by `catalog run` with an AWS account does.",
                "unknown_device",
            )
