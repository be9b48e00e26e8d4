"""Which pods a set of objects stands for: each once, with its replicas."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import msgspec

from catalog.common.documents import Document
from catalog.common.errors import InputError
from catalog.planning.constraints import OS, NodeSelector
from catalog.planning.manifests import api, placement_rules
from catalog.planning.manifests.admission import (
    Admission,
    PodSource,
    RuntimeClassEffect,
    make_workload,
)
from catalog.planning.manifests.objects import ManifestObject, find_objects
from catalog.planning.manifests.requests import ContainerLimits, read_amounts, read_range
from catalog.planning.manifests.volumes import Storage
from catalog.planning.model import Key, Workload, title
from catalog.planning.notes import Notes, Weight
from catalog.planning.resources import MAX_PODS
from catalog.platforms.labels import TYPE_LABELS

CONTROL_PLANE_ROLES = ("node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master")
ON_CONTROL_PLANE = "Skipped, as they run on the control plane"


def read_workloads(
    documents: Iterable[Document],
    notes: Notes,
    namespace: str = "default",
    hpa_max: bool = False,
    default_requests: tuple[int, int] = (0, 0),
) -> list[Workload]:
    """`default_requests` are the millicores and bytes of a pod that asks for none."""
    objects = find_objects(documents, namespace, notes)
    admission = _admission(objects.values(), default_requests, notes)
    storage = Storage(objects)
    counted = [found for found in objects.values() if _is_counted(found, objects, notes)]
    sources = [*_templates(counted, storage), *_pods(counted, storage)]
    sources = _autoscaled(sources, objects.values(), hpa_max, notes)
    workloads = []
    for source in sources:
        if cause := _why_skipped(source):
            make_workload(source, admission, Notes())  # It must still be valid.
            notes.add(cause, title(source.key))
        else:
            workloads.append(make_workload(source, admission, notes))
    _check_pod_count(workloads)
    for unused in admission.ranges.keys() - {workload.key[1] for workload in workloads}:
        notes.warn("a LimitRange applies to no pods (see `namespace=`) in the namespace", unused)
    return [w for w in workloads if not w.is_daemon] + _daemons(workloads, objects)


def _admission(
    objects: Iterable[ManifestObject], default_requests: tuple[int, int], notes: Notes
) -> Admission:
    ranges: dict[str, ContainerLimits] = {}
    runtimes: dict[str, RuntimeClassEffect] = {}
    for found in objects:
        if isinstance(body := found.body, api.LimitRange):
            earlier = ranges.get(found.namespace, ContainerLimits())
            ranges[found.namespace] = read_range(body.spec, earlier, found.where, notes)
        elif isinstance(body, api.RuntimeClass):
            overhead, scheduling = body.overhead or api.Overhead(), body.scheduling
            runtimes[found.name] = RuntimeClassEffect(
                read_amounts(overhead.pod_fixed, f"{found.where}: overhead.podFixed", notes),
                api.labels(scheduling.node_selector if scheduling else None),
                placement_rules.tolerations(scheduling.tolerations if scheduling else None),
            )
    return Admission(ranges, runtimes, default_requests)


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


def _templates(counted: Iterable[ManifestObject], storage: Storage) -> Iterator[PodSource]:
    for found in counted:
        body, path, is_suspended = found.body, "spec.template.spec", False
        if isinstance(body, api.CronJob):
            is_suspended = bool(body.spec.suspend)
            body, path = body.spec.job_template, f"spec.jobTemplate.{path}"
        if not isinstance(body, api.Controller):
            continue
        spec = body.spec
        labels = api.labels((spec.template.metadata or api.Metadata()).labels)
        replicas = 1 if spec.replicas is None or found.kind == "DaemonSet" else spec.replicas
        if found.kind in ("Job", "CronJob"):
            replicas = 0 if is_suspended or spec.suspend else _at_once(body)
            labels |= dict.fromkeys(("job-name", "batch.kubernetes.io/job-name"), found.name)
        volumes = storage.volumes(spec.template.spec, found.namespace, spec.volume_claim_templates)
        yield PodSource(
            found.key, replicas, spec.template.spec, labels, f"{found.where}: {path}", volumes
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


def _pods(counted: Iterable[ManifestObject], storage: Storage) -> Iterator[PodSource]:
    """Groups the pods that have the same owner and the same spec."""
    groups: dict[tuple[Key, str], list[tuple[ManifestObject, api.Pod]]] = {}
    for found in counted:
        if isinstance(pod := found.body, api.Pod):
            anywhere = msgspec.structs.replace(pod.spec, node_name=None, volumes=None)
            form = repr((anywhere, storage.volumes(pod.spec, found.namespace).attached))
            groups.setdefault((_pod_key(found), form), []).append((found, pod))
    for (key, _), pods in groups.items():
        found, pod = pods[0]
        labels = api.labels(found.metadata.labels)
        is_admitted = bool(pod.status and pod.status.phase)
        volumes = storage.volumes(pod.spec, found.namespace)._replace(has_named_claim=False)
        where = f"{found.where}: spec"
        yield PodSource(key, len(pods), pod.spec, labels, where, volumes, is_admitted)


def _autoscaled(
    sources: list[PodSource], objects: Iterable[ManifestObject], hpa_max: bool, notes: Notes
) -> list[PodSource]:
    """Applies the autoscalers. If a rollout has left several specs, the commonest is scaled."""
    commonest = {source.key: source for source in sorted(sources, key=lambda s: s.replicas)}
    scaled: dict[Key, int] = {}
    for found in objects:
        if not isinstance(found.body, api.Autoscaler):
            continue
        spec = found.body.spec
        least = 1 if spec.min_replicas is None else spec.min_replicas
        if least > spec.max_replicas:
            raise InputError(f"{found.where}: spec.minReplicas: above maxReplicas.")
        target = spec.scale_target_ref.kind or "", found.namespace, spec.scale_target_ref.name or ""
        if target not in commonest:
            notes.warn(
                "these autoscalers are ignored, as their targets are not in the input",
                title(found.key),
            )
            continue
        scaled[target] = max(scaled.get(target, 0), spec.max_replicas if hpa_max else least)
        end = "maximum" if hpa_max else "minimum (`hpa=max` for the maximum)"
        notes.add(f"Replicas from the autoscaler's {end}", title(target))
    return [
        replace(source, replicas=scaled[source.key]) if source.key in scaled else source
        for source in sources
        if source.key not in scaled or source is commonest[source.key]
    ]


def _why_skipped(source: PodSource) -> str | None:
    selector = placement_rules.node_selector(source.spec, {}, source.where)
    if not source.replicas:
        return "Skipped, as they are suspended or scaled to zero"
    if all(any(r.key == OS and not r.holds("linux") for r in term) for term in selector):
        return "Skipped, as the catalogue has only Linux nodes"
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
