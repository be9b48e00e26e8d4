"""The containers that Istio, Linkerd, Dapr and Vault inject, with their projects' defaults."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from catalog.common import quantity
from catalog.planning.manifests import api

ISTIO, LINKERD, VAULT = "sidecar.istio.io/", "config.linkerd.io/", "vault.hashicorp.com/"
ISTIO_AMOUNTS = ("proxyCPU", "proxyMemory", "proxyCPULimit", "proxyMemoryLimit")
ISTIO_IGNORES = ("kube-system", "kube-public", "kube-node-lease", "local-path-storage")
AMOUNTS = ("cpu-request", "memory-request", "cpu-limit", "memory-limit")


class Marks(NamedTuple):
    """An object's labels and annotations."""

    labels: Mapping[str, str]
    annotations: Mapping[str, str]

    @classmethod
    def of(cls, metadata: api.Metadata | None) -> "Marks":
        metadata = metadata or api.Metadata()
        written = (metadata.annotations or {}).items()
        annotations = {key: api.text(v) for key, v in written if isinstance(v, api.Scalar)}
        return cls(api.labels(metadata.labels), annotations)


class NewPod(NamedTuple):
    """What an injector's webhook sees."""

    spec: api.PodSpec
    marks: Marks
    namespace: str
    namespace_marks: Marks | None
    """None if the Namespace is not in the input."""
    where: str


def with_sidecars(pod: NewPod) -> tuple[api.PodSpec, list[str]]:
    """The pod's spec once it has been injected, and the names of the containers that it gained."""
    spec, added = pod.spec, []
    own = {each.name for each in (*spec.containers, *(spec.init_containers or ()))}
    for name, injector in INJECTORS.items():
        if own.isdisjoint((name, f"{name}-init")) and (injected := injector(pod, spec)):
            spec = injected
            added.append(name)
    return spec, added


def _istio(pod: NewPod, spec: api.PodSpec) -> api.PodSpec | None:
    """Where the namespace has `istio-injection=enabled` or `istio.io/rev`, or the pod has
    `sidecar.istio.io/inject=true` or `istio.io/rev`. It requests 100m and 128Mi. Any one of
    `sidecar.istio.io/proxyCPU`, `proxyMemory` and their `…Limit` drops both defaults, and is enough
    to inject it if the Namespace is not in the input."""
    labels, annotations = pod.marks
    names = [ISTIO + name for name in ISTIO_AMOUNTS]
    has_amounts = any(name in annotations for name in names)
    asked = labels.get(f"{ISTIO}inject", annotations.get(f"{ISTIO}inject"))
    if pod.namespace_marks is None:  # Its annotations make sense only in a meshed namespace.
        around, is_meshed = {}, has_amounts or asked == "true"
    else:
        around = dict(pod.namespace_marks.labels)
        is_meshed = around.get("istio-injection") == "enabled" or "istio.io/rev" in around
    is_wanted = is_meshed or labels.get(f"{ISTIO}inject") == "true" or "istio.io/rev" in labels
    is_refused = asked == "false" or around.get("istio-injection") == "disabled"
    if not is_wanted or is_refused or spec.host_network or pod.namespace in ISTIO_IGNORES:
        return None
    defaults = () if has_amounts else ("100m", "128Mi", "2", "1Gi")
    proxy = _container("istio-proxy", names, annotations, pod.where, defaults)
    native = replace(proxy, restart_policy="Always")
    return replace(spec, init_containers=[native, *(spec.init_containers or ())])


def _linkerd(pod: NewPod, spec: api.PodSpec) -> api.PodSpec | None:
    """Where the pod or namespace has `linkerd.io/inject: enabled`. It requests only what
    `config.linkerd.io/proxy-cpu-request` and the like say."""
    around = pod.namespace_marks.annotations if pod.namespace_marks else {}
    annotations = {**around, **pod.marks.annotations}
    if annotations.get("linkerd.io/inject") not in ("enabled", "ingress") or spec.host_network:
        return None
    names = [f"{LINKERD}proxy-{name}" for name in AMOUNTS]
    return _beside(spec, _container("linkerd-proxy", names, annotations, pod.where))


def _dapr(pod: NewPod, spec: api.PodSpec) -> api.PodSpec | None:
    """Where the pod has `dapr.io/enabled`. It requests only what `dapr.io/sidecar-cpu-request` and
    the like say."""
    if not _is_true(pod.marks.annotations.get("dapr.io/enabled")):
        return None
    names = [f"dapr.io/sidecar-{name}" for name in AMOUNTS]
    return _beside(spec, _container("daprd", names, pod.marks.annotations, pod.where))


def _vault(pod: NewPod, spec: api.PodSpec) -> api.PodSpec | None:
    """Where the pod has `vault.hashicorp.com/agent-inject`. It requests 250m and 64Mi, or
    `agent-requests-cpu` and `agent-requests-mem`. With `agent-pre-populate-only`, it runs only as
    an init container."""
    annotations = pod.marks.annotations
    if not _is_true(annotations.get(f"{VAULT}agent-inject")):
        return None
    names = [f"{VAULT}agent-requests-cpu", f"{VAULT}agent-requests-mem"]
    agent = _container("vault-agent", names, annotations, pod.where, ("250m", "64Mi"))
    if _is_true(annotations.get(f"{VAULT}agent-pre-populate", "true")):
        spec = replace(spec, init_containers=[*(spec.init_containers or ()), agent])
    only_at_start = _is_true(annotations.get(f"{VAULT}agent-pre-populate-only"))
    return spec if only_at_start else _beside(spec, agent)


INJECTORS: dict[str, Callable[[NewPod, api.PodSpec], api.PodSpec | None]] = {
    "istio-proxy": _istio,
    "linkerd-proxy": _linkerd,
    "daprd": _dapr,
    "vault-agent": _vault,
}


def _container(
    name: str,
    keys: list[str],
    annotations: Mapping[str, str],
    where: str,
    defaults: tuple[str, ...] = (),
) -> api.Container:
    """`keys` are the annotations for its CPU and memory requests, and then for its limits."""
    amounts = dict(enumerate(defaults)) | {
        at: annotations[key] for at, key in enumerate(keys) if key in annotations
    }
    sides: tuple[api.Quantities, api.Quantities] = {}, {}
    for at, amount in amounts.items():
        if amount:
            quantity.parse(amount, f"{where}: the annotation {keys[at]}")
            sides[at // 2]["memory" if at % 2 else "cpu"] = amount
    return api.Container(name=name, resources=api.Resources(requests=sides[0], limits=sides[1]))


def _beside(spec: api.PodSpec, sidecar: api.Container) -> api.PodSpec:
    return replace(spec, containers=[*spec.containers, sidecar])


def _is_true(value: str | None) -> bool:
    return (value or "").lower() in ("true", "t", "1", "y", "yes", "on")
