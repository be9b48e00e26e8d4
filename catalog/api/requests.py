"""The keyword arguments of `fit` and `plan`. Each is the command's option of the same name."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

from catalog.api.reading import FilePath
from catalog.common.errors import InputError

Names = str | Iterable[str] | None
"""One name, several between commas, or a list. `*` and `?` are wildcards."""
Quantity = str | float | None
"""A Kubernetes quantity, such as "250m" or "512Mi"."""
Tool = Literal["karpenter", "eksctl", "gcloud", "az", "terraform"]
Loss = Literal["none", "node", "zone"]

CHOICES = {
    "hpa": ("min", "max"),
    "memory_estimate": ("low", "best"),
    "sort": ("cost", "efficiency", "cpu-work"),
    "emit": get_args(Tool),
    "survive": get_args(Loss),
}
RANGES = {
    "gpus": (0, 1024),
    "replicas": (1, None),
    "max_pods": (1, 100_000),
    "gpu_slices": (1, 1024),
    "min_nodes": (1, 100_000),
    "limit": (0, None),
    "zones": (1, 6),
    "max_pools": (1, 100),
    "min_vcpus": (1, None),
}


@dataclass(frozen=True, kw_only=True)
class Request:
    # The pods: either one shape,
    cpu: Quantity = None
    memory: Quantity = None
    cpu_limit: Quantity = None
    memory_limit: Quantity = None
    gpus: int = 0
    replicas: int | None = None
    # or manifests.
    files: FilePath | Iterable[FilePath] | None = None
    manifests: Mapping[str, Any] | Iterable[Mapping[str, Any]] | None = None
    """Kubernetes objects that are already parsed."""
    namespace: str = "default"
    hpa: Literal["min", "max"] | None = None
    default_requests: str | None = None
    cpu_like: str | None = None
    """The type that either's CPU requests were sized on."""

    # The types to consider.
    cloud: Names = None
    region: Names = None
    zone: Names = None
    profile: Names = None
    type: Names = None
    family: Names = None
    arch: Names = None
    gpu_model: Names = None
    exclude: Names = None
    where: str | None = None
    min_cpu_score: float | None = None
    include: Names = None
    spot: bool = False
    pricing: str | None = None

    # Their nodes.
    node_label: Names | Mapping[str, str] = None
    agent: Names = None
    platform_daemonsets: bool = True
    max_pods: int | None = None
    hugepages: str | None = None
    disk: Quantity = None
    gpu_slices: int = 1
    min_nodes: int = 1
    memory_estimate: Literal["low", "best"] = "low"

    # What to return beside the rows.
    emit: Tool | None = None
    placement: bool = False
    workloads: bool = False

    machines: FilePath | None = None
    profiles: FilePath | None = None
    release: str | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None:
                _check_value(name, value)
        quantities = self.cpu, self.memory, self.cpu_limit, self.memory_limit
        has_shape = bool(self.gpus) or any(each is not None for each in quantities)
        if self.has_manifests and (has_shape or self.replicas):
            raise InputError(
                "Give either `files=`, or one pod shape with `cpu=`, `memory=` and `replicas=`."
            )
        if not self.has_manifests and not has_shape:
            raise InputError(
                "Give a pod (`cpu=250m` `memory=512Mi`) or manifests (`files=FILE`, or `files=-`)."
            )
        changes_manifests = self.node_label or self.hpa == "max" or self.default_requests
        if not self.has_manifests and (self.placement or self.workloads or changes_manifests):
            raise InputError(
                "`placement=`, `workloads=`, `node_label=`, `hpa=` and `default_requests=` "
                "need manifests (`files=`)."
            )
        if bool(self.emit) + self.placement + self.workloads > 1:
            raise InputError("Give only one of `emit=`, `placement=` and `workloads=`.")

    @property
    def has_manifests(self) -> bool:
        return bool(self.files) or self.manifests is not None


@dataclass(frozen=True, kw_only=True)
class FitRequest(Request):
    zones: int | None = None
    """How many zones to size for, where the release names none."""
    survive: Loss = "none"
    sort: Literal["cost", "efficiency", "cpu-work"] = "cost"
    limit: int = 20


@dataclass(frozen=True, kw_only=True)
class PlanRequest(Request):
    zones: int = 3
    survive: Loss = "node"
    headroom: str | float = 0
    max_pools: int = 4
    min_vcpus: int = 2
    current: FilePath | None = None
    subnet: Names | int = None
    """The nodes' subnet, such as "10.0.0.0/22" or "/22". On AWS, that of each zone."""
    pod_range: Names | int = None
    cni: Names | Mapping[str, object] = None
    """Settings of the network plugin, such as "WARM_IP_TARGET=5"."""
    force: bool = False
    limit: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        files = self.files if isinstance(self.files, list | tuple) else [self.files]
        if self.current == "-" and "-" in files:
            raise InputError("Only one of `files=` and `current=` can read standard input.")


def _check_value(name: str, value: object) -> None:
    if name in CHOICES and value not in CHOICES[name]:
        raise InputError(f"`{name}={value}`: choose from {', '.join(CHOICES[name])}.")
    if name == "min_cpu_score" and not (isinstance(value, int | float) and 0 <= value <= 100):
        raise InputError(f"`{name}={value}`: give a score such as 1.2, where an m6i has 1.")
    if name in RANGES:
        least, most = RANGES[name]
        if not isinstance(value, int) or not least <= value <= (most or value):
            upper = f"to {most:,}" if most else "up"
            raise InputError(f"`{name}={value}`: give a whole number from {least} {upper}.")
