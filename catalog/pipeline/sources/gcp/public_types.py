"""Each machine type's vCPUs and memory, in each region that offers it. Second hand, and daily."""

import csv
from collections.abc import Iterator
from typing import Literal

import msgspec

from catalog.pipeline.sources.gcp import public_files
from catalog.pipeline.sources.session import Caller, Reply

FILE = "tools/machinetyperegion.csv"


class OfferedType(msgspec.Struct, rename="upper"):
    name: str
    cpus: int
    shared_cpu: Literal["True", "False"]
    memory_gb: float
    deprecated: str
    region: str = msgspec.field(name="ZONE")


def fetch(caller: Caller) -> Iterator[Reply]:
    """The archive gets the rows as JSON."""
    return public_files.download(caller, FILE, read)


def read(body: bytes) -> Reply:
    rows = offered_types(body)
    return Reply(msgspec.json.encode({"rows": rows}), len(rows))


def offered_types(body: bytes) -> list[OfferedType]:
    rows = csv.DictReader(body.decode("utf-8-sig").splitlines(), delimiter=";")
    return msgspec.convert(list(rows), list[OfferedType], strict=False)
