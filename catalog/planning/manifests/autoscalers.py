"""Which workload each autoscaler scales, and between which ends."""

from collections.abc import Mapping
from typing import NamedTuple

from catalog.common.errors import InputError
from catalog.planning.manifests import api
from catalog.planning.manifests.objects import ManifestObject, Objects
from catalog.planning.model import Key, title
from catalog.planning.notes import Notes


class Ends(NamedTuple):
    least: int
    most: int


def scaling_ranges(
    objects: Objects, workloads: Mapping[Key, ManifestObject], notes: Notes
) -> dict[Key, Ends]:
    ranges: dict[Key, Ends] = {}
    for found in objects.values():
        if not isinstance(found.body, api.Autoscaler):
            continue
        spec = found.body.spec
        least = 1 if spec.min_replicas is None else spec.min_replicas
        if least > spec.max_replicas:
            raise InputError(f"{found.where}: spec.minReplicas: above maxReplicas.")
        if target := _target(found, spec.scale_target_ref, workloads, notes):
            other = ranges.get(target, Ends(0, 0))
            ranges[target] = Ends(max(other.least, least), max(other.most, spec.max_replicas))
    return ranges


def _target(
    found: ManifestObject,
    reference: api.Named,
    workloads: Mapping[Key, ManifestObject],
    notes: Notes,
) -> Key | None:
    """Where one of the two names no namespace, it is applied in the other's."""
    kind, name = reference.kind or "", reference.name or ""
    if (kind, found.namespace, name) in workloads:
        return kind, found.namespace, name
    meant = [
        key
        for key, target in workloads.items()
        if (key[0], key[2]) == (kind, name) and not (found.has_namespace and target.has_namespace)
    ]
    if len(meant) > 1:
        raise InputError(
            f"{found.where}: it names no namespace, and could scale "
            f"{' or '.join(map(title, meant))}. Choose with `namespace=`."
        )
    if meant:
        cause = "Taken to share a namespace with their autoscalers (see `namespace=`)"
        notes.add(cause, title(meant[0]))
        return meant[0]
    notes.warn(
        "these autoscalers are ignored, as their targets are not in the input", title(found.key)
    )
    return None
