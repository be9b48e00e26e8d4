"""Turns the options that `fit` and `plan` share into workloads, a filter and an open release."""

import sys
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from catalog.cli.commands.fit_options import Estimate, Hpa, SharedOptions
from catalog.cli.render.messages import say_note
from catalog.cli.render.output import Format, print_records, say
from catalog.cli.render.pods_text import workload_table
from catalog.common.database import records
from catalog.common.errors import InputError
from catalog.common.wording import counted
from catalog.nodes import amounts, named_types, own
from catalog.nodes.coverage import UNKNOWN_POD_LIMIT, knows_aws_fact
from catalog.nodes.question import hugepages_kib
from catalog.planning import arguments
from catalog.planning.node_labels import NodeLabels
from catalog.planning.notes import Notes
from catalog.planning.offers import overlays, resources
from catalog.planning.offers.names import resolve
from catalog.planning.offers.node_filter import NodeFilter
from catalog.planning.offers.query import types_without_pod_limit
from catalog.planning.records import workload_rows
from catalog.planning.rules import PoolRules
from catalog.planning.single_pod import SinglePod
from catalog.planning.workload import EPHEMERAL_STORAGE, GPU_MAKERS, Workload
from catalog.releases.reader import Release, open_release

MOST_NAMED = 4


@dataclass(frozen=True)
class Pods:
    workloads: list[Workload]
    notes: Notes
    shape: SinglePod | None = None
    """Set where the pod was given by --cpu and --memory, and not by manifests."""
    at_other_end: list[Workload] | None = None
    """The workloads at their autoscalers' maximum if --hpa is min, and the other way round."""


@dataclass(frozen=True)
class FitQuestion:
    release: Release
    connection: DuckDBPyConnection
    node_filter: NodeFilter
    rules: PoolRules
    sizes_disks: bool


def say_notes(notes: Notes, most: int | None = MOST_NAMED) -> None:
    for line in notes.lines(most):
        say(line)


def check(options: SharedOptions) -> None:
    o = options
    has_shape = bool(o.gpus) or any(
        q is not None for q in (o.cpu, o.memory, o.cpu_limit, o.memory_limit)
    )
    if o.files and (has_shape or o.replicas):
        raise InputError("Give either -f, or one pod shape with --cpu, --memory and --replicas.")
    if not o.files and not has_shape:
        raise InputError("Give a pod (--cpu 250m --memory 512Mi) or manifests (-f FILE, or -f -).")
    if not o.files and (
        o.placement or o.workloads or o.node_label or o.hpa is Hpa.max or o.default_requests
    ):
        raise InputError(
            "--placement, --workloads, --node-label, --hpa and --default-requests "
            "need manifests (-f)."
        )
    if bool(o.emit) + o.placement + o.workloads > 1:
        raise InputError("Give only one of --emit, --placement and --workloads.")
    if o.emit and o.form is not Format.table:
        raise InputError("--emit prints in its own format. Leave out --format.")
    if o.files and "-" in o.files and sys.stdin.isatty():
        raise InputError("-f - reads standard input, and nothing is piped in.")


def read_pods(options: SharedOptions, *, both_ends: bool = False) -> Pods:
    notes = Notes()
    if not options.files:
        quantities = options.cpu, options.memory, options.cpu_limit, options.memory_limit
        shape = arguments.pod(*quantities, options.gpus, options.replicas, say)
        return Pods([shape.workload()], notes, shape)
    # Imported here, so that a question about one pod does not pay for the YAML reader.
    from catalog.planning.manifests.counting import read_workloads
    from catalog.planning.manifests.objects import read_paths

    defaults = (0, 0)
    if options.default_requests is not None:
        defaults = arguments.cpu_and_memory(options.default_requests, "--default-requests", say)
    documents, is_max = list(read_paths(options.files, notes)), options.hpa is Hpa.max
    workloads = read_workloads(documents, notes, options.namespace, is_max, defaults)
    if not workloads:
        say_notes(notes)
        raise InputError("The input has no pods to place.")
    for workload in workloads:
        for name in workload.extended_resources:
            if name not in (*GPU_MAKERS, *resources.EXTENDED) and not workload.is_daemon:
                notes.warn(f"no type is known to offer {name}, so no node can run", workload.title)
    other = None
    if both_ends:
        other = read_workloads(documents, Notes(), options.namespace, not is_max, defaults)
    return Pods(workloads, notes, at_other_end=other)


