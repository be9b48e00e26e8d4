"""The GPUs that a pod asks for through resource claims (dynamic resource allocation)."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from catalog.planning.manifests import api
from catalog.planning.manifests.objects import Objects

WHOLE_CARDS = {"gpu.nvidia.com": "nvidia", "gpu.amd.com": "amd"}
SLICES = "mig.nvidia.com"


class ClaimedDevices(NamedTuple):
    gpus: Counter[str]
    """By their maker."""
    not_honoured: tuple[str, ...]


def claimed_devices(
    spec: api.PodSpec, namespace: str, objects: Objects, shared: frozenset[tuple[str, str]]
) -> ClaimedDevices:
    """`shared` has the namespace and name of each claim that several pods use."""
    gpus, doubts = Counter[str](), []
    for reference in spec.resource_claims or ():
        kind, name = "ResourceClaimTemplate", reference.resource_claim_template_name
        if not name:
            kind, name = "ResourceClaim", reference.resource_claim_name or ""
            if (namespace, name) in shared:
                doubts.append("one resource claim for several pods, which ties them to one node")
        devices = _devices(objects.body(kind, namespace, name))
        if devices is None:
            doubts.append(f"resource claims, as the {kind} {name} is not in the input")
            continue
        if devices.constraints:
            doubts.append("constraints between claimed devices")
        for request in devices.requests or ():
            choices = request.first_available or [request.exactly or request]
            chosen = min(choices, key=lambda choice: len(list(_doubts(choice))))
            doubts += _doubts(chosen)
            name = chosen.device_class_name or ""
            if maker := "nvidia" if name == SLICES else WHOLE_CARDS.get(name):
                gpus[maker] += chosen.count or 1
    return ClaimedDevices(gpus, tuple(dict.fromkeys(doubts)))


def _devices(body: api.Object | None) -> api.Devices | None:
    if isinstance(body, api.ResourceClaimTemplate):
        body = body.spec
    if not isinstance(body, api.ResourceClaim):
        return None
    return (body.spec and body.spec.devices) or api.Devices()


def _doubts(request: api.DeviceChoice) -> Iterator[str]:
    if request.device_class_name == SLICES:
        yield "a claim on MIG slices, each counted as a whole GPU of any model"
    elif request.device_class_name not in WHOLE_CARDS:
        yield f"a claim on devices of the class {request.device_class_name}"
    elif request.selectors:
        yield "the selectors of a claim on GPUs, so any model counts (see `gpu_model=`)"
    if request.allocation_mode == "All":
        yield "a claim on all of a node's devices, counted as one"
