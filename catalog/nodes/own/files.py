"""A user's machines and profiles, as rows like those of a release."""

import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from catalog.common.errors import InputError
from catalog.nodes import amounts
from catalog.nodes.kubelet import settings as kubelet_settings
from catalog.nodes.lookup import ARCHITECTURES, OWN_CLOUD, OWN_DEFAULT_PROFILE, Row, pick_profile
from catalog.nodes.own import numerals
from catalog.nodes.own.entries import Entry, Form
from catalog.nodes.pricing import HOURS_A_MONTH

MAX_PROFILES = 100

MACHINES = Form(
    "machines",
    {
        "name": "instance_type machine type",
        "vcpus": "vcpu cpu cpus",
        "memory": "ram",
        "memory_mib": "memory_mb ram_mib ram_mb",
        "memory_gib": "memory_gb ram_gib ram_gb",
        "capacity_memory": "memtotal",
        "disk": "disk_size",
        "disk_gib": "",
        "disk_gb": "",
        "architecture": "arch",
        "family": "",
        "gpus": "gpu",
        "gpu_model": "",
        "region": "site",
        "usd_per_hour": "on_demand_usd_per_hour price_per_hour price_usd_per_hour hourly_price",
        "usd_per_month": "price_per_month monthly_price",
        "notes": "note comment description",
    },
)

# A spreadsheet has one column for each key of the kubelet's maps.
FLAT_SETTINGS = {
    "kube_reserved_cpu": ("kubeReserved", "cpu"),
    "kube_reserved_memory": ("kubeReserved", "memory"),
    "system_reserved_cpu": ("systemReserved", "cpu"),
    "system_reserved_memory": ("systemReserved", "memory"),
    "eviction_memory": ("evictionHard", "memory.available"),
}
PROFILES = Form(
    "profiles",
    {
        "name": "profile",
        "based_on": "base extends",
        "description": "notes note comment",
        "disk": "disk_size",
        **dict.fromkeys(("maxPods", "podsPerCore", "reservedSystemCPUs"), ""),
        **dict.fromkeys((*kubelet_settings.RESERVATIONS, "evictionHard", *FLAT_SETTINGS), ""),
    },
)
PRICE_COLUMNS = ("region", "on_demand_usd_per_hour", "unpriced_reason")


def read_machines(path: Path, taken: set[str]) -> list[Row]:
    """One row per machine and region. `taken` holds the release's names, in lower case."""
    rows: dict[tuple[str, str], Row] = {}
    shapes: dict[str, Row] = {}
    for entry in MACHINES.read(path):
        row = _machine(entry)
        name = row["instance_type"].lower()
        shape = {key: value for key, value in row.items() if key not in PRICE_COLUMNS}
        if name in taken:
            raise entry.refuse("name", f"the catalogue has a {name}. Choose another name.")
        if (name, row["region"]) in rows or shapes.setdefault(name, shape) != shape:
            raise entry.refuse(
                "name", f"{name} is listed twice. Only its region and price may differ."
            )
        rows[name, row["region"]] = row
    return list(rows.values())


def _machine(entry: Entry) -> Row:
    if (vcpus := entry.whole("vcpus", 1, amounts.MAX_VCPUS)) is None:
        raise InputError(f"{entry.where}: vcpus is missing.")
    architecture = (entry.text("architecture") or "amd64").lower()
    if architecture not in ARCHITECTURES:
        raise entry.refuse("architecture", f"{architecture!r} is neither amd64 nor arm64.")
    counted = None
    if "capacity_memory" in entry.fields:
        counted = _ram_kib(entry, "capacity_memory")
    memory_mib = _memory_mib(entry, counted)
    if counted and counted // 1024 > memory_mib:
        raise entry.refuse("capacity_memory", "the kernel cannot count more than the memory.")
    price = _price(entry)
    return {
        "cloud": OWN_CLOUD,
        "instance_type": entry.text("name"),
        "family": entry.text("family") or entry.text("name"),
        "architecture": ARCHITECTURES[architecture],
        "vcpus": vcpus,
        "memory_mib": memory_mib,
        "gpus": entry.number("gpus", 0, 1024) or 0,
        "gpu_model": entry.text("gpu_model"),
        "is_burstable": False,
        "is_deprecated": False,
        "is_bare_metal": False,
        "capacity_memory_kib": counted,
        "disk_gib": _disk_gib(entry),
        "region": (entry.text("region") or OWN_CLOUD).lower(),
        "on_demand_usd_per_hour": price,
        "unpriced_reason": None if price else "The machines file gives no price.",
    }


