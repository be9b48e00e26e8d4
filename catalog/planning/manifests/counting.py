"""Which pods a set of objects stands for: each once, with its replicas."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import msgspec

from catalog.common.documents import Document
from catalog.common.errors import InputError
from catalog.planning.claims import Claimed
from catalog.planning.constraints import OS, NodeSelector
from catalog.planning.manifests import api, placement_rules
from catalog.planning.manifests.admission import (
    Admission,
    PodSource,
    RuntimeClassEffect,
    make_workload,
)
from catalog.planning.manifests.autoscalers import scaling_ranges
from catalog.planning.manifests.objects import ManifestObject, Objects, find_objects
from catalog.planning.manifests.requests import ContainerLimits, read_amounts, read_range
from catalog.planning.manifests.sidecars import Marks
from catalog.planning.manifests.volumes import PodVolumes, Volumes
from catalog.planning.model import Key, Workload, title
from catalog.planning.notes import Notes, Weight
from catalog.planning.resources import MAX_PODS
from catalog.platforms.labels import TYPE_LABELS

CONTROL_PLANE_ROLES = ("node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master")
ON_CONTROL_PLANE = "Skipped, as they run on the control plane"
NOT_LINUX = "Skipped, as the catalogue has only Linux nodes"
NO_PEERS = "pod affinity to pods that are not in the input"


class Manifests(NamedTuple):
    workloads: list[Workload]
    claimed: Claimed
    can_scale: bool
    """Some autoscaler's minimum and maximum differ."""


def read_manifests(
    documents: Iterable[Document],
    notes: Notes,
    namespace: str = "default",
    hpa_max: bool = False,
    default_requests: tuple[int, int] = (0, 0),
) -> Manifests:
    """`default_requests` are the millicores and bytes of a pod that asks for none."""
    objects = find_objects(documents, namespace, notes)
    volumes = Volumes(objects)
    counted = [found for found in objects.values() if _is_counted(found, objects, notes)]
    keys = {_pod_key(found) if found.kind == "Pod" else found.key: found for found in counted}
    ranges = scaling_ranges(objects, keys, notes)
    scaled = {key: ends.most if hpa_max else ends.least for key, ends in ranges.items()}
    for key in scaled:
        end = "maximum" if hpa_max else "minimum (`hpa=max` for the maximum)"
        notes.add(f"Replicas from the autoscaler's {end}", title(key))
    sources = [*_templates(counted, volumes, scaled), *_pods(counted, volumes, scaled)]
    admission = _admission(objects, sources, default_requests, notes)
    workloads, running = [], []
    for source in sources:
        if cause := _why_skipped(source):
            make_workload(source, admission, Notes())  # It must still be valid.
            if cause == NOT_LINUX and source.key[0] != "DaemonSet":
                notes.leave_out(
                    "pods that are not counted, as they do not run on Linux", source.key
                )
            else:
                notes.add(cause, title(source.key))
        else:
            workloads.append(make_workload(source, admission, notes))
            running.append((source.key, source.replicas, source.volumes))
    _check_pod_count(workloads)
    for unused in admission.ranges.keys() - {workload.key[1] for workload in workloads}:
        notes.warn("a LimitRange applies to no pods (see `namespace=`) in the namespace", unused)
    workloads = [w for w in workloads if not w.is_daemon] + _daemons(workloads, objects)
    balancers = (key for key, found in objects.items() if isinstance(found.body, api.LoadBalancer))
    return Manifests(
        _without_absent_peers(workloads, notes),
        Claimed(tuple(volumes.claims(running)), tuple(balancers)),
        any(ends.least != ends.most for ends in ranges.values()),
    )


def _without_absent_peers(workloads: list[Workload], notes: Notes) -> list[Workload]:
    checked = []
    for each in workloads:
        terms = each.host_affinity + each.zone_affinity
        if terms and not any(all(t.matches(w.key[1], w.labels) for t in terms) for w in workloads):
            notes.not_honoured(NO_PEERS, each.title)
            causes = (*each.not_honoured, NO_PEERS)
            each = replace(each, host_affinity=(), zone_affinity=(), not_honoured=causes)
        checked.append(each)
    return checked


