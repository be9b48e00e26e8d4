"""How a real node differs from its profile's prediction, and the likely causes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from catalog.common import quantity
from catalog.common.errors import InputError
from catalog.common.quantity import format_bytes
from catalog.common.records import Record
from catalog.nodes import amounts
from catalog.nodes.cluster_nodes import RealNode
from catalog.nodes.kubelet import config as kubelet
from catalog.nodes.kubelet import settings as kubelet_settings
from catalog.nodes.lookup import Row

FLAGS = "custom kubelet flags or configuration"
SAVE = "`catalog verify --save` records the real figure"
# The estimate's stated error at p95. Past it, a real node is worth a remark.
CAPACITY_TOLERANCE = 0.02


@dataclass(frozen=True)
class Difference(Record):
    term: str
    real: str
    predicted: str
    cause: str


@dataclass(frozen=True)
class Prediction:
    profile: Row
    listed: Row
    """The node as the catalogue has it."""
    ruled: Row
    """The profile's rules applied to the real node's CPUs, memory, hugepages, disk and maxPods."""


def in_machine(real: RealNode, expected: Prediction) -> Iterator[Difference]:
    listed, ruled = expected.listed, expected.ruled
    seen, sold = ruled["capacity_cpu_millicores"], listed["capacity_cpu_millicores"]
    if seen != sold:
        cause = "SMT off" if seen * 2 == sold else "CPU options, offline CPUs or a wrong type label"
        yield Difference("capacity cpu", f"{seen}m", f"{sold}m", cause)
    kib, estimate = ruled["capacity_memory_kib"], listed["capacity_memory_kib"]
    if kib < listed["capacity_memory_low_kib"] or kib > estimate * (1 + CAPACITY_TOLERANCE):
        cause = f"another host, image or kernel; {SAVE}"
        if kib < estimate * (1 - CAPACITY_TOLERANCE):
            cause = f"a crash kernel, a confidential VM or another host; {SAVE}"
        if not is_plausible(kib, listed["memory_mib"]):
            cause = "a wrong type label, or a node in a container"
        yield Difference("capacity memory", f"{kib}Ki", f"{estimate}Ki", cause)
    if real.capacity.hugepages:
        size = format_bytes(real.capacity.hugepages)
        yield Difference("hugepages", size, "0", "hugepages are preallocated")


def is_plausible(capacity_kib: int, memory_mib: int) -> bool:
    return 0.6 <= capacity_kib / (memory_mib * 1024) <= 1.1


def in_pods(real: RealNode, expected: Prediction) -> Iterator[Difference]:
    limit = expected.listed["max_pods"]
    if real.capacity.pods not in (None, limit):
        cause = "maxPods is set"
        if "eks.amazonaws.com/nodegroup" in real.labels:
            cause += ", or the node group also has a smaller type"
        yield Difference("max pods", str(real.capacity.pods), str(limit), cause)


def in_reservations(real: RealNode, expected: Prediction) -> Iterator[Difference]:
    """Compares capacity less allocatable, since a node's status does not show the parts."""
    ruled, capacity, allocatable = expected.ruled, real.capacity, real.allocatable
    taken = (capacity.cpu or 0) - (allocatable.cpu or 0)
    due = ruled["capacity_cpu_millicores"] - ruled["allocatable_cpu_millicores"]
    if taken != due:
        cause = f"reservedSystemCPUs, or other {FLAGS}" if taken and taken % 1000 == 0 else FLAGS
        yield Difference("reserved cpu", f"{taken}m", f"{due}m", cause)
    taken = (capacity.memory or 0) - (allocatable.memory or 0) - capacity.hugepages
    due = (ruled["capacity_memory_kib"] - ruled["allocatable_memory_kib"]) * 1024
    due -= capacity.hugepages
    # Each of three settings that is not whole KiB was rounded up.
    slack = 3 * 1024 if taken % quantity.MIB else 1
    if abs(taken - due) >= slack:
        sizes = (format_bytes(taken), format_bytes(due))
        yield Difference("reserved memory", *sizes, _memory_cause(real, expected, taken, due))
    if capacity.disk and allocatable.disk is not None and _knows_disk(capacity.disk, expected):
        taken = capacity.disk - allocatable.disk
        due = capacity.disk - ruled["allocatable_ephemeral_bytes"]
        if taken != due:
            cause = FLAGS
            if taken == due - ruled["eviction_ephemeral_bytes"]:
                cause = "an evictionHard without nodefs.available, which switches that signal off"
            yield Difference(
                "reserved ephemeral-storage", format_bytes(taken), format_bytes(due), cause
            )


