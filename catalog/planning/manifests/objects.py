"""Files, folders and standard input as typed Kubernetes objects."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from catalog.common.documents import Document, read_documents
from catalog.common.errors import InputError
from catalog.planning.manifests import api, operators
from catalog.planning.manifests.field_names import check_field_names
from catalog.planning.model import Key, title
from catalog.planning.notes import Notes, Weight

SUFFIXES = (".yaml", ".yml", ".json")
SPELLINGS = {kind.lower(): kind for kind in api.KINDS}

HARMLESS_KINDS = {
    "monitoring.coreos.com": "ServiceMonitor PodMonitor Probe PrometheusRule ScrapeConfig "
    "AlertmanagerConfig",
    "cert-manager.io": "Certificate Issuer ClusterIssuer",
    "networking.istio.io": "VirtualService DestinationRule ServiceEntry Gateway Sidecar",
    "external-secrets.io": "ExternalSecret SecretStore ClusterSecretStore",
    "kafka.strimzi.io": "KafkaTopic KafkaUser",
    "keda.sh": "TriggerAuthentication ClusterTriggerAuthentication",
}
"""Common custom resources that make no pods."""


@dataclass(frozen=True)
class ManifestObject:
    kind: str
    namespace: str
    name: str
    place: str
    body: api.Object

    @property
    def key(self) -> Key:
        return self.kind, self.namespace, self.name

    @property
    def metadata(self) -> api.Metadata:
        return self.body.metadata or api.Metadata()

    @property
    def where(self) -> str:
        return f"{self.place}: {title(self.key)}"


def read_paths(paths: Iterable[str], notes: Notes) -> Iterator[Document]:
    """A folder stands for the YAML and JSON files in it, at any depth, hidden ones aside."""
    for path in dict.fromkeys(paths):
        if path == "-" or not Path(path).is_dir():
            yield from read_documents(path)
            continue
        if (Path(path) / "Chart.yaml").exists():
            raise InputError(
                f"{path} is a Helm chart. Try: helm template {path} | catalog fit -f -"
            )
        files = [
            file
            for file in sorted(Path(path).rglob("*"))
            if file.suffix.lower() in SUFFIXES
            and file.is_file()
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
        ]
        if not files:
            raise InputError(f"{path} holds no .yaml, .yml or .json file.")
        for file in files:
            documents = read_documents(file)
            if file.stem.lower() == "kustomization":
                notes.warn(
                    "Kustomize is not applied (pipe in `kubectl kustomize` for that)", str(file)
                )
            elif any(_looks_like_object(document.value) for document in documents):
                yield from documents
            else:
                notes.add("Skipped, not a Kubernetes manifest", str(file))


def find_objects(
    documents: Iterable[Document], namespace: str, notes: Notes
) -> dict[Key, ManifestObject]:
    """The objects that bear on scheduling. Of two with one name the later counts, as in `apply`."""
    objects: dict[Key, ManifestObject] = {}
    resources: dict[Key, operators.CustomResource] = {}
    harmless: Counter[str] = Counter()
    for document in documents:
        for place, kind, value in _items(document.value, document.where):
            key = _key(kind, value, namespace, position=len(objects) + 1)
            group = _text(value.get("apiVersion")).rpartition("/")[0]
            if (group, kind) in operators.KINDS:
                resources[key] = operators.CustomResource(group, key, place, value)
            elif kind in HARMLESS_KINDS.get(group, "").split():
                harmless[kind] += 1
            elif "." in group and not group.endswith(".k8s.io"):
                notes.warn(
                    "these custom resources are skipped, with any pods that they create", title(key)
                )
            elif form := api.KINDS.get(kind) or api.STORAGE_KINDS.get(kind):
                if key in objects:
                    notes.warn("these appear twice, and only the last one counts", title(key))
                objects[key] = _typed(value, form, place, key, notes)
            elif meant := _meant(kind):
                raise InputError(f"{place}: {title(key)}: kind: write {meant}.")
            elif isinstance(spec := value.get("spec"), dict) and "template" in spec:
                notes.warn(
                    "these are skipped, as their kind is unknown, though they have a template",
                    title(key),
                )
            else:
                harmless[kind] += 1
    if harmless:
        kinds = ", ".join(f"{count} {kind}" for kind, count in sorted(harmless.items()))
        notes.add("Skipped, as they run no pods", kinds, Weight.HARMLESS)
    return objects | _made_by_operators(list(resources.values()), objects, notes)


def _made_by_operators(
    resources: list[operators.CustomResource], objects: dict[Key, ManifestObject], notes: Notes
) -> dict[Key, ManifestObject]:
    """What operators would create, unless the input shows that they have."""
    made = {}
    owners = {
        (owner.kind, found.namespace, owner.name)
        for found in objects.values()
        for owner in found.metadata.owner_references or ()
    }
    pods = [found for found in objects.values() if isinstance(found.body, api.Pod)]
    templates = {
        key: msgspec.to_builtins(found.body.spec.template)
        for key, found in objects.items()
        if resources and isinstance(found.body, api.Controller)
    }
    for resource in resources:
        for key, value in operators.expand(resource, resources, templates, notes):
            form = api.Controller if "template" in value["spec"] else api.Autoscaler
            found = _typed(value, form, resource.place, key, notes)
            if isinstance(found.body, api.Controller):
                if resource.key in owners or _has_pods(found.body, found.namespace, pods):
                    notes.add("Counted through their pods", title(resource.key), Weight.HARMLESS)
                    continue
                notes.add("Counted as their operators would create them", title(resource.key))
            made[key] = found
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
    return ManifestObject(*key, place, _convert(value, form, place, key))


@cache
def _meant(kind: str) -> str | None:
    """The kind that this one misspells. Skipping it would lose its pods."""
    near = get_close_matches(kind[:100].lower(), SPELLINGS, n=1, cutoff=0.85)
    return SPELLINGS[near[0]] if near else None


def _is_from_a_cluster(value: dict[str, Any]) -> bool:
    """Whether an API server wrote it, perhaps with fields newer than those that we know."""
    status = value.get("status")
    return isinstance(status, dict) and bool(status.get("phase"))


def _looks_like_object(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, dict) and ("kind" in first or "spec" in first)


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
    return kind, "" if kind in ("RuntimeClass", "StorageClass") else own, name


def _convert(value: dict[str, Any], form: type[api.Object], place: str, key: Key) -> api.Object:
    try:
        return msgspec.convert(value, form)
    except (msgspec.ValidationError, UnicodeError) as error:
        problem, _, path = str(error).partition(" - at ")
        field = re.sub(r"^`\$\.?|`|\$\.", "", path)
        problem = problem.replace(" | null", "").replace("Object ", "")
        where = ": ".join(filter(None, (place, title(key), field)))
        raise InputError(f"{where}: {problem[0].lower()}{problem[1:]}.") from None