def _admission(
    objects: Objects, sources: list[PodSource], default_requests: tuple[int, int], notes: Notes
) -> Admission:
    namespaces: dict[str, dict[str, str]] = {source.key[1]: {} for source in sources}
    users = Counter[tuple[str, str]]()
    for source in sources:
        for claim in source.spec.resource_claims or ():
            users[source.key[1], claim.resource_claim_name or ""] += source.replicas
    ranges: dict[str, ContainerLimits] = {}
    runtimes: dict[str, RuntimeClassEffect] = {}
    for found in objects.values():
        if isinstance(body := found.body, api.Namespace):
            namespaces[found.name] = api.labels(found.metadata.labels)
        elif isinstance(body, api.LimitRange):
            earlier = ranges.get(found.namespace, ContainerLimits())
            ranges[found.namespace] = read_range(body.spec, earlier, found.where, notes)
        elif isinstance(body, api.RuntimeClass):
            overhead, scheduling = body.overhead or api.Overhead(), body.scheduling
            runtimes[found.name] = RuntimeClassEffect(
                read_amounts(overhead.pod_fixed, f"{found.where}: overhead.podFixed", notes),
                api.labels(scheduling.node_selector if scheduling else None),
                placement_rules.tolerations(scheduling.tolerations if scheduling else None),
            )
    labels = {name: its | {"kubernetes.io/metadata.name": name} for name, its in namespaces.items()}
    shared = frozenset(claim for claim, pods in users.items() if pods > 1)
    return Admission(ranges, runtimes, default_requests, objects, labels, shared)


def _owners(found: ManifestObject) -> list[Key]:
    """An object's controller, and that controller's owner where its name reveals one."""
    owners = found.metadata.owner_references or ()
    owner = next((owner for owner in owners if owner.controller), next(iter(owners), None))
    if owner is None:
        return []
    keys = [(owner.kind, found.namespace, owner.name)]
    stem, _, suffix = owner.name.rpartition("-")
    template_hash = api.labels(found.metadata.labels).get("pod-template-hash")
    if owner.kind == "ReplicaSet" and suffix == template_hash:
        keys.append(("Deployment", found.namespace, stem))
    elif owner.kind == "Job" and suffix.isdigit() and len(suffix) >= 8:  # minutes since 1970
        keys.append(("CronJob", found.namespace, stem))
    return keys


def _is_counted(found: ManifestObject, objects: Mapping[Key, ManifestObject], notes: Notes) -> bool:
    if not isinstance(found.body, api.Pod | api.Controller | api.CronJob):
        return False
    hooks = str((found.metadata.annotations or {}).get("helm.sh/hook", "")).split(",")
    if _has_finished(found.body):
        cause = "Skipped, as they have finished"
    elif any(owner in objects for owner in _owners(found)):
        cause = "Counted through their owners"
    elif all(hook.strip().startswith("test") for hook in hooks):
        cause = "Skipped, as only `helm test` runs them"
    else:
        return True
    notes.add(cause, title(found.key), Weight.HARMLESS)
    return False


def _has_finished(body: api.Pod | api.Controller | api.CronJob) -> bool:
    if isinstance(body, api.CronJob) or body.status is None:
        return False
    return body.status.phase in ("Succeeded", "Failed") or any(
        condition.type in ("Complete", "Failed") and api.text(condition.status).lower() == "true"
        for condition in body.status.conditions or ()
    )


def _templates(
    counted: Iterable[ManifestObject], volumes: Volumes, scaled: Mapping[Key, int]
) -> Iterator[PodSource]:
    for found in counted:
        body, path, is_suspended = found.body, "spec.template.spec", False
        if isinstance(body, api.CronJob):
            is_suspended = bool(body.spec.suspend)
            body, path = body.spec.job_template, f"spec.jobTemplate.{path}"
        if not isinstance(body, api.Controller):
            continue
        spec = body.spec
        marks = Marks.of(spec.template.metadata)
        labels = dict(marks.labels)
        replicas = 1 if spec.replicas is None or found.kind == "DaemonSet" else spec.replicas
        if found.kind in ("Job", "CronJob"):
            replicas = 0 if is_suspended or spec.suspend else _at_once(body)
            labels |= dict.fromkeys(("job-name", "batch.kubernetes.io/job-name"), found.name)
        where, replicas = f"{found.where}: {path}", scaled.get(found.key, replicas)
        for its, pods in volumes.of_replicas(spec, found, replicas).items():
            yield PodSource(
                found.key, pods, spec.template.spec, labels, where, its, False, marks.annotations
            )


