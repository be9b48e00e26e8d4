"""A pod's requests, as the API server defaults them and the scheduler sums them.

Amounts are thousandths, of bytes too. The API server keeps that precision, and the scheduler
rounds up only the pod's sum.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from catalog.common import quantity
from catalog.common.errors import InputError
from catalog.planning.cgroups import qos_class
from catalog.planning.manifests import api
from catalog.planning.notes import Notes
from catalog.planning.resources import GPU_MAKERS

Amounts = dict[str, int]

STANDARD = ("cpu", "memory", "ephemeral-storage")


@dataclass(frozen=True)
class RequestsAndLimits:
    """The requests and limits of a container or of a pod."""

    requests: Amounts = field(default_factory=dict)
    limits: Amounts = field(default_factory=dict)

    def above_limit(self) -> str | None:
        return next(
            (n for n, limit in self.limits.items() if self.requests.get(n, 0) > limit), None
        )


@dataclass(frozen=True)
class ContainerLimits:
    """What a namespace's LimitRanges say of containers."""

    defaults: RequestsAndLimits = field(default_factory=RequestsAndLimits)
    least: Amounts = field(default_factory=dict)
    most: Amounts = field(default_factory=dict)

    def refuses(self, asked: RequestsAndLimits) -> bool:
        return (
            asked.above_limit() is not None
            or any(asked.requests.get(name, 0) < least for name, least in self.least.items())
            or any(asked.limits.get(name, 0) > most for name, most in self.most.items())
        )


def read_amounts(given: api.Quantities | None, where: str, notes: Notes) -> Amounts:
    amounts = {}
    for name, value in (given or {}).items():
        if name not in STANDARD and "/" not in name and not name.startswith("hugepages-"):
            raise InputError(
                f"{where}.{name}: not a resource. Kubernetes has cpu, memory, ephemeral-storage, "
                "hugepages-SIZE, and names with a domain, such as nvidia.com/gpu."
            )
        try:
            # The API server reads a null, which templates leave for a missing value, as zero.
            amounts[name], warning = _amount(0 if value is None else value)
        except TypeError:
            raise InputError(f"{where}.{name}: expected a quantity, such as 250m.") from None
        except InputError as error:
            raise InputError(f"{where}.{name}: {error}") from None
        if name == "memory" and warning:
            notes.warn(f"memory of {warning} See", f"{where}.{name}")
        if name in GPU_MAKERS and amounts[name] % 1000:
            raise InputError(f"{where}.{name}: {value} is not a whole number of GPUs.")
    return amounts


@lru_cache(maxsize=4096, typed=True)
def _amount(value: object) -> tuple[int, str | None]:
    return quantity.millicores(value), quantity.memory_warning(value)


def read_range(
    spec: api.LimitRangeSpec, earlier: ContainerLimits, where: str, notes: Notes
) -> ContainerLimits:
    """A LimitRange on top of the earlier ones of its namespace, whose defaults come first."""
    requests: Amounts = {}
    limits: Amounts = {}
    least, most = dict(earlier.least), dict(earlier.most)
    for index, item in enumerate(spec.limits or ()):
        if item.type != "Container":
            continue
        at = f"{where}: spec.limits[{index}]"
        low = read_amounts(item.min, f"{at}.min", notes)
        high = read_amounts(item.max, f"{at}.max", notes)
        default = high | read_amounts(item.default, f"{at}.default", notes)
        limits |= default
        requests |= (
            low | default | read_amounts(item.default_request, f"{at}.defaultRequest", notes)
        )
        least |= low
        most |= high
    defaults = RequestsAndLimits(
        requests | earlier.defaults.requests, limits | earlier.defaults.limits
    )
    return ContainerLimits(defaults, least, most)


@dataclass(frozen=True)
class PodNeeds:
    asked: RequestsAndLimits
    qos_class: str
    is_refused: bool
    """Its containers break a LimitRange, or the pod's own requests or limits."""


def pod_needs(
    spec: api.PodSpec, limit_range: ContainerLimits, overhead: Amounts, where: str, notes: Notes
) -> PodNeeds:
    inits = spec.init_containers or []
    written = [
        _container(container, f"{where}.{name}[{index}].resources", notes)
        for name, group in (("initContainers", inits), ("containers", spec.containers))
        for index, container in enumerate(group)
    ]
    ends = [init.restart_policy != "Always" for init in inits] + [False] * len(spec.containers)

    # Pod-level defaults are set while the pod is decoded, so before a LimitRange has its say.
    whole = _pod_level(spec, _sum((c.requests for c in written), ends), f"{where}.resources", notes)
    defaults = limit_range.defaults
    admitted = [
        RequestsAndLimits(defaults.requests | c.requests, defaults.limits | c.limits)
        for c in written
    ]
    summed = _sum((c.requests for c in admitted), ends)
    requests = summed | whole.requests
    limits = _sum((c.limits for c in admitted), ends) | whole.limits
    is_refused = (
        any(map(limit_range.refuses, admitted))
        or any(summed.get(name, 0) > amount for name, amount in whole.requests.items())
        or any(
            RequestsAndLimits(c.limits, whole.limits).above_limit() for c in admitted[len(inits) :]
        )
    )
    for name, amount in overhead.items():
        requests[name] = requests.get(name, 0) + amount
        if limits.get(name):
            limits[name] += amount
    pairs = [
        (part.requests.get(name, 0), part.limits.get(name, 0))
        for part in ([whole] if whole.requests or whole.limits else admitted)
        for name in ("cpu", "memory")
    ]
    return PodNeeds(RequestsAndLimits(requests, limits), qos_class(pairs), is_refused)


def _read(resources: api.Resources | None, where: str, notes: Notes) -> RequestsAndLimits:
    if resources is None:
        return RequestsAndLimits()
    asked = RequestsAndLimits(
        read_amounts(resources.requests, f"{where}.requests", notes),
        read_amounts(resources.limits, f"{where}.limits", notes),
    )
    if name := asked.above_limit():
        raise InputError(f"{where}.requests.{name}: above its limit, which Kubernetes refuses.")
    return asked


def _container(container: api.Container, where: str, notes: Notes) -> RequestsAndLimits:
    asked = _read(container.resources, where, notes)
    return RequestsAndLimits(asked.limits | asked.requests, asked.limits)


def _pod_level(
    spec: api.PodSpec, containers: Amounts, where: str, notes: Notes
) -> RequestsAndLimits:
    whole = _read(spec.resources, where, notes)
    if whole.limits:
        summed = {name: containers[name] for name in ("cpu", "memory") if name in containers}
        whole = RequestsAndLimits(whole.limits | summed | whole.requests, whole.limits)
    for name, amount in whole.requests.items():
        if containers.get(name, 0) > min(amount, whole.limits.get(name, amount)):
            raise InputError(f"{where}: less {name} than the pod's containers request.")
    return whole


def _sum(containers: Iterable[Amounts], ends: list[bool]) -> Amounts:
    """The peak while containers start in order, and those that end give their share back."""
    running: Amounts = {}
    peak: Amounts = {}
    for amounts, will_end in zip(containers, ends, strict=True):
        for name, amount in amounts.items():
            now = running.get(name, 0) + amount
            peak[name] = max(peak.get(name, 0), now)
            if not will_end:
                running[name] = now
    return peak
