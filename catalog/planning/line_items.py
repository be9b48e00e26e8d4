"""What a plan takes beside its nodes: volumes, addresses and quotas."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from catalog.common.records import NOT_IN_RECORD, Record

RangeKind = Literal["subnet", "pod_subnet", "pod_range"]


@dataclass(frozen=True)
class Volumes(Record):
    """The volumes of one claim, or of one claim template."""

    claim: str
    count: int
    disk_type: str | None
    """Or the name of their StorageClass, if that gives none of the cloud's disks."""
    gib: int | None
    """The size that each is billed at."""
    usd_per_month: float | None
    """For all of them."""
    ranking_usd_per_month: float = field(default=0, metadata=NOT_IN_RECORD, repr=False)
    """Their price or, without one, that of the region's dearest disks of their size."""


def volumes_usd_per_month(volumes: Sequence[Volumes]) -> float | None:
    """Of those that have a price. None if there are some and none has."""
    priced = [each.usd_per_month for each in volumes if each.usd_per_month is not None]
    return sum(priced) if priced or not volumes else None


@dataclass(frozen=True)
class AddressRange(Record):
    """What the nodes and pods take from one subnet or range."""

    range: RangeKind
    zone: str | None
    """Set where each zone has a subnet of its own."""
    addresses: int
    smallest_prefix: int
    """The length of the smallest IPv4 prefix that holds them, and those that the cloud keeps."""


@dataclass(frozen=True)
class Quota(Record):
    """How much of one quota the pools need. It counts either vCPUs or GPUs."""

    quota: str
    vcpus: int | None
    gpus: int | None
    instance_types: tuple[str, ...]
