"""One row of a fleet, and the words that inventories use for its system and state."""

import re
from dataclasses import dataclass

_LINUX = re.compile(
    r"linux|unix|ubuntu|debian|centos|rocky|alma|fedora|flatcar|bottlerocket|mariner|freebsd"
    r"|opensuse|\b(cos|al2|al2023|amzn2?)\b"
)
# These add a licence to the bill, or take Windows' off it.
_LICENSED = re.compile(r"red ?hat|rhel|\bsuse|sles|\bpro\b|sql|byol|hybrid|\bmac")
_NOT_RUNNING = re.compile(r"stop|terminat|deallocat|suspend|shutting|delet|\boff\b")
_SPOT = re.compile(r"spot|preemptible|^low$")


@dataclass(frozen=True)
class Machine:
    """So many machines of one type in one place."""

    name: str | None
    instance_type: str | None
    region: str | None
    os: str
    count: int = 1
    reason: str | None = None
    """Why it is not to be priced."""
    cloud: str | None = None


def system(text: str | None) -> str:
    """`linux` or `windows`. A system that costs what neither does stays as it was written."""
    name = " ".join((text or "linux").lower().split())
    if _LICENSED.search(name):
        return name
    if re.match(r"(microsoft )?win(dows|\b|\d)", name):
        return "windows"
    return "linux" if _LINUX.search(name) else name


def why_not_on_demand(state: str | None, purchase: str | None) -> str | None:
    """An on-demand price would promise a saving on a bill that the machine does not have."""
    if _NOT_RUNNING.search((state or "").lower()):
        return "It is not running."
    if _SPOT.search((purchase or "").lower()):
        return "It is a spot machine, and only on-demand prices are compared."
    return None
