"""Which releases a release was built on, and which its publisher took back.

Two homes can each make a 2026.12.25.1, so a release is named here by its version and the start of
its manifest's checksum: 2026.12.25.1@3fa9c2d1e4b7.
"""

import json

from catalog.common.storage import checksum
from catalog.releases.store import ROLLED_BACK, Manifest, names_under

ANCESTORS = "ancestors"
COPY_OF = "copy_of"


def identity(manifest: Manifest) -> str:
    """The same for a published release and for every copy that a pull has made of it."""
    original = manifest.get("catalog", {}).get(COPY_OF)
    return str(original or checksum(json.dumps(manifest, sort_keys=True).encode()))


def name(manifest: Manifest) -> str:
    return f"{manifest['version']}@{identity(manifest).removeprefix('sha256:')[:12]}"


def line(manifest: Manifest) -> list[str]:
    """Its ancestors, oldest first, and then itself. An older release records none."""
    return [*names_under(ANCESTORS, manifest.get("catalog", {})), name(manifest)]


def rolled_back(manifest: Manifest) -> list[str]:
    return names_under(ROLLED_BACK, manifest.get("catalog", {}))


def succeeds(manifest: Manifest, other: str, rolled_back_since: list[str]) -> bool:
    """Whether the records say that it may take the place of the release of that name.

    `rolled_back_since` is what the pointer to it records.
    """
    return other in (*line(manifest), *rolled_back(manifest), *rolled_back_since)
