"""What the input's claims cost, and the StorageClasses that they need."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from catalog.common.quantity import GIB
from catalog.planning.bill.prices import Prices, VolumeSize
from catalog.planning.claims import Claimed, VolumeClaim
from catalog.planning.line_items import Volumes
from catalog.planning.model import Offer, Workload, title
from catalog.planning.resources import ceil_div
from catalog.platforms import platform_of
from catalog.platforms.volumes import disk_of, needs_default_class

LEAST_GIB = {"io1": 4, "io2": 4, "st1": 125, "sc1": 125, "hyperdisk-balanced": 4}
LEAST_IOPS = {"io1": 100, "io2": 100}
# The parameters of the EBS and Persistent Disk drivers, in lower case.
IOPS = "iops", "provisioned-iops-on-create"
THROUGHPUT = "throughput", "provisioned-throughput-on-create"
_NUMBER = re.compile(r"(\d{1,9}(?:\.\d+)?)(?:Mi)?", re.ASCII)


def priced_volumes(
    claims: Sequence[VolumeClaim], offer: Offer, prices: Prices, *, zones: int, nodes: int
) -> tuple[Volumes, ...]:
    """In a cluster of so many zones and nodes, in the offer's region."""
    disks = {claim: disk_of(claim.storage, offer.cloud, zones) for claim in claims}
    sizes = {
        claim: _size(claim, disk.type, claim.size_bytes)
        for claim, disk in disks.items()
        if disk and claim.size_bytes
    }
    costs = prices.volumes(offer, set(sizes.values()))
    volumes = []
    for claim in claims:
        disk, count = disks[claim], claim.copies * (nodes if claim.is_per_node else 1)
        kind = disk.type if disk else claim.storage.class_name
        if disk and claim in sizes:
            gib, usd, rank = costs[sizes[claim]]
            copies = count * (2 if disk.is_regional else 1)
            total = None if usd is None else round(usd * copies, 6)
            volumes.append(Volumes(title(claim.owner), count, kind, gib, total, rank * copies))
        else:
            gib_asked = ceil_div(claim.size_bytes, GIB) if claim.size_bytes else None
            volumes.append(Volumes(title(claim.owner), count, kind, gib_asked, None))
    return tuple(each for each in volumes if each.count)


def _size(claim: VolumeClaim, disk_type: str, size_bytes: int) -> VolumeSize:
    gib = max(ceil_div(size_bytes, GIB), LEAST_GIB.get(disk_type, 1))
    numbers = {
        key: float(found[1])
        for key, value in claim.storage.parameters
        if (found := _NUMBER.fullmatch(value.strip()))
    }
    iops = next(filter(None, map(numbers.get, IOPS)), numbers.get("iopspergb", 0) * gib)
    throughput = next(filter(None, map(numbers.get, THROUGHPUT)), 0)
    iops = max(iops, LEAST_IOPS.get(disk_type, 0))
    return VolumeSize(disk_type, gib, math.ceil(iops), math.ceil(throughput))


def class_steps(claims: Sequence[VolumeClaim], offer: Offer, zones: int) -> Iterator[str]:
    """For each class that the price assumes, and that neither the input nor the platform has."""
    platform = platform_of(offer)
    for storage in dict.fromkeys(claim.storage for claim in claims):
        if not (disk := disk_of(storage, offer.cloud, zones)):
            continue
        if needs_default_class(storage, offer):
            yield (
                f"Create a default StorageClass of type {disk.type}, and install its CSI "
                f"driver: {platform.title} has none, so claims without a class stay Pending."
            )
        elif disk.is_assumed:
            name = (
                f"the StorageClass {storage.class_name}"
                if storage.class_name
                else "your default StorageClass"
            )
            yield f"Create {name} for {offer.cloud}. Its volumes are priced as {disk.type}."


def rescaled(claimed: Claimed, before: Sequence[Workload], after: Sequence[Workload]) -> Claimed:
    """The claims once the workloads that own them have another number of replicas."""
    change = Counter[object]()
    for sign, workloads in (-1, before), (1, after):
        for workload in workloads:
            change[workload.key] += sign * workload.replicas
    volumes = (c._replace(copies=max(0, c.copies + change[c.owner])) for c in claimed.volumes)
    return claimed._replace(volumes=tuple(volumes))
