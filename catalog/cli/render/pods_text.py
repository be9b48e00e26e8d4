"""What `fit` and `plan` print about the pods: their totals, their requests and their nodes."""

from collections.abc import Sequence

from catalog.cli.render.output import Format, print_records
from catalog.cli.render.text_table import short_figure, text_table
from catalog.common.quantity import GIB, MIB, format_bytes, format_cpu
from catalog.common.wording import counted
from catalog.nodes.lookup import Row
from catalog.planning.records import pod_facts, workload_rows
from catalog.planning.single_pod import SinglePod
from catalog.planning.workload import Workload


def describe_pod(pod: SinglePod) -> list[str]:
    facts = pod_facts(pod)
    subject = (
        "A pod requests" if pod.replicas in (None, 1) else f"{pod.replicas:,} pods each request"
    )
    gpus = f", with {counted(pod.gpus, 'GPU')}" if pod.gpus else ""
    return [
        f"{subject} {format_cpu(pod.cpu)} CPU and {format_bytes(pod.memory)} of memory{gpus}. "
        f"The QoS class is {facts['qos_class']}.",
        f"The pod's cgroup v2 values: memory.max {facts['cgroup_memory_max']}, "
        f"cpu.max {facts['cgroup_cpu_max']}, cpu.weight {facts['cgroup_cpu_weight']} "
        f"(container: {facts['cgroup_container_cpu_weight']}).",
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


def workload_table(workloads: Sequence[Workload]) -> str:
    return text_table(
        [
            {
                "kind": row["kind"],
                "namespace": row["namespace"],
                "name": row["name"],
                "pods": "one per node" if row["replicas"] is None else row["replicas"],
                "CPU\nper pod,\nmillicores": row["cpu_millicores"],
                "memory\nper pod,\nMiB": short_figure(row["memory_bytes"] / MIB),
                "GPUs\nper\npod": row["gpus"] or None,
                "ephemeral\nstorage per\npod, GiB": short_figure(
                    row["ephemeral_bytes"] / GIB or None
                ),
                "volumes\nper pod": row["volumes"] or None,
                "QoS class": row["qos_class"],
            }
            for row in workload_rows(workloads)
        ]
    )


def print_placement(rows: Sequence[Row], form: Format) -> None:
    if form is not Format.table:
        print_records(rows, form)
    elif rows:
        print(text_table(list(map(_placement_row, rows))))


def _placement_row(row: Row) -> Row:
    return {
        "pool": row.get("pool"),
        "zone": row["zone"],
        "from\nnode": row["first_node"],
        "to\nnode": row["last_node"],
        "kind": row["kind"],
        "namespace": row["namespace"],
        "name": row["name"],
        "pods on\neach node": row["pods_per_node"],
    }
