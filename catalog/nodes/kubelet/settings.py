"""Applies KubeletConfiguration settings to a row of `profiles`."""

import re
from collections.abc import Mapping
from typing import Any

from catalog.common import quantity
from catalog.common.errors import InputError
from catalog.nodes import amounts
from catalog.nodes.lookup import Row, suggestions

RESERVATIONS = {"kubeReserved": "kube_reserved", "systemReserved": "system_reserved"}
RESOURCES = {
    "cpu": "cpu_millicores",
    "memory": "memory_kib",
    "ephemeral-storage": "ephemeral_bytes",
}
# The only signals that take anything from allocatable.
COUNTED_SIGNALS = {"memory.available": "memory", "nodefs.available": "ephemeral-storage"}
DEFAULT_EVICTION = {
    "memory.available": "100Mi",
    "nodefs.available": "10%",
    "nodefs.inodesFree": "5%",
    "imagefs.available": "15%",
    "imagefs.inodesFree": "5%",
}
SIGNALS = (*DEFAULT_EVICTION, "containerfs.available", "containerfs.inodesFree", "pid.available")
MAX_TIERS = 20
MILLION = 10**6


def pairs(value: object, where: str) -> dict[str, Any]:
    """A mapping, or a flag's spelling of one: `cpu=1,memory=1Gi`, `memory.available<1Gi`."""
    if isinstance(value, Mapping):
        return {str(key): item for key, item in value.items()}
    parts = [re.split("[=<]", part, maxsplit=1) for part in str(value).split(",") if part.strip()]
    if any(len(part) != 2 for part in parts):
        raise InputError(
            f"{where}: expected NAME=VALUE pairs with commas between them, "
            "such as cpu=100m,memory=1Gi or memory.available=500Mi."
        )
    return {key.strip(): item.strip() for key, item in parts}


def apply(profile: Row, settings: Mapping[str, Any], where: str = "") -> Row:
    """The profile with these settings. Maps merge by key, as in a kubelet drop-in."""
    changed = dict(profile)
    for field, prefix in RESERVATIONS.items():
        for name, value in known_keys(
            settings.get(field), (*RESOURCES, "pid"), where + field
        ).items():
            if name in RESOURCES:
                rule = _rule(name, value, f"{where}{field}.{name}")
                changed[f"{prefix}_{RESOURCES[name]}"] = rule
    others = pairs(profile["other_evictions"] or {}, where)
    for name, value in known_keys(
        settings.get("evictionHard"), SIGNALS, where + "evictionHard"
    ).items():
        place = f"{where}evictionHard.{name}"
        share = amounts.percent(value, place)
        if resource := COUNTED_SIGNALS.get(name):
            column = f"eviction_{RESOURCES[resource]}"
            changed[column] = _rule(resource, value, place) if share is None else None
            changed[f"{column.rpartition('_')[0]}_percent"] = share or 0
        else:
            if share is None:
                quantity.parse(value, place)
            others[name] = value
            changed["other_evictions"] = ",".join(f"{key}<{item}" for key, item in others.items())
    if listed := str(settings.get("reservedSystemCPUs", "")):
        count = _cpu_count(listed, where + "reservedSystemCPUs")
        changed["kube_reserved_cpu_millicores"] = None
        changed["system_reserved_cpu_millicores"] = fixed(count * 1000, f"CPUs {listed}")
    if (limit := _count(settings, "maxPods", where)) is not None:
        changed |= {"max_pods": limit or 110, "pod_addressing": "none"}
    if (limit := _count(settings, "podsPerCore", where)) is not None:
        changed["pods_per_core"] = limit
    return changed


def fixed(amount: int, summary: str) -> Row:
    return {"summary": summary, "basis": "vcpus", "per": 1, "step": 1, "lines": [_line(amount)]}


def _line(base: int, **fields: int | None) -> Row:
    zeros = dict.fromkeys(("above", "rate", "carry", "per_pod", "extra"), 0)
    return zeros | {"only_for": [], "base": base, "divisor": 1} | fields


