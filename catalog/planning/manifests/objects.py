"""Documents as typed Kubernetes objects."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from typing import Any

import msgspec

from catalog.common.documents import Document
from catalog.common.errors import InputError
from catalog.planning.manifests import api, operators, unknown_kinds
from catalog.planning.manifests.field_names import check_field_names
from catalog.planning.model import Key, title
from catalog.planning.notes import Notes, Weight

SPELLINGS = {kind.lower(): kind for kind in api.KINDS}


@dataclass(frozen=True)
class ManifestObject:
    kind: str
    namespace: str
    name: str
    place: str
    body: api.Object
    has_namespace: bool = True
    """It names its namespace itself."""

    @property
    def key(self) -> Key:
        return self.kind, self.namespace, self.name

    @property
    def metadata(self) -> api.Metadata:
        return self.body.metadata or api.Metadata()

    @property
    def where(self) -> str:
        return f"{self.place}: {title(self.key)}"


class Objects(dict[Key, ManifestObject]):
    def __init__(self, namespace: str) -> None:
        self.namespace = namespace
        """Where the objects are that name none."""

    def find(self, kind: str, namespace: str, name: str) -> ManifestObject | None:
        """What a pod refers to. An object that names no namespace may be meant for the pod's."""
        unplaced = self.get((kind, self.namespace, name))
        is_unplaced = unplaced and not unplaced.has_namespace
        return self.get((kind, namespace, name)) or (unplaced if is_unplaced else None)

    def body(self, kind: str, namespace: str, name: str) -> api.Object | None:
        return found.body if (found := self.find(kind, namespace, name)) else None


def find_objects(documents: Iterable[Document], namespace: str, notes: Notes) -> Objects:
    """The objects that bear on a plan. Of two with one name the later counts, as in `apply`."""
    objects = Objects(namespace)
    resources: dict[Key, operators.CustomResource] = {}
    harmless: Counter[str] = Counter()
    unknown: dict[Key, bool] = {}
    for document in documents:
        for place, kind, value in _items(document.value, document.where):
            key = _key(kind, value, namespace, position=len(objects) + 1)
            group = _text(value.get("apiVersion")).rpartition("/")[0]
            if group == "kustomize.config.k8s.io":
                raise InputError(f"{place}: a {kind}. Pipe in the output of `kubectl kustomize`.")
            if (group, kind) in operators.KINDS:
                resources[key] = operators.CustomResource(group, key, place, value)
            elif unknown_kinds.is_harmless(group, kind):
                harmless[kind] += 1
            elif "." in group and not group.endswith(".k8s.io"):
                unknown[key] = unknown_kinds.makes_pods(group, kind, value)
            elif form := api.KINDS.get(kind) or api.SUPPORTING_KINDS.get(kind):
                if key in objects and kind != "Namespace":
                    notes.warn("these appear twice, and only the last one counts", title(key))
                objects[key] = _typed(value, form, place, key, notes)
            elif meant := _meant(kind):
                raise InputError(f"{place}: {title(key)}: kind: write {meant}.")
            elif unknown_kinds.seems_to_make_pods(group, kind, value):
                unknown[key] = True
            else:
                harmless[kind] += 1
                if _is_load_balancer(kind, value):
                    objects[key] = ManifestObject(*key, place, api.LoadBalancer())
    if harmless:
        kinds = ", ".join(f"{count} {kind}" for kind, count in sorted(harmless.items()))
        notes.add("Skipped, as they run no pods", kinds, Weight.HARMLESS)
    owners = {
        (owner.kind, found.namespace, owner.name)
        for found in objects.values()
        for owner in found.metadata.owner_references or ()
    }
    for key, makes_pods in unknown.items():
        if key in owners:
            notes.add("Counted through their pods", title(key), Weight.HARMLESS)
        elif makes_pods:
            notes.leave_out("pods that are not counted, as their owner's kind is unknown", key)
        else:
            notes.warn(
                "these custom resources are skipped, with any pods that they create", title(key)
            )
    objects |= _made_by_operators(list(resources.values()), objects, owners, notes)
    return objects


def _is_load_balancer(kind: str, value: dict[str, Any]) -> bool:
    spec = value.get("spec")
    is_exposed = isinstance(spec, dict) and spec.get("type") == "LoadBalancer"
    return kind in ("Ingress", "Gateway") or (kind == "Service" and is_exposed)