def _knows_disk(filesystem: int, expected: Prediction) -> bool:
    """GKE reserves by the disk's size, which a node does not report."""
    rule = expected.profile["kube_reserved_ephemeral_bytes"]
    if not rule or rule["basis"] != "disk_gib":
        return True
    return bool(abs(filesystem - expected.listed["capacity_ephemeral_bytes"]) < quantity.GIB // 4)


def _memory_cause(real: RealNode, expected: Prediction, taken: int, due: int) -> str:
    ruled, platform = expected.ruled, expected.profile["platform"]
    extra_mib = (taken - due) / quantity.MIB
    if platform == "gke" and extra_mib > 0:
        streams = real.labels.get("cloud.google.com/gke-image-streaming") == "true"
        if streams or abs(extra_mib - ruled["kube_reserved_memory_kib"] // 1024 // 25) <= 1:
            return "image streaming, for which GKE reserves more"
    rule = expected.profile["kube_reserved_memory_kib"]
    per_pod = max(line["per_pod"] for line in rule["lines"]) / 1024 * rule["step"] if rule else 0
    if per_pod and extra_mib == per_pod * (ruled["max_pods"] - ruled["reservation_pods"]):
        return "kubeReserved is sized for maxPods, as Karpenter and maxPodsExpression do"
    threshold = taken - due + ruled["eviction_memory_kib"] * 1024
    share = 100 * threshold / (real.capacity.memory or 1)
    if taken % quantity.MIB and share >= 0.5 and abs(share - round(share, 1)) < 1e-4:
        return f"{FLAGS}: evictionHard memory.available of {share:.2g}%"
    if threshold == 0:
        return "an evictionHard without memory.available, which switches that signal off"
    return f"{FLAGS}: kubeReserved, systemReserved or evictionHard"


def in_settings(config: Row, expected: Prediction, where: str) -> Iterator[Difference]:
    """Compares a /configz with the settings that the profile implies."""
    due = kubelet.implied(expected.ruled, expected.profile)
    for field in (*kubelet_settings.RESERVATIONS, "evictionHard"):
        absent = kubelet_settings.DEFAULT_EVICTION if field == "evictionHard" else {}
        given = config.get(field)
        found = kubelet_settings.pairs(absent if given is None else given, f"{where}, {field}")
        keys = [*kubelet_settings.RESOURCES]
        if field == "evictionHard":
            all_known = expected.profile["other_evictions"] is not None
            keys = [
                *(
                    kubelet_settings.DEFAULT_EVICTION
                    if all_known
                    else kubelet_settings.COUNTED_SIGNALS
                )
            ]
        for key in keys:
            real, predicted = found.get(key), due[field].get(key)
            place = f"{where}, {field}.{key}"
            if _amount(real, place) != _amount(predicted, place):
                cause = "set in the kubelet's configuration or flags"
                if real is None and field == "evictionHard":
                    cause = "switched off: an evictionHard drops the defaults that it leaves out"
                elif real is None:
                    cause = "left out of the kubelet's configuration"
                yield Difference(f"{field}.{key}", str(real or "none"), predicted or "none", cause)
    for field, usual, cause in (
        ("reservedSystemCPUs", None, "replaces both CPU reservations"),
        ("podsPerCore", expected.profile["pods_per_core"] or None, "also limits pods"),
    ):
        if (config.get(field) or None) != usual:
            yield Difference(field, str(config.get(field) or "none"), str(usual or "none"), cause)


def _amount(value: Any, where: str) -> object:
    """Equal for settings that mean the same: 1Gi and 1024Mi, or 0% and nothing."""
    if (share := amounts.percent(value, where)) is not None:
        return (share, "%") if 0 < share < 100 else 0
    return quantity.parse(value or 0, where)


def off_defaults(config: Row, where: str) -> Iterator[Difference]:
    """Settings that change how a node behaves when it is full, though not what it offers."""
    for field, default in kubelet.DEFAULTS.items():
        value = config.get(field)
        if isinstance(default, str) and value is not None:
            same = _seconds(value, f"{where}, {field}") == _seconds(default, field)
        else:
            same = value is None or value == default
        if not same:
            yield Difference(field, _plain(value), _plain(default), "not the kubelet's default")


def _seconds(duration: object, where: str) -> float:
    if len(str(duration)) > 60 or not kubelet.DURATION.fullmatch(str(duration)):
        raise InputError(f"{where}: expected a duration, such as 2m0s.")
    units = {"h": 3600, "m": 60, "s": 1, "ms": 1e-3, "us": 1e-6, "µs": 1e-6, "ns": 1e-9}
    return sum(
        float(n) * units[unit] for n, unit in re.findall(r"([\d.]+)([^\d.]+)", str(duration))
    )


def _plain(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(str, value)) or "none"
    return str(value).lower() if isinstance(value, bool) else str(value)
