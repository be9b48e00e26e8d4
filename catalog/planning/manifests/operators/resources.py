"""Reads a custom resource's fields, and builds the objects that stand for it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any, TypeVar

from catalog.common.errors import InputError
from catalog.planning.model import Key, title
from catalog.planning.notes import Notes

Json = dict[str, Any]
Made = tuple[Key, Json]
"""A controller or an autoscaler, as it would be written."""

PLACEMENT = ("nodeSelector", "affinity", "tolerations", "topologySpreadConstraints")
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Fields:
    """A mapping whose values are checked as they are read."""

    value: Json
    where: str

    def part(self, path: str) -> "Fields":
        name, _, rest = path.partition(".")
        inner = Fields(self._read(name, dict, "a mapping") or {}, f"{self.where}{name}.")
        return inner.part(rest) if rest else inner

    def parts(self, name: str) -> list["Fields"]:
        items = self._read(name, list, "a list") or []
        if not all(isinstance(item, dict) for item in items):
            raise InputError(f"{self.where}{name}: expected a list of mappings.")
        return [Fields(item, f"{self.where}{name}[{at}].") for at, item in enumerate(items)]

    def count(self, name: str, default: int) -> int:
        value = self.get(name)
        if value is None:
            return default
        if not (str(value).isascii() and str(value).isdigit() and len(str(value)) < 20):
            raise InputError(f"{self.where}{name}: expected a whole number.")
        return int(value)

    def text(self, name: str, default: str = "") -> str:
        return self._read(name, str, "text") or default

    def has(self, name: str) -> bool:
        return self.get(name) is not None

    def pick(self, *names: str) -> Json:
        return {name: self.get(name) for name in names if self.has(name)}

    def get(self, name: str) -> Any:
        if name not in self.value:
            for other in map(str, self.value):
                if _is_slip(other.lower(), name.lower()):
                    raise InputError(f"{self.where}{other}: no such field. Did you mean {name}?")
        return self.value.get(name)

    def _read(self, name: str, kind: type[_Value], words: str) -> _Value | None:
        value = self.get(name)
        if value is None or isinstance(value, kind):
            return value
        raise InputError(f"{self.where}{name}: expected {words}.")


def _is_slip(typed: str, meant: str) -> bool:
    """Strict, since an operator has fields that we do not know: minReplicas is not a typo."""
    is_alike = typed[:2] == meant[:2] and abs(len(typed) - len(meant)) <= 1
    return is_alike and SequenceMatcher(None, typed, meant).ratio() >= 0.85


@dataclass(frozen=True)
class CustomResource:
    group: str
    key: Key
    place: str
    value: Json

    @property
    def name(self) -> str:
        return self.key[2]

    @property
    def fields(self) -> Fields:
        return Fields(self.value, f"{self.place}: {title(self.key)}: ")

    @property
    def owners(self) -> list[Key]:
        references = self.fields.part("metadata").parts("ownerReferences")
        return [(each.text("kind"), self.key[1], each.text("name")) for each in references]

    @property
    def spec(self) -> Fields:
        return self.fields.part("spec")

    def from_template(
        self, replicas: int, template: Fields, labels: Json, pod: Json | None = None, part: str = ""
    ) -> Made:
        """A controller of a pod template, with further labels, and `pod` in place of its spec."""
        labels = template.part("metadata.labels").value | labels
        annotations = template.part("metadata.annotations").value
        return self.controller(
            replicas, labels, pod or template.part("spec").value, (), part, annotations
        )

    def controller(
        self,
        replicas: int,
        labels: Json,
        pod: Json,
        claims: Iterable[Json] = (),
        part: str = "",
        annotations: Json | None = None,
    ) -> Made:
        """`claims` are the specs of each pod's own claims. `part` names one of several groups."""
        spec = {
            "replicas": replicas,
            "template": {"metadata": {"labels": labels, "annotations": annotations}, "spec": pod},
            "volumeClaimTemplates": [{"spec": claim} for claim in claims],
        }
        kind, namespace, name = self.key
        return (kind, namespace, f"{name}-{part}" if part else name), {"spec": spec}

    def autoscaler(self, target: Key, least: int, most: int) -> Made:
        kind, namespace, name = target
        reference = {"kind": kind, "name": name}
        spec = {"scaleTargetRef": reference, "minReplicas": least, "maxReplicas": most}
        return (f"{self.key[0]} autoscaler", namespace, name), {"spec": spec}


@dataclass(frozen=True)
class Context:
    """The rest of the input."""

    resources: Sequence[CustomResource]
    templates: Mapping[Key, Any]
    """The pod template of each controller."""
    notes: Notes


def container(name: str, resources: Any) -> Json:
    return {"name": name, "resources": resources}


def claim(storage_class: Any, size: Any) -> Json:
    return {"storageClassName": storage_class, "resources": {"requests": {"storage": size}}}


def fixed(**amounts: str) -> Json:
    """Resources whose limits equal their requests."""
    return {"requests": amounts, "limits": amounts}


def overlaid(base: Fields, over: Fields) -> Json:
    """Merges two `resources` fields. The second's amounts win."""
    return {side: base.part(side).value | over.part(side).value for side in ("requests", "limits")}


def merged_by_name(containers: Iterable[Json], patches: Iterable[Fields]) -> list[Json]:
    """As a strategic merge patch changes an operator's containers, and adds to them."""
    named = {each["name"]: each for each in containers}
    for patch in patches:
        name = patch.text("name")
        base = Fields(named.get(name, {}), patch.where).part("resources")
        named[name] = patch.value | container(name, overlaid(base, patch.part("resources")))
    return list(named.values())