def _made_by_operators(
    resources: list[operators.CustomResource], objects: Objects, owners: set[Key], notes: Notes
) -> dict[Key, ManifestObject]:
    """What operators would create, unless the input shows that they have."""
    made = {}
    pods = [found for found in objects.values() if isinstance(found.body, api.Pod)]
    templates = {
        key: msgspec.to_builtins(found.body.spec.template)
        for key, found in objects.items()
        if resources and isinstance(found.body, api.Controller)
    }
    parents = {parent for resource in resources for parent in resource.owners}
    for resource in resources:
        if resource.key in parents and resource.group == "ray.io":  # Its RayCluster is counted.
            continue
        for key, value in operators.expand(resource, resources, templates, notes):
            form = api.Controller if "template" in value["spec"] else api.Autoscaler
            found = _typed(value, form, resource.place, key, notes)
            if isinstance(found.body, api.Controller):
                if resource.key in owners or _has_pods(found.body, found.namespace, pods):
                    notes.add("Counted through their pods", title(resource.key), Weight.HARMLESS)
                    continue
                notes.add("Counted as their operators would create them", title(resource.key))
            made[key] = replace(found, has_namespace=_has_namespace(resource.value))
    return made


def _has_pods(controller: api.Controller, namespace: str, pods: list[ManifestObject]) -> bool:
    labels = api.labels((controller.spec.template.metadata or api.Metadata()).labels).items()
    return bool(labels) and any(
        pod.namespace == namespace and labels <= api.labels(pod.metadata.labels).items()
        for pod in pods
    )


def _typed(
    value: dict[str, Any], form: type[api.Object], place: str, key: Key, notes: Notes
) -> ManifestObject:
    if not _is_from_a_cluster(value):
        check_field_names(value, form, f"{place}: {title(key)}", notes)
    return ManifestObject(*key, place, _convert(value, form, place, key), _has_namespace(value))


def _has_namespace(value: dict[str, Any]) -> bool:
    metadata = value.get("metadata")
    return isinstance(metadata, dict) and bool(metadata.get("namespace"))


@cache
def _meant(kind: str) -> str | None:
    """The kind that this one misspells. Skipping it would lose its pods."""
    near = get_close_matches(kind[:100].lower(), SPELLINGS, n=1, cutoff=0.85)
    return SPELLINGS[near[0]] if near else None


def _is_from_a_cluster(value: dict[str, Any]) -> bool:
    """Whether an API server wrote it, perhaps with fields newer than those that we know."""
    status = value.get("status")
    return isinstance(status, dict) and bool(status.get("phase"))


def _items(value: Any, place: str, implied: str = "") -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Flattens lists. The items of a PodList from the API carry no kind of their own."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            if item is not None:
                yield from _items(item, f"{place}, items[{index}]", implied)
        return
    if not isinstance(value, dict):
        raise InputError(
            f"{place}: not a Kubernetes object. Give manifests, or kubectl's -o json or -o yaml."
        )
    kind = value.get("kind") or implied
    if not kind or not isinstance(kind, str):
        raise InputError(f"{place}: kind: missing, so this is not a Kubernetes object.")
    if kind.endswith("List") and "items" in value:
        yield from _items(value["items"] or [], place, kind.removesuffix("List"))
    else:
        yield place, kind, value


def _text(value: Any) -> str:
    return api.text(value) if isinstance(value, api.Scalar) else ""


def _key(kind: str, value: dict[str, Any], namespace: str, position: int) -> Key:
    metadata = value["metadata"] if isinstance(value.get("metadata"), dict) else {}
    name = _text(metadata.get("name")) or f"{_text(metadata.get('generateName'))}#{position}"
    own = _text(metadata.get("namespace")) or namespace
    return kind, "" if kind in api.CLUSTER_KINDS else own, name


def _convert(value: dict[str, Any], form: type[api.Object], place: str, key: Key) -> api.Object:
    try:
        return msgspec.convert(value, form)
    except (msgspec.ValidationError, UnicodeError) as error:
        problem, _, path = str(error).partition(" - at ")
        field = re.sub(r"^`\$\.?|`|\$\.", "", path)
        problem = problem.replace(" | null", "").replace("Object ", "")
        where = ": ".join(filter(None, (place, title(key), field)))
        raise InputError(f"{where}: {problem[0].lower()}{problem[1:]}.") from None
