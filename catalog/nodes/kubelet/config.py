"""The fields of a KubeletConfiguration: those that a node implies, and those that a user sets.

fields.csv gives each field's kind and its name as a flag (`kubelet --help`, 1.34), in
Bottlerocket's settings (its kubelet-config template, 1.36) and in Karpenter's EC2NodeClass (v1).
"""

import csv
import json
import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from catalog.common import documents, quantity
from catalog.common.errors import InputError
from catalog.nodes import amounts
from catalog.nodes.kubelet import settings as kubelet_settings
from catalog.nodes.lookup import Row

DURATION = re.compile(r"0|((\d+\.?\d*|\.\d+)(ns|us|µs|ms|s|m|h))+")
SIGNAL_MAPS = ("evictionHard", "evictionSoft", "evictionSoftGracePeriod", "evictionMinimumReclaim")
DEFAULTS: Row = {
    "imageGCHighThresholdPercent": 85,
    "imageGCLowThresholdPercent": 80,
    "imageMinimumGCAge": "2m0s",
    "failSwapOn": True,
    "shutdownGracePeriod": "0s",
    "enforceNodeAllocatable": ["pods"],
}


@cache
def fields() -> dict[str, dict[str, str]]:
    with Path(__file__).with_name("fields.csv").open(encoding="utf-8") as file:
        return {row["field"]: row for row in csv.DictReader(file)}


def implied(node: Row, profile: Row) -> Row:
    """The settings that give this node. A signal that the profile lacks is absent."""

    def spell(column: str) -> str:
        if column.endswith("millicores"):
            return f"{node[column]}m"
        return quantity.format_bytes(node[column] * (1024 if column.endswith("kib") else 1))

    config: Row = {}
    for field, prefix in kubelet_settings.RESERVATIONS.items():
        columns = {
            name: f"{prefix}_{suffix}" for name, suffix in kubelet_settings.RESOURCES.items()
        }
        config[field] = {name: spell(column) for name, column in columns.items() if node[column]}
    signals = {}
    for signal, resource in kubelet_settings.COUNTED_SIGNALS.items():
        column = f"eviction_{kubelet_settings.RESOURCES[resource]}"
        if share := profile[f"{column.rpartition('_')[0]}_percent"]:
            signals[signal] = f"{share:g}%"
        elif node[column]:
            signals[signal] = spell(column)
    config["evictionHard"] = signals | kubelet_settings.pairs(profile["other_evictions"] or {}, "")
    return config | {"maxPods": node["max_pods"]}


def complete(node: Row, profile: Row, asked: Row) -> Row:
    """All the settings to write.

    It names every default eviction signal, since setting evictionHard drops those left out.
    """
    config = implied(node, profile)
    off = dict.fromkeys(kubelet_settings.COUNTED_SIGNALS, "0%")
    config["evictionHard"] = kubelet_settings.DEFAULT_EVICTION | off | config["evictionHard"]
    if profile["pods_per_core"]:
        config["podsPerCore"] = profile["pods_per_core"]
    if profile["profile"] == "tiered":  # Its reservations suit any limit, so the node's own stays.
        del config["maxPods"]
    for field, value in asked.items():
        if field in (*kubelet_settings.RESERVATIONS, "evictionHard"):
            # A quantity stays as it was typed. A percentage has been worked out above.
            config[field] |= {key: item for key, item in value.items() if _is_quantity(item)}
        else:
            config[field] = value
    _check(config)
    return {field: value for field, value in config.items() if value != {}}


def _is_quantity(value: object) -> bool:
    try:
        quantity.parse(value)
    except InputError:
        return False
    return True


def _check(config: Row) -> None:
    """Refuses combinations with which the kubelet would not start."""
    given = DEFAULTS | config
    high, low = given["imageGCHighThresholdPercent"], given["imageGCLowThresholdPercent"]
    if not 0 <= low < high <= 100:
        raise InputError(
            f"imageGCLowThresholdPercent ({low}) must be under imageGCHighThresholdPercent "
            f"({high}), and both from 0 to 100."
        )
    for signal in config.get("evictionSoft", {}):
        if signal not in config.get("evictionSoftGracePeriod", {}):
            raise InputError(
                f"A soft threshold needs `assignments=evictionSoftGracePeriod.{signal}=1m`."
            )


