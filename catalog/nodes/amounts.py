"""Parses the sizes that a user gives for a node, and refuses any that no machine has."""

import re

from catalog.common import quantity
from catalog.common.errors import InputError
from catalog.common.quantity import GIB, MIB

MAX_VCPUS = 16_384
MAX_PODS = 100_000
MAX_BYTES = 2**50


def size(value: object, where: str) -> int:
    """Returns bytes. It takes `64 GiB` for 64Gi, and refuses a bare `64`."""
    if isinstance(value, str):
        value = re.sub(r"(?i)\s*([kmgt])ib?$", lambda unit: f"{unit[1].upper()}i", value[:100])
    amount = quantity.byte_count(value, where)
    if warning := quantity.memory_warning(value):
        raise InputError(f"{where}: {warning}")
    if amount > MAX_BYTES:
        raise InputError(f"{where}: {value} is over 1Pi, which is the limit.")
    return amount


def memory_kib(value: object, where: str) -> int:
    """A machine's whole memory."""
    amount = size(value, where)
    if amount < MIB:
        raise InputError(f"{where}: {value} is under 1Mi.")
    return amount // 1024


def disk_gib(value: object, where: str) -> int:
    amount = size(value, where)
    if amount < GIB:
        raise InputError(f"{where}: {value} is under 1Gi.")
    return amount // GIB


def cpu(value: object, where: str) -> int:
    amount = quantity.millicores(value, where)
    if amount > MAX_VCPUS * 1000:
        raise InputError(f"{where}: {value} is over {MAX_VCPUS} CPUs, which is the limit.")
    return amount


def percent(value: object, where: str) -> float | None:
    """The figure in `7.5%`, or None for anything without the sign."""
    if not isinstance(value, str) or not value.endswith("%"):
        return None
    if not re.fullmatch(r"(\d+\.?\d*|\.\d+) ?%", value) or float(value[:-1]) > 100:
        raise InputError(f"{where}: {value[:60]!r} is not a percentage from 0% to 100%.")
    return float(value[:-1])


def up_to_kib(amount: int) -> int:
    return -(-amount // 1024)


def hugepages_kib(text: str) -> int:
    """`1Gi`, or `512x2Mi`."""
    counted = re.fullmatch(r"\s*(\d{1,9})\s*[x×*]\s*(.+)", text)
    total = int(counted[1] if counted else 1) * size(
        counted[2] if counted else text, "`hugepages=`"
    )
    if total > MAX_BYTES:
        raise InputError(f"`hugepages=`: {text} is over 1Pi, which is the limit.")
    return up_to_kib(total)
