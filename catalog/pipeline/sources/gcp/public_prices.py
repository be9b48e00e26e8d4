"""Prices of machine types, licences and disks, from pricing.yml. Second hand, and weekly."""

from collections.abc import Iterator
from datetime import UTC, datetime

import msgspec
import yaml

from catalog.pipeline.sources.gcp import public_files
from catalog.pipeline.sources.session import Caller, Reply

LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # libyaml's is several times as quick.


class Cost(msgspec.Struct, omit_defaults=True):
    hour: float | None = None
    hour_spot: float | None = None
    month: float | None = None
    month_spot: float | None = None
    month_1y: float | None = None
    month_3y: float | None = None


class Priced(msgspec.Struct, omit_defaults=True):
    cost: dict[str, Cost] = {}
    """By region, or for a licence by system."""


class Machine(Priced, kw_only=True, rename="kebab"):
    cpu: float
    local_ssd: float | None = None
    # Of its GPU counts, only those that a type's name does not give.
    l4: float | None = None
    rtx6000: float | None = None


class Compute(msgspec.Struct):
    instance: dict[str, Machine]
    license: dict[str, Priced]
    storage: dict[str, Priced]


class About(msgspec.Struct):
    timestamp: int


class PricingFile(msgspec.Struct):
    about: About
    compute: Compute


def fetch(caller: Caller) -> Iterator[Reply]:
    """The archive gets the parts above as JSON, so that no build has to parse 4 MB of YAML."""
    return public_files.download(caller, "pricing.yml", read)


def read(body: bytes) -> Reply:
    found = msgspec.convert(yaml.load(body, LOADER), PricingFile, strict=False)
    costs = (cost for machine in found.compute.instance.values() for cost in machine.cost.values())
    return Reply(
        msgspec.json.encode(found),
        sum(bool(cost.hour) for cost in costs),
        stated_at=datetime.fromtimestamp(found.about.timestamp, UTC),
    )
