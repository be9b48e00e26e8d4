"""The pods that `fit` and `plan` are asked about, and the rows that describe them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from os import PathLike, fspath

from catalog.api import pod_arguments
from catalog.api.requests import Request
from catalog.common.errors import InputError
from catalog.common.notes import Note
from catalog.common.records import Record
from catalog.planning.claims import Claimed
from catalog.planning.constraints import zone_name
from catalog.planning.model import PlannedNode, Workload
from catalog.planning.node_labels import NodeLabels
from catalog.planning.notes import Notes
from catalog.planning.resources import EPHEMERAL_STORAGE, VOLUMES
from catalog.planning.single_pod import SinglePod
from catalog.platforms.labels import DEVICES

MOST_NAMED = 4


@dataclass(frozen=True)
class Pods:
    workloads: list[Workload]
    notes: list[Note]
    """What was skipped, assumed or not honoured."""
    shape: SinglePod | None = None
    """Set where the pod was given by `cpu` and `memory`, and not by manifests."""
    at_other_end: list[Workload] | None = None
    """The workloads at their autoscalers' maximum if `hpa` is min, and the other way round."""
    claimed: Claimed = field(default_factory=Claimed)
    left_out: tuple[tuple[str, Workload], ...] = ()
    """The objects whose pods are not counted, each after its cause."""


def read_pods(request: Request, notes: list[Note], *, for_plan: bool = False) -> Pods:
    """Adds warnings about the arguments to `notes`. Those about manifests are in the result."""
    if not request.has_manifests:
        shape = pod_arguments.pod(request, notes)
        return Pods([shape.workload()], [], shape)
    # Imported here, so that a question about one pod does not pay for the YAML reader.
    from catalog.common.documents import Document
    from catalog.planning.manifests.counting import read_manifests
    from catalog.planning.manifests.paths import read_paths

    defaults = (0, 0)
    if (typed := request.default_requests) is not None:
        defaults = pod_arguments.cpu_and_memory(typed, "default_requests", notes)
    found, files, parsed = Notes(), request.files or (), request.manifests or ()
    paths = [files] if isinstance(files, str | PathLike) else files
    documents = list(
        read_paths((fspath(path) for path in paths), found, "plan" if for_plan else "fit")
    )
    if parsed:
        objects = parsed if isinstance(parsed, Mapping) else list(parsed)
        documents.append(Document("manifests", 1, objects))
    is_max = request.hpa == "max"
    manifests = read_manifests(documents, found, request.namespace, is_max, defaults)
    workloads = manifests.workloads
    if not workloads:
        notes += found.listed(MOST_NAMED)
        raise InputError("The input has no pods to place.", code="no_pods")
    for workload in workloads:
        for name in workload.extended_resources:
            if name not in DEVICES and not workload.is_daemon:
                found.warn(f"no type is known to offer {name}, so no node can run", workload.title)
    labels = NodeLabels(workloads, pod_arguments.node_labels(request.node_label))
    labels.add_notes(found, gives_labels=for_plan and not request.workloads)
    other = None
    if (for_plan and request.hpa) or (manifests.can_scale and (for_plan or request.emit)):
        other = read_manifests(documents, Notes(), request.namespace, not is_max, defaults)
    listed = found.listed(None if request.workloads else MOST_NAMED)
    return Pods(
        workloads,
        listed,
        at_other_end=other.workloads if other else None,
        claimed=manifests.claimed,
        left_out=tuple(found.left_out),
    )


@dataclass(frozen=True)
class WorkloadRow(Record):
    """A group of identical pods. The requests are those of one pod."""

    kind: str
    namespace: str
    name: str
    replicas: int | None
    """None for a DaemonSet."""
    cpu_millicores: int
    memory_bytes: int
    gpus: int
    qos_class: str
    ephemeral_bytes: int
    volumes: int


def workload_rows(workloads: Iterable[Workload]) -> tuple[WorkloadRow, ...]:
    return tuple(
        WorkloadRow(
            *workload.key,
            replicas=None if workload.is_daemon else workload.replicas,
            cpu_millicores=workload.cpu,
            memory_bytes=workload.memory,
            gpus=workload.gpus,
            qos_class=workload.qos_class,
            ephemeral_bytes=workload.other_requests.get(EPHEMERAL_STORAGE, 0),
            volumes=workload.other_requests.get(VOLUMES, 0),
        )
        for workload in workloads
    )


@dataclass(frozen=True)
class PlacementRow(Record):
    """A workload's pods on each of some consecutive nodes that all hold the same pods."""

    pool: str | None
    zone: str | None
    first_node: int
    last_node: int
    kind: str
    namespace: str
    name: str
    pods_per_node: int


def placement_rows(
    nodes: Iterable[PlannedNode], pool_names: Sequence[str | None]
) -> Iterator[PlacementRow]:
    first = 1
    for node, alike in groupby(sorted(nodes, key=lambda node: (node.pool, str(node.zone)))):
        last = first + len(list(alike)) - 1
        place = pool_names[node.pool], zone_name(node.zone), first, last
        yield from (PlacementRow(*place, *workload.key, count) for workload, count in node.pods)
        first = last + 1
