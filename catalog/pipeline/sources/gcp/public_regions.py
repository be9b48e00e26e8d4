"""The regions that the public list of machine types names."""

from collections.abc import Iterator

import msgspec

from catalog.pipeline.sources.gcp import public_files, public_types
from catalog.pipeline.sources.session import Caller, Reply


def fetch(caller: Caller) -> Iterator[Reply]:
    """The archive gets only the names: `public_types` keeps the list itself."""
    return public_files.download(caller, public_types.FILE, _read)


def _read(body: bytes) -> Reply:
    regions = tuple(sorted({row.region for row in public_types.offered_types(body)}))
    return Reply(msgspec.json.encode({"regions": regions}), len(regions), regions=regions)
