"""What a publisher's latest.json says."""

import json
from dataclasses import dataclass

from catalog.common.errors import CatalogError
from catalog.releases.pull.download import Downloader
from catalog.releases.store import MANIFEST, POINTER, ROLLED_BACK, SCHEMA, VERSION, names_under


class NothingPublished(CatalogError):
    """The address has no latest.json. From a web server, only HTTP 404 means that."""


@dataclass(frozen=True)
class Latest:
    version: str
    rolled_back: list[str]


def read(downloader: Downloader) -> Latest:
    origin = downloader.origin
    try:
        pointer = json.loads(downloader.document(POINTER))
        if VERSION.fullmatch(pointer["version"]):
            return Latest(pointer["version"], names_under(ROLLED_BACK, pointer))
    except FileNotFoundError:
        raise NothingPublished(f"No releases at {origin}: it has no {POINTER}.") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise CatalogError(f"{origin}/{POINTER} does not name a release.")


def manifest(downloader: Downloader, version: str) -> bytes:
    try:
        return downloader.document(f"{SCHEMA}/{version}/{MANIFEST}")
    except FileNotFoundError:
        raise CatalogError(f"No release {version} at {downloader.origin}.") from None
