"""The boot disks that a node can be given, and what each leaves for ephemeral storage."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection
from msgspec.structs import replace

from catalog.common.database import load
from catalog.planning.model import BootDisk, Offer
from catalog.platforms import platform_of


def with_larger_disks(
    connection: DuckDBPyConnection, offers: Sequence[Offer], least_for_accelerators: int = 0
) -> list[Offer]:
    """The offers with their `other_disks`, which start at the usual size or at that least one.

    What a disk leaves depends only on the profile, so the query can use any machine size.
    """
    sizes = {(offer.cloud, offer.profile): platform_of(offer).disk_sizes_gib for offer in offers}
    asked = [
        {"label": cloud, "profile": profile, "disk_gib": gib}
        for (cloud, profile), gibs in sizes.items()
        for gib in gibs
    ]
    columns = {"label": "varchar", "profile": "varchar", "disk_gib": "integer"}
    load(connection, "asked_disks", columns, asked)
    rows = connection.execute("""
        with with_disks as (select *, 8 as vcpus, 32768 as memory_mib from asked_disks)
        select label, profile, disk_gib, allocatable_ephemeral_bytes
        from node_terms('with_disks') order by disk_gib
    """).fetchall()
    known: dict[tuple[str, str], list[BootDisk]] = {each: [] for each in sizes}
    for cloud, profile, gib, allocatable in rows:
        known[cloud, profile].append(BootDisk(gib, allocatable))

    def choices(offer: Offer) -> tuple[BootDisk, ...]:
        larger = [disk for disk in known[offer.cloud, offer.profile] if disk.gib > offer.disk_gib]
        disks = (*offer.disks, *larger)
        if not offer.has_accelerator:
            return disks
        return tuple(disk for disk in disks if disk.gib >= least_for_accelerators) or disks

    return [replace(offer, other_disks=choices(offer)) for offer in offers]
