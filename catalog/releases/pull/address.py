"""The address of the last pull, kept in the home so that the next one needs none."""

from pathlib import Path

import msgspec

from catalog.common import locations
from catalog.common.storage import write_whole
from catalog.releases.pull.origin import Origin


class Remembered(msgspec.Struct, frozen=True):
    url: str
    had_secret: bool = False
    """Whether the address had a login or a query string. Those are never stored."""


def _file() -> Path:
    return locations.home() / "pulled-from.json"


def remember(origin: Origin) -> None:
    write_whole(_file(), msgspec.json.encode(Remembered(str(origin), origin.has_secret)) + b"\n")


def recall() -> Remembered | None:
    try:
        return msgspec.json.decode(_file().read_bytes(), type=Remembered)
    except (FileNotFoundError, ValueError):
        return None
