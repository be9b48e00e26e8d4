"""Parses and checks the values of the arguments of `fit` and `plan`."""

from collections.abc import Mapping

from catalog.api import requests
from catalog.common import quantity
from catalog.common.errors import InputError
from catalog.common.notes import Note
from catalog.nodes import amounts
from catalog.planning.offers.node_filter import Names
from catalog.planning.resources import MAX_PODS
from catalog.planning.single_pod import SinglePod

INCLUDABLE = (
    "burstable",
    "deprecated",
    "retired",
    "confidential",
    "unsupported",
    "unpriced",
    "unfit",
)
MOST_HEADROOM = 90
MOST_MILLICORES = 10**9
MOST_BYTES = 2**50  # A double, in which the SQL macro takes MiB, is exact up to here.


def names(given: requests.Names) -> Names:
    given = [given] if isinstance(given, str) else given
    parts = (part.strip() for text in given or () for part in str(text).split(","))
    return tuple(dict.fromkeys(filter(None, parts)))


def included(given: requests.Names) -> Names:
    kinds = tuple(kind.lower() for kind in names(given))
    if unknown := [kind for kind in kinds if kind not in (*INCLUDABLE, "all")]:
        raise InputError(f"`include={unknown[0]}`: choose from {', '.join(INCLUDABLE)} and all.")
    return INCLUDABLE if "all" in kinds else kinds


def node_labels(given: requests.Names | Mapping[str, str]) -> dict[str, str]:
    if isinstance(given, Mapping):
        return dict(given)
    labels = {}
    for text in names(given):
        key, equals, value = text.partition("=")
        if not key or not equals:
            raise InputError(f"`node_label={text}`: write KEY=VALUE.")
        labels[key.strip()] = value.strip()
    return labels


def cpu_and_memory(text: str, name: str, notes: list[Note]) -> tuple[int, int]:
    """`100m,200Mi`, or kubectl's `cpu=100m,memory=200Mi`."""
    parts = [part.strip() for part in str(text).split(",")]
    if "=" in text:
        given = {key.strip().lower(): value for key, _, value in (p.partition("=") for p in parts)}
    else:
        given = dict(zip(("cpu", "memory"), parts, strict=False)) if len(parts) == 2 else {}
    if len(given) != len(parts) or given.keys() - {"cpu", "memory"}:
        raise InputError(f"`{name}={text}`: write CPU,MEMORY, such as 100m,200Mi.")
    return _cpu(given.get("cpu"), name, notes), _memory(given.get("memory"), name, notes)


def headroom(given: str | float) -> float:
    """`20` or `20%`."""
    percent = amounts.percent(f"{str(given).strip().removesuffix('%')}%", "`headroom=`") or 0
    if percent > MOST_HEADROOM:
        raise InputError(f"`headroom=`: the limit is {MOST_HEADROOM}%.")
    return percent


def pod(request: requests.Request, notes: list[Note]) -> SinglePod:
    """A missing request defaults to the limit, as it does on the API server."""
    cpu, memory, replicas = request.cpu, request.memory, request.replicas
    cpu_limit, memory_limit = request.cpu_limit, request.memory_limit
    if replicas and replicas > MAX_PODS:
        raise InputError(f"`replicas=`: the limit is {MAX_PODS:,} pods.")
    most_cpu = _cpu(cpu_limit, "cpu_limit", notes)
    most_memory = _memory(memory_limit, "memory_limit", notes)
    shape = SinglePod(
        cpu=most_cpu if cpu is None else _cpu(cpu, "cpu", notes),
        memory=most_memory if memory is None else _memory(memory, "memory", notes),
        cpu_limit=most_cpu,
        memory_limit=most_memory,
        gpus=request.gpus,
        replicas=replicas,
    )
    if cpu_limit is not None and shape.cpu > most_cpu:
        raise InputError("`cpu=` is above `cpu_limit=`, which Kubernetes refuses.")
    if memory_limit is not None and shape.memory > most_memory:
        raise InputError("`memory=` is above `memory_limit=`, which Kubernetes refuses.")
    return shape


def _cpu(text: requests.Quantity, name: str, notes: list[Note]) -> int:
    if text is None:
        return 0
    amount = quantity.millicores(text, f"`{name}=`")
    if amount > MOST_MILLICORES:
        raise InputError(
            f"`{name}=`: {text} is over a million cores. 1m is a thousandth of a core."
        )
    if amount >= 100_000 and str(text).isdigit():
        notes.append(
            Note(
                f"Warning: `{name}={text}` has no unit, so it counts cores. Did you mean {text}m?",
                "warning",
            )
        )
    return amount


def _memory(text: requests.Quantity, name: str, notes: list[Note]) -> int:
    if text is None:
        return 0
    amount = quantity.byte_count(text, f"`{name}=`")
    if amount > MOST_BYTES:
        raise InputError(f"`{name}=`: {text} is over {quantity.format_bytes(MOST_BYTES)}.")
    if warning := quantity.memory_warning(text):
        notes.append(Note(f"Warning: `{name}=` {warning}", "warning"))
    return amount
