"""How a pod spec becomes a workload, with what the API server would add to it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from catalog.planning.constraints import Toleration
from catalog.planning.manifests import api, placement_rules
from catalog.planning.manifests.devices import claimed_devices
from catalog.planning.manifests.objects import Objects
from catalog.planning.manifests.placement_rules import TopologyRules
from catalog.planning.manifests.requests import Amounts, ContainerLimits, pod_needs, read_amounts
from catalog.planning.manifests.sidecars import Marks, NewPod, with_sidecars
from catalog.planning.manifests.volumes import PodVolumes
from catalog.planning.model import Key, Workload, title
from catalog.planning.notes import Notes
from catalog.planning.resources import GPU_MAKERS, HUGEPAGES, VOLUMES, ceil_div

REFUSED = "counted, but a LimitRange or pod-level limit would refuse the pods of"
NO_REQUESTS = (
    "no CPU or memory request, so they count only towards the pod limit (see `default_requests=`)"
)


@dataclass(frozen=True)
class RuntimeClassEffect:
    """What a RuntimeClass adds to its pods."""

    overhead: Amounts = field(default_factory=dict)
    node_selector: Mapping[str, str] = field(default_factory=dict)
    tolerations: tuple[Toleration, ...] = ()


@dataclass(frozen=True)
class Admission:
    """The LimitRanges, RuntimeClasses and defaults that change pods as they are created."""

    ranges: Mapping[str, ContainerLimits]
    runtimes: Mapping[str, RuntimeClassEffect]
    default_requests: tuple[int, int]
    objects: Objects
    namespace_labels: Mapping[str, Mapping[str, str]]
    shared_claims: frozenset[tuple[str, str]]
    """The namespace and name of each resource claim that several pods use."""


@dataclass(frozen=True)
class PodSource:
    """A pod or a pod template, before admission unless it was read from a cluster."""

    key: Key
    replicas: int
    spec: api.PodSpec
    labels: Mapping[str, str]
    where: str
    volumes: PodVolumes
    is_admitted: bool = False
    annotations: Mapping[str, str] = field(default_factory=dict)


def make_workload(source: PodSource, admission: Admission, notes: Notes) -> Workload:
    spec, where, name = source.spec, source.where, title(source.key)
    limit_range, runtime = ContainerLimits(), RuntimeClassEffect()
    namespace = source.key[1]
    if not source.is_admitted:
        spec = _injected(source, admission.objects, notes)
        limit_range = admission.ranges.get(namespace, limit_range)
        runtime = admission.runtimes.get(spec.runtime_class_name or "", runtime)
        if spec.runtime_class_name and spec.runtime_class_name not in admission.runtimes:
            absent = f"RuntimeClass {spec.runtime_class_name} is not in the input"
            notes.add(f"{absent}, so its overhead is not counted", name)
    overhead = read_amounts(spec.overhead, f"{where}.overhead", notes) or runtime.overhead
    needs = pod_needs(spec, limit_range, overhead, where, notes)
    requests, limits = needs.asked.requests, needs.asked.limits
    if needs.is_refused:
        notes.warn(REFUSED, name)
    cpu, memory = _cpu_and_memory(requests, admission.default_requests, name, notes)
    others = _other_requests(requests, len(source.volumes.disks))
    gpus = Counter({maker: requests.get(name, 0) // 1000 for name, maker in GPU_MAKERS.items()})
    claimed = claimed_devices(spec, namespace, admission.objects, admission.shared_claims)
    has_gpus_by_claim = bool(claimed.gpus) and not gpus.total()
    gpus += claimed.gpus
    if claimed.gpus:
        notes.add("GPUs by claim need their maker's DRA driver, not its device plugin", name)

    topology = TopologyRules(spec, namespace, source.labels, where, admission.namespace_labels)
    selector = placement_rules.node_selector(spec, runtime.node_selector, where)
    not_honoured = (*topology.not_honoured(), *claimed.not_honoured, *_not_honoured(source))
    for requirement in not_honoured:
        notes.not_honoured(requirement, name)
    for remark in topology.remarks():
        notes.add(remark, name)
    return Workload(
        key=source.key,
        replicas=source.replicas,
        cpu=cpu,
        memory=memory + others.get(HUGEPAGES, 0),
        gpus=sum(gpus.values()),
        gpu_maker=" and ".join(gpus) or None,
        other_requests=others,
        cpu_limit=limits.get("cpu", 0),
        memory_limit=ceil_div(limits.get("memory", 0), 1000),
        qos_class=needs.qos_class,
        labels=source.labels,
        selector=placement_rules.all_of([selector, *source.volumes.nodes], where),
        tolerations=placement_rules.tolerations(spec.tolerations) + runtime.tolerations,
        host_ports=placement_rules.host_ports(spec),
        has_host_network=bool(spec.host_network),
        has_gpus_by_claim=has_gpus_by_claim,
        disks=tuple(dict.fromkeys(source.volumes.disks)),
        host_affinity=topology.affinity(by_zone=False),
        zone_affinity=topology.affinity(by_zone=True),
        host_anti_affinity=topology.anti_affinity(by_zone=False),
        zone_anti_affinity=topology.anti_affinity(by_zone=True),
        host_spreads=topology.spreads(by_zone=False),
        zone_spreads=topology.spreads(by_zone=True),
        soft_spreads=topology.soft_spreads(),
        preferred_affinity=topology.preferred_affinity(),
        has_unknown_preferences=topology.has_unknown_preferences(),
        not_honoured=not_honoured,
    )


def _injected(source: PodSource, objects: Objects, notes: Notes) -> api.PodSpec:
    namespace = objects.get(("Namespace", "", source.key[1]))
    around = Marks.of(namespace.metadata) if namespace else None
    marks = Marks(source.labels, source.annotations)
    spec, added = with_sidecars(NewPod(source.spec, marks, source.key[1], around, source.where))
    for sidecar in added:
        cause = f"Counted with an injected {sidecar}, as its annotations or usual defaults size it"
        notes.add(cause, title(source.key))
    return spec


def _cpu_and_memory(
    requests: Amounts, defaults: tuple[int, int], name: str, notes: Notes
) -> tuple[int, int]:
    asked = requests.get("cpu", 0), ceil_div(requests.get("memory", 0), 1000)
    sized = asked[0] or defaults[0], asked[1] or defaults[1]
    if sized != asked:
        notes.add("Sized by `default_requests=`", name)
    elif not any(asked):
        notes.warn(NO_REQUESTS, name)
    return sized


def _other_requests(requests: Amounts, volumes: int) -> dict[str, int]:
    others = {VOLUMES: volumes} if volumes else {}
    for name, thousandths in requests.items():
        if thousandths and name not in ("cpu", "memory", *GPU_MAKERS):
            resource = HUGEPAGES if name.startswith("hugepages-") else name
            others[resource] = others.get(resource, 0) + ceil_div(thousandths, 1000)
    return others


def _not_honoured(source: PodSource) -> Iterator[str]:
    spec = source.spec
    if source.volumes.has_named_claim and source.replicas > 1:
        yield "one ReadWriteOnce claim for all replicas, which ties them to one node"
    is_pinned = spec.node_name or any(t.match_fields for t in placement_rules.node_terms(spec))
    if is_pinned and not source.is_admitted:
        yield "pinning to a node by its name"