def known_keys(value: object, names: tuple[str, ...], where: str) -> dict[str, Any]:
    spelt = {name.lower(): name for name in names}
    found = pairs({} if value is None else value, where)
    for key in found:
        if key.lower() not in spelt:
            hint = suggestions(key, names) or f" Use {', '.join(names)}."
            raise InputError(f"{where}: {key[:60]!r} is not known here.{hint}")
    return {spelt[key.lower()]: item for key, item in found.items()}


def _amount(resource: str, value: object, where: str) -> int:
    """Returns millicores for CPU, KiB for memory and bytes for storage."""
    if resource == "cpu":
        return amounts.cpu(value, where)
    size = amounts.size(value, where)
    return amounts.up_to_kib(size) if resource == "memory" else size


def _rule(resource: str, value: object, where: str) -> Row:
    """Builds a rule from a quantity, a percentage, or `base`, `per_pod` and `tiers`."""
    if amounts.percent(value, where) is not None:
        value = {"tiers": {"rest": value}}
    if not isinstance(value, Mapping):
        return fixed(_amount(resource, value, where), str(value))
    formula = known_keys(value, ("base", "per_pod", "tiers"), where)
    base = _amount(resource, formula.get("base", 0), f"{where}.base")
    per_pod = _amount(resource, formula.get("per_pod", 0), f"{where}.per_pod")
    if per_pod > amounts.MAX_BYTES // amounts.MAX_PODS:
        raise InputError(f"{where}.per_pod: {formula['per_pod']} is too large.")
    tiers = pairs(formula.get("tiers", {}), f"{where}.tiers")
    if len(tiers) > MAX_TIERS:
        raise InputError(f"{where}.tiers: over {MAX_TIERS} tiers, which is the limit.")
    # The basis counts cores, MiB or GiB: so many of the column's unit.
    basis, unit = {"cpu": ("vcpus", 1000), "memory": ("capacity_mib", 1024)}.get(
        resource, ("disk_gib", quantity.GIB)
    )
    lines: list[Row] = []
    above: int | None = 0
    for bound, share in (tiers | {"rest": tiers.get("rest", "0%")}).items():
        place = f"{where}.tiers.{bound}"
        up_to = None if bound == "rest" else _amount(resource, bound, place) // unit
        if (figure := amounts.percent(share, place)) is None:
            raise InputError(f"{place}: expected a percentage, such as 25%.")
        if above is None or (up_to is not None and up_to <= above):
            raise InputError(f"{place}: tiers must rise, and `rest` comes last.")
        rate = round(figure * unit * MILLION / 100)
        divisor = MILLION
        if resource == "ephemeral-storage":  # Bytes per GiB are fine enough, and cannot overflow.
            rate, divisor = rate // MILLION, 1
        lines.append(
            _line(base, above=above, up_to=up_to, rate=rate, divisor=divisor, per_pod=per_pod)
        )
        base += rate * ((up_to or above) - above) // divisor
        above = up_to
    words = [str(formula["base"])] if "base" in formula else []
    words += [f"{formula['per_pod']} a pod"] if per_pod else []
    words += [f"{s} of the rest" if b == "rest" else f"{s} to {b}" for b, s in tiers.items()]
    summary = ", ".join(words) if words != [f"{tiers.get('rest')} of the rest"] else tiers["rest"]
    return {"summary": summary, "basis": basis, "per": 1, "step": 1, "lines": lines}


def _cpu_count(listed: str, where: str) -> int:
    ids: set[int] = set()
    for part in listed.split(",", amounts.MAX_VCPUS):
        found = re.fullmatch(r"\s*(\d{1,4})(?:-(\d{1,4}))?\s*", part)
        if not found or int(found[2] or found[1]) < int(found[1]):
            raise InputError(f"{where}: {listed[:60]!r} is not a list of CPUs, such as 0-1,4.")
        ids.update(range(int(found[1]), int(found[2] or found[1]) + 1))
    return len(ids)


def _count(settings: Mapping[str, Any], field: str, where: str) -> int | None:
    value = settings.get(field)
    if value is not None and (type(value) is not int or not 0 <= value <= amounts.MAX_PODS):
        raise InputError(f"{where}{field}: expected a whole number up to {amounts.MAX_PODS}.")
    return value
