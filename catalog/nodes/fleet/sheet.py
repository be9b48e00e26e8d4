"""A fleet's rows under the headers that consoles and people give them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from catalog.common.errors import InputError
from catalog.nodes.fleet.machine import Machine, system, why_not_on_demand
from catalog.nodes.own import numerals, sheets
from catalog.nodes.own.entries import NO_VALUE, Entry, fold

MAX_COUNT = 10**7
# Where a sheet has several of a field's headers, the first here wins: in Azure's portal the size is
# under SIZE, and TYPE is always "Virtual machine".
HEADERS = {
    "type": """
        instance_type instance_types machine_type vm_size instance_size vm_type ec2_type
        ec2_instance_type node_type vm_sku size sku type flavor
    """,
    "region": "region region_code region_name aws_region location availability_zone zone az",
    "count": """
        count quantity qty instance_count vm_count number_of_instances number_of_vms instances vms
        nodes machines servers
    """,
    "os": "os platform_details operating_system os_type os_name platform",
    "name": "name instance_name vm_name server_name hostname host server instance_id id",
    "state": "instance_state power_state state status",
    "purchase": "instance_lifecycle lifecycle provisioning_model purchase_option priority",
}
_RANKED = {
    fold(header): (field, rank)
    for field, headers in HEADERS.items()
    for rank, header in enumerate(headers.split())
}


def machines(text: str, source: str, *, needs_region: bool) -> Iterator[Machine]:
    if not (sheet := sheets.read(text, source, _field_of, key="type")):
        raise InputError(
            f"{source}: found no header row. A fleet needs the columns `type` and `region`, "
            "and may have `count`, `os` and `name`."
        )
    columns = _columns(tuple(sheet.header))
    if needs_region and "region" not in columns:
        raise InputError(f"{source} has no column `region`. Add one, or give `region=` for all.")
    for where, cells in sheet.rows:
        yield _machine(where, cells, columns)


def from_record(record: Mapping[Any, Any], where: str) -> Machine | None:
    """None if no key stands for the type."""
    columns = _columns(tuple(map(str, record)))
    return _machine(where, list(record.values()), columns) if "type" in columns else None


def _field_of(header: str) -> str | None:
    return _RANKED.get(fold(header), (None, 0))[0]


@lru_cache(16)
def _columns(headers: tuple[str, ...]) -> dict[str, int]:
    """The position of each field."""
    known = sorted((_RANKED[fold(h)], at) for at, h in enumerate(headers) if fold(h) in _RANKED)
    return {field: at for (field, _), at in reversed(known)}


def _machine(where: str, cells: Sequence[Any], columns: Mapping[str, int]) -> Machine:
    given = {
        field: text
        for field, at in columns.items()
        if at < len(cells) and (text := _text(cells[at]))
    }
    typed = given.get("count", "")
    if numerals.EITHER_WAY.fullmatch(typed) and not typed.endswith("000"):
        given["count"] = typed[:-4] + typed[-3:]  # A count is whole, so the mark parts thousands.
    count = Entry(where, given, is_point_decimal=False).whole("count", 0, MAX_COUNT)
    return Machine(
        given.get("name"),
        given.get("type"),
        given.get("region"),
        system(given.get("os")),
        1 if count is None else count,
        why_not_on_demand(given.get("state"), given.get("purchase")),
    )


def _text(cell: object) -> str:
    """Empty for `n/a` and the like, and for the NaN that pandas puts in an empty cell."""
    text = "" if cell is None else str(cell).strip()
    return "" if text == "nan" or NO_VALUE.fullmatch(text) else text