def parse_assignments(assignments: Iterable[str], given: Row) -> Row:
    """`given`, with each FIELD=VALUE or FIELD.KEY=VALUE merged in."""
    config = dict(given)
    for assignment in assignments:
        path, equals, text = assignment.partition("=")
        name, _, key = path.strip().partition(".")
        if not equals or not re.fullmatch(r"[A-Za-z][\w./-]{0,200}", path.strip(), re.ASCII):
            raise InputError(
                f"`assignments=` {assignment[:60]!r}: expected FIELD=VALUE or FIELD.KEY=VALUE."
            )
        field, where = _field(name), f"`assignments={path}`"
        kind = fields().get(field, {}).get("kind", "other")
        if kind in ("map", "switches"):
            value: Any = {key: text} if key else _map(text, where)
            value = {k: _typed(kind, str(v).strip(), where) for k, v in value.items()}
        elif key and kind != "other":
            raise InputError(f"{where}: {field} has no keys.")
        else:
            value = _typed(kind, text.strip(), where)
            for part in reversed(key.split(".") if key else []):
                value = {part: value}
        config[field] = _merged(config.get(field), value)
    for field in config.keys() & {*SIGNAL_MAPS, *kubelet_settings.RESERVATIONS}:
        config[field] = _checked_map(field, config[field])
    return config


def _field(name: str) -> str:
    """Allows an unknown field, which may be new, but refuses one that looks misspelt."""
    spelt = {field.lower(): field for field in fields()}
    if name.lower() in ("kind", "apiversion"):
        raise InputError(f"`assignments=`: {name} is not a setting.")
    if name.lower() not in spelt and (near := get_close_matches(name.lower(), spelt, 1, 0.85)):
        raise InputError(
            f"`assignments=`: the kubelet has no {name}. Did you mean {spelt[near[0]]}?"
        )
    return spelt.get(name.lower(), name)


def _map(text: str, where: str) -> Row:
    return kubelet_settings.pairs(
        _yaml(text, where) if text.lstrip().startswith("{") else text, where
    )


def _yaml(text: str, where: str) -> Any:
    found = documents.parse_documents(text, where)
    try:
        return json.loads(json.dumps(found[0].value, allow_nan=False))
    except (IndexError, TypeError, ValueError):
        raise InputError(f"{where}: expected a value that JSON can hold.") from None


def _typed(kind: str, text: str, where: str) -> Any:
    match kind:
        case "bool" | "switches":
            if text.lower() not in ("true", "false"):
                raise InputError(f"{where}: expected true or false.")
            return text.lower() == "true"
        case "int":
            if not re.fullmatch(r"-?[0-9]{1,18}", text):
                raise InputError(f"{where}: expected a whole number.")
            return int(text)
        case "duration" if len(text) > 60 or not DURATION.fullmatch(text):
            raise InputError(f"{where}: expected a duration with its unit, such as 30s or 2m.")
        case "quantity":
            quantity.parse(text, where)
        case "list":
            items = _yaml(text, where) if text.startswith("[") else text.split(",")
            return [str(item).strip() for item in items if item != ""]
        case "other":
            return _yaml(text, where)
    if not text.isprintable():
        raise InputError(f"{where}: expected one line of text.")
    return text


def _checked_map(field: str, value: Row) -> Row:
    names = (
        kubelet_settings.SIGNALS if field in SIGNAL_MAPS else (*kubelet_settings.RESOURCES, "pid")
    )
    checked = kubelet_settings.known_keys(value, names, field)
    for key, item in checked.items():
        where = f"{field}.{key}"
        if field == "evictionSoftGracePeriod":
            _typed("duration", item, where)
        elif key == "pid" or (field in SIGNAL_MAPS[1:] and amounts.percent(item, where) is None):
            quantity.parse(item, where)
    return checked


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {key: _merged(old.get(key), value) for key, value in new.items()}