def list_workloads(pods: Pods, options: SharedOptions) -> None:
    NodeLabels(pods.workloads, arguments.node_labels(options.node_label)).add_notes(pods.notes)
    if options.form is Format.table:
        print(workload_table(pods.workloads))
    else:
        print_records(workload_rows(pods.workloads), options.form)
    say_notes(pods.notes, None)


def typed_filter(options: SharedOptions) -> NodeFilter:
    return NodeFilter(
        clouds=arguments.names(options.cloud),
        regions=arguments.names(options.region),
        zones=arguments.names(options.zone),
        profiles=arguments.names(options.profile),
        types=arguments.names(options.types),
        families=arguments.names(options.family),
        architectures=arguments.names(options.arch),
        gpu_models=arguments.names(options.gpu_model),
        excluded=arguments.names(options.exclude),
        where=options.where,
        max_pods=options.max_pods,
        hugepages_kib=0 if options.hugepages is None else hugepages_kib(options.hugepages),
        disk_gib=None if options.disk is None else amounts.disk_gib(options.disk, "--disk"),
        include=arguments.included(options.include),
        spot=options.spot,
        pricing=options.pricing,
        low_memory=options.memory_estimate is Estimate.low,
        platform_pods=options.platform_daemonsets,
        agents=tuple(
            arguments.cpu_and_memory(text, "--agent", say) for text in options.agent or ()
        ),
        min_nodes=options.min_nodes,
        for_karpenter=options.emit == "karpenter",
    )


def connect(release: Release, options: SharedOptions) -> DuckDBPyConnection:
    connection = release.connect(sealed=True)
    own.attach(connection, options.machines, options.profiles)
    return connection


def open_question(options: SharedOptions, asked: NodeFilter, pods: Pods) -> FitQuestion:
    release = open_release(options.release)
    say_note(release.note)
    connection = connect(release, options)
    named_types.attach(connection, asked.types)
    node_filter, remarks = resolve(connection, asked)
    for remark in remarks:
        say(remark)
    _report_uncounted_resources(connection, pods.workloads)
    overlays.lay_over(connection, node_filter)
    _report_unknown_pod_limits(connection, node_filter)
    platform_pods = records(connection.execute("from platform_daemonsets"))
    rules = PoolRules(
        platform_pods=platform_pods if node_filter.platform_pods else (),
        node_labels=arguments.node_labels(options.node_label),
        min_nodes=node_filter.min_nodes,
        zones=node_filter.zones,
        gpu_slices=options.gpu_slices,
        hugepages_bytes=node_filter.hugepages_kib * 1024,
        has_own_max_pods=node_filter.max_pods is not None,
        named=frozenset(node_filter.named_types + node_filter.named_families),
        may_lack_tolerations=pods.shape is not None,
    )
    needs_disk = any(EPHEMERAL_STORAGE in workload.other_requests for workload in pods.workloads)
    return FitQuestion(
        release, connection, node_filter, rules, needs_disk and not node_filter.disk_gib
    )


def _report_unknown_pod_limits(connection: DuckDBPyConnection, node_filter: NodeFilter) -> None:
    types = types_without_pod_limit(connection, node_filter)
    if named := [name for name in types if name in node_filter.named_types]:
        raise InputError(
            f"The pod limit of {named[0]} is unknown: {UNKNOWN_POD_LIMIT}. Give it with --max-pods."
        )
    if types:
        say(
            f"The pod limit on EKS is unknown for {counted(len(types), 'type')}, such as "
            f"{types[0]}. Only --max-pods includes those."
        )


def _report_uncounted_resources(connection: DuckDBPyConnection, workloads: list[Workload]) -> None:
    requested = {name for workload in workloads for name in workload.extended_resources}
    for name in sorted(requested & resources.COUNTED_FROM.keys()):
        if not knows_aws_fact(connection, resources.COUNTED_FROM[name]):
            say(
                f"This release does not know which types offer {name}, so none counts as having "
                "it. A release made by `catalog run` with an AWS account does."
            )
