"""Verified local copies of the archive's pages, in a form that DuckDB reads."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import msgspec
import zstandard

from catalog.archive.archive import Archive
from catalog.archive.records import RATECARD, Attempt, RateCard
from catalog.storage import checksum, in_parallel


class JsonFile(NamedTuple):
    path: Path
    largest_value_bytes: int


class Pages:
    def __init__(self, archive: Archive, folder: Path) -> None:
        self._archive = archive
        self._folder = folder
        self._is_whole: dict[str, bool] = {}
        self._files: dict[str, list[JsonFile]] = {}

    def fetch(self, attempts: Sequence[Attempt]) -> list[Attempt]:
        """Returns the attempts whose pages are missing or altered."""
        wanted = [attempt for attempt in attempts if attempt.key not in self._is_whole]
        is_local = self._archive.store.local  # There, threads only get in each other's way.
        copies = list(map(self._copy, wanted)) if is_local else in_parallel(self._copy, wanted)
        self._is_whole |= {each.key: whole for each, whole in zip(wanted, copies, strict=True)}
        return [attempt for attempt in attempts if not self._is_whole[attempt.key]]

    def as_json(self, attempt: Attempt) -> list[JsonFile]:
        """The pages of an attempt that was fetched, in files that lie in .../REGION/RUN/."""
        if attempt.key not in self._files:
            self._files[attempt.key] = [
                _as_json(self._folder / attempt.key / page.name, attempt.unit.source)
                for page in attempt.pages
            ]
        return self._files[attempt.key]

    def _copy(self, attempt: Attempt) -> bool:
        folder = self._folder / attempt.key
        folder.mkdir(parents=True)
        for page in attempt.pages:
            try:
                data = self._archive.store.read(
                    Archive.page_path(attempt.unit, attempt.run_id, page.name)
                )
            except FileNotFoundError:
                return False
            if checksum(data) != page.hash:
                return False
            (folder / page.name).write_bytes(data)
        return True


def _as_json(path: Path, source: str) -> JsonFile:
    packed = path.read_bytes()
    values: Sequence[bytes | msgspec.Raw]
    if path.name.endswith(".xml.zst"):
        values = [_xml_as_json(zstandard.decompress(packed))]
    elif source == RATECARD:  # As one value, the card would take DuckDB several times its 100 MB.
        values = msgspec.json.decode(zstandard.decompress(packed), type=RateCard).meters
    else:
        return JsonFile(path, zstandard.frame_content_size(packed))
    converted = path.with_suffix(".json.zst")
    converted.write_bytes(zstandard.compress(b"\n".join(values), 1))
    return JsonFile(converted, max(map(len, values), default=0))


def _xml_as_json(body: bytes) -> bytes:
    """EC2's XML has no attributes: `item` elements make a list, and any others an object."""
    root = ElementTree.fromstring(body)
    prefix = root.tag.find("}") + 1

    def value(element: ElementTree.Element) -> Any:
        if element[0].tag[prefix:] == "item":
            return [value(item) if len(item) else item.text for item in element]
        return {each.tag[prefix:]: value(each) if len(each) else each.text for each in element}

    return msgspec.json.encode(value(root))