def _one_of(entry: Entry, *fields: str) -> str | None:
    given = [field for field in fields if field in entry.fields]
    if len(given) > 1:
        raise InputError(f"{entry.where}: give one of {' and '.join(given)}.")
    return given[0] if given else None


def _ram_kib(entry: Entry, field: str) -> int:
    """For RAM, and in /proc/meminfo, GB and kB mean powers of 1024."""
    size = entry.quantity(field)
    if isinstance(size, str):
        size = re.sub(r"(?<=\d)((?i:[kmgt]b|[kgt])|M)$", lambda unit: f"{unit[1][0]}i", size)
    return amounts.memory_kib(size, f"{entry.where}, {field}")


def _disk_gib(entry: Entry) -> int | None:
    """For disks, GB and TB mean powers of 1000."""
    if not (field := _one_of(entry, "disk", "disk_gib", "disk_gb")):
        return None
    if field == "disk":
        size = re.sub(r"(?i)(?<=\d)([mgt])b$", lambda u: u[1].upper(), str(entry.quantity(field)))
    else:
        size = f"{entry.number(field, 1, 2**20)}{'Gi' if field == 'disk_gib' else 'G'}"
    return amounts.disk_gib(size, f"{entry.where}, {field}")


def _memory_mib(entry: Entry, counted_kib: int | None) -> int:
    given = _one_of(entry, "memory", "memory_mib", "memory_gib")
    if mib := entry.whole("memory_mib", 128, 2**30):
        return mib
    if given:
        # No memory is 1.024 GiB, whatever the file's decimal mark; 3.750 GiB is whole MiB.
        figure, _ = numerals.split_unit(str(entry.fields[given])) or ("", "")
        if numerals.EITHER_WAY.fullmatch(figure) and int(figure[-3:]) % 125:
            entry = replace(entry, is_point_decimal=False)
        if gib := entry.number("memory_gib", 0.125, 2**20):
            return int(gib * 1024)
        return _ram_kib(entry, "memory") // 1024
    if counted_kib:
        return -(-counted_kib // 1024)
    raise InputError(f"{entry.where}: memory is missing. Write it as 64Gi.")


def _price(entry: Entry) -> Decimal | None:
    hourly = entry.number("usd_per_hour", 0.000001, 100_000)
    monthly = entry.number("usd_per_month", 0.001, 100_000 * HOURS_A_MONTH)
    _one_of(entry, "usd_per_hour", "usd_per_month")
    if monthly and monthly >= 1 and monthly.as_tuple().exponent == -3:
        raise entry.refuse(
            "usd_per_month", f"is the point in {monthly} a thousands mark? Give cents at most."
        )
    return round(monthly / HOURS_A_MONTH, 9) if monthly else hourly


def read_profiles(path: Path, released: Mapping[str, Row]) -> list[Row]:
    """Each starts as a copy of a released profile, or of one earlier in the file."""
    entries = PROFILES.read(path)
    if len(entries) > MAX_PROFILES:
        raise InputError(f"{path} has over {MAX_PROFILES} profiles, which is the limit.")
    known = dict(released)
    for entry in entries:
        name = str(entry.text("name"))
        if name.lower() in map(str.lower, known):
            raise entry.refuse("name", f"there is already a profile {name}. Choose another name.")
        if len(entry.fields) == 1:
            raise entry.refuse("name", f"{name!r} has neither based_on nor any setting.")
        try:
            base = pick_profile(known, entry.text("based_on") or OWN_DEFAULT_PROFILE)
        except InputError as error:
            raise entry.refuse("based_on", str(error)) from None
        known[name] = kubelet_settings.apply(base, _settings(entry), f"{entry.where}, ") | {
            "profile": name,
            "description": entry.text("description") or f"Your own, based on {base['profile']}",
            "is_default": False,
            "source": path.name,
        }
        if size := _disk_gib(entry):
            known[name]["default_disk_gib"] = kubelet_settings.fixed(size, str(size))
            known[name]["local_disk_from_gib"] = None
    return [row for name, row in known.items() if name not in released]


def _settings(entry: Entry) -> Row:
    given = entry.fields | {
        "maxPods": entry.whole("maxPods", 1, amounts.MAX_PODS),
        "podsPerCore": entry.whole("podsPerCore", 0, amounts.MAX_PODS),
    }
    for flat, (field, key) in FLAT_SETTINGS.items():
        if flat in given:
            merged = kubelet_settings.pairs(given.get(field, {}), f"{entry.where}, {field}")
            given[field] = merged | {key: entry.quantity(flat)}
    return given