def _at_once(job: api.Controller) -> int:
    pods = 1 if job.spec.parallelism is None else job.spec.parallelism
    if job.spec.completions is None:
        return pods
    succeeded = (job.status.succeeded or 0) if job.status else 0
    return max(0, min(pods, job.spec.completions - succeeded))


def _pod_key(found: ManifestObject) -> Key:
    """A pod is known by its topmost owner. A static pod's name ends in its node's name."""
    kind, namespace, name = (_owners(found) or [found.key])[-1]
    if kind == "Node":
        return "StaticPod", namespace, found.name.removesuffix(f"-{name}")
    return kind, namespace, name


def _pods(
    counted: Iterable[ManifestObject], volumes: Volumes, scaled: Mapping[Key, int]
) -> Iterator[PodSource]:
    """Groups the pods that have the same owner and the same spec.

    If a rollout has left an autoscaler's target with several specs, the commonest is scaled.
    """
    groups: dict[tuple[Key, str], list[tuple[ManifestObject, api.Pod, PodVolumes]]] = {}
    for found in counted:
        if isinstance(pod := found.body, api.Pod):
            its = volumes.of_pod(pod.spec, found)._replace(has_named_claim=False)
            anywhere = msgspec.structs.replace(pod.spec, node_name=None, volumes=None)
            form = repr((anywhere, its.own, its.disks, its.nodes))
            groups.setdefault((_pod_key(found), form), []).append((found, pod, its))
    commonest = {key: pods for (key, _), pods in sorted(groups.items(), key=lambda g: len(g[1]))}
    for (key, _), pods in groups.items():
        if key in scaled and pods is not commonest[key]:
            continue
        found, pod, its = pods[0]
        labels, annotations = Marks.of(found.metadata)
        is_admitted = bool(pod.status and pod.status.phase)
        replicas, where = scaled.get(key, len(pods)), f"{found.where}: spec"
        yield PodSource(key, replicas, pod.spec, labels, where, its, is_admitted, annotations)


def _why_skipped(source: PodSource) -> str | None:
    selector = placement_rules.node_selector(source.spec, {}, source.where)
    if not source.replicas:
        return "Skipped, as they are suspended or scaled to zero"
    if all(any(r.key == OS and not r.holds("linux") for r in term) for term in selector):
        return NOT_LINUX
    if source.key[0] == "StaticPod" and source.labels.get("tier") == "control-plane":
        return ON_CONTROL_PLANE
    if all(any(r.key in CONTROL_PLANE_ROLES and not r.holds(None) for r in t) for t in selector):
        return ON_CONTROL_PLANE
    return None


def _check_pod_count(workloads: list[Workload]) -> None:
    pods = [workload for workload in workloads if not workload.is_daemon]
    if (total := sum(workload.replicas for workload in pods)) > MAX_PODS:
        largest = max(pods, key=lambda workload: workload.replicas)
        raise InputError(
            f"The input has {total:,} pods, and the limit is {MAX_PODS:,}. "
            f"{largest.title} has {largest.replicas:,} replicas."
        )


def _daemons(
    workloads: Iterable[Workload], objects: Mapping[Key, ManifestObject]
) -> list[Workload]:
    """One workload for each DaemonSet. If the input has only its pods, the largest counts."""
    hosts = {f.body.spec.node_name for f in objects.values() if isinstance(f.body, api.Pod)}
    hosts.discard(None)
    forms: dict[Key, list[Workload]] = {}
    for workload in workloads:
        if workload.is_daemon:
            forms.setdefault(workload.key, []).append(workload)
    daemons = []
    for key, variants in forms.items():
        runs_on_most = key not in objects and 2 * sum(v.replicas for v in variants) > len(hosts)
        daemons.append(
            replace(
                variants[0],
                replicas=1,
                cpu=max(variant.cpu for variant in variants),
                memory=max(variant.memory for variant in variants),
                selector=_of_machines(variants[0].selector)
                if runs_on_most
                else variants[0].selector,
            )
        )
    return daemons


def _of_machines(selector: NodeSelector) -> NodeSelector:
    """Drops custom labels: most of the cluster's nodes carry them, so the new ones will too."""
    return tuple(tuple(r for r in term if r.key in TYPE_LABELS) for term in selector)
