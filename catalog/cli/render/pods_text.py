"""What `fit` and `plan` print about the pods: their totals, their requests and their nodes."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from catalog.api.answers import PodResults
from catalog.api.pods import PlacementRow, WorkloadRow
from catalog.cli.render.messages import say_notes, with_flags
from catalog.cli.render.output import Format, print_records, printable
from catalog.cli.render.text_table import short_figure, text_table
from catalog.common.quantity import GIB, MIB, format_bytes, format_cpu
from catalog.common.records import Record
from catalog.common.wording import counted
from catalog.nodes.lookup import Row
from catalog.planning import cgroups
from catalog.planning.model import Workload
from catalog.planning.single_pod import SinglePod

Listed = TypeVar("Listed", bound=Record)


def print_asked_for(found: PodResults[Record], form: Format, *, lists_workloads: bool) -> bool:
    """Prints what --workloads, --placement or --emit put in place of the rows, if any did."""
    if lists_workloads:
        _print_rows(found.workloads, _workload_row, form)
        say_notes(found.notes)
    elif found.placement is not None:
        say_notes(found.notes)
        _print_rows(found.placement, _placement_row, form)
    elif found.emitted is not None:
        say_notes(found.notes)
        print(printable(with_flags(found.emitted)))
    else:
        return False
    return True


def describe_pod(pod: SinglePod) -> list[str]:
    subject = (
        "A pod requests" if pod.replicas in (None, 1) else f"{pod.replicas:,} pods each request"
    )
    gpus = f", with {counted(pod.gpus, 'GPU')}" if pod.gpus else ""
    return [
        f"{subject} {format_cpu(pod.cpu)} CPU and {format_bytes(pod.memory)} of memory{gpus}. "
        f"The QoS class is {pod.qos_class}.",
        f"The pod's cgroup v2 values: memory.max {cgroups.memory_max(pod.memory_limit)}, "
        f"cpu.max {cgroups.cpu_max(pod.cpu_limit)}, cpu.weight {cgroups.pod_cpu_weight(pod.cpu)} "
        f"(container: {cgroups.container_cpu_weight(pod.cpu)}).",
    ]


def describe_workloads(workloads: Sequence[Workload]) -> list[str]:
    groups = [workload for workload in workloads if not workload.is_daemon]
    pods = sum(w.replicas for w in groups)
    cpu = sum(w.replicas * w.cpu for w in groups)
    memory = sum(w.replicas * w.memory for w in groups)
    gpus = sum(w.replicas * w.gpus for w in groups)
    with_gpus = f", with {counted(gpus, 'GPU')}" if gpus else ""
    lines = [
        f"{counted(pods, 'pod')} in {counted(len(groups), 'workload')} "
        f"request{'s' * (pods == 1)} {counted(cpu / 1000, 'CPU')} and {memory / GIB:,.2f} GiB "
        f"of memory{with_gpus}."
    ]
    if daemons := len(workloads) - len(groups):
        lines.append(f"Matching nodes also run {counted(daemons, 'DaemonSet')}.")
    return lines


def _workload_row(row: WorkloadRow) -> Row:
    return {
        "kind": row.kind,
        "namespace": row.namespace,
        "name": row.name,
        "pods": "one per node" if row.replicas is None else row.replicas,
        "CPU\nper pod,\nmillicores": row.cpu_millicores,
        "memory\nper pod,\nMiB": short_figure(row.memory_bytes / MIB),
        "GPUs\nper\npod": row.gpus or None,
        "ephemeral\nstorage per\npod, GiB": short_figure(row.ephemeral_bytes / GIB or None),
        "volumes\nper pod": row.volumes or None,
        "QoS class": row.qos_class,
    }


def _print_rows(rows: Sequence[Listed], shown: Callable[[Listed], Row], form: Format) -> None:
    if form is not Format.table:
        print_records([row.to_record() for row in rows], form)
    elif rows:
        print(text_table(list(map(shown, rows))))


def _placement_row(row: PlacementRow) -> Row:
    return {
        "pool": row.pool,
        "zone": row.zone,
        "from\nnode": row.first_node,
        "to\nnode": row.last_node,
        "kind": row.kind,
        "namespace": row.namespace,
        "name": row.name,
        "pods on\neach node": row.pods_per_node,
    }
