"""The releases in one place, and the pointer that names the current one."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from catalog.common.errors import CatalogError
from catalog.common.storage import Store, in_parallel

SCHEMA = "v1"
POINTER = f"{SCHEMA}/latest.json"
MANIFEST = "datapackage.json"
DATABASE = "catalog.duckdb"
# The fact in the manifest of a copy that was pulled without its history.
WITHOUT_HISTORY = "is_without_history"
# The releases that their publisher took back, in the pointer and then in each later manifest.
ROLLED_BACK = "rolled_back"
VERSION = re.compile(r"(\d{4}\.\d\d\.\d\d)\.(\d+)(-sample)?")

Manifest = dict[str, Any]

_MALFORMED = (ValueError, KeyError, TypeError, RecursionError)


def is_sample(version: str) -> bool:
    return version.endswith("-sample")


def order(version: str) -> tuple[str, int]:
    day, _, number = version.removesuffix("-sample").rpartition(".")
    return day, int(number)


def names_under(key: str, document: Mapping[str, Any]) -> list[str]:
    """A list of releases in a pointer or a manifest. Anything else there counts as none."""
    found = document.get(key)
    return [each for each in found if isinstance(each, str)] if isinstance(found, list) else []


class DamagedRelease(CatalogError):
    """A stored file is not what was published."""


def remedy(version: str) -> str:
    if is_sample(version):
        return "Make the sample again with `catalog run --sample`."
    return (
        f"Run `catalog pull --release {version}` if it was downloaded, "
        "or else go back to an undamaged release with `catalog rollback`."
    )


def is_manifest(document: Any, version: str) -> bool:
    """Whether the document has every field that readers look up."""
    with suppress(*_MALFORMED):
        return (
            document["version"] == version
            and datetime.fromisoformat(document["created"]).tzinfo is not None
            and isinstance(document.get("catalog", {}), dict)
            and DATABASE in [each["path"] for each in document["resources"]]
            and all(each["hash"] and each["bytes"] >= 0 for each in document["resources"])
            and all(
                each["name"] and field["name"]
                for each in document["resources"]
                if "schema" in each
                for field in each["schema"]["fields"]
            )
        )
    return False


class ReleaseStore:
    def __init__(self, store: Store) -> None:
        self.store = store

    def current(self) -> str | None:
        try:
            version = json.loads(self.store.read(POINTER))["version"]
            if VERSION.fullmatch(version):
                return str(version)
        except FileNotFoundError:
            return None
        except _MALFORMED:
            pass
        raise DamagedRelease(
            f"{self.store}/{POINTER} is damaged. Run `catalog pull`, or else `catalog rollback`."
        )

    def rolled_back(self) -> list[str]:
        """What the pointer records of rollbacks since the current release was built."""
        with suppress(FileNotFoundError, AttributeError, *_MALFORMED):
            return names_under(ROLLED_BACK, json.loads(self.store.read(POINTER)))
        return []

    def manifest(self, version: str) -> Manifest | None:
        """None where the release is absent or was never finished: its manifest comes last."""
        name = f"{SCHEMA}/{version}/{MANIFEST}"
        try:
            document = json.loads(self.store.read(name))
            if is_manifest(document, version):
                return dict(document)
        except FileNotFoundError:
            return None
        except _MALFORMED:
            pass
        raise DamagedRelease(f"{self.store}/{name} is damaged. {remedy(version)}")

    def readable_manifest(self, version: str) -> Manifest | None:
        """As `manifest`, but also None where it is damaged."""
        with suppress(DamagedRelease):
            return self.manifest(version)
        return None

    def folders(self) -> list[str]:
        """Every version that has a folder, finished or not, oldest first."""
        return sorted(filter(VERSION.fullmatch, self.store.children(SCHEMA)), key=order)

    def newest(self, *, sample: bool) -> str | None:
        """The newest finished release of the sample, or of scraped data."""
        versions = (each for each in reversed(self.folders()) if is_sample(each) == sample)
        # A damaged sample is simply made again. Scraped data may hold the only copy of the history.
        return next(filter(self.readable_manifest if sample else self.manifest, versions), None)

    def next_version(self, now: datetime, *, sample: bool) -> str:
        """A name that no folder has had, since mirrors cache a release for ever."""
        day = f"{now:%Y.%m.%d}"
        taken = [
            order(v)[1] for v in self.folders() if order(v)[0] == day and is_sample(v) == sample
        ]
        return f"{day}.{max(taken, default=0) + 1}{'-sample' if sample else ''}"

    def add(self, version: str, folder: Path, shared: Mapping[str, str]) -> None:
        """Store a finished folder. It counts as a release once its manifest is there.

        `shared` names further files, each with the version of a release here that has it.
        """
        place = f"{SCHEMA}/{version}"
        found = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
        self.store.upload(
            {
                f"{place}/{name}": path
                for name, path in found.items()
                if path.is_file() and name != MANIFEST and name not in shared
            }
        )
        in_parallel(
            lambda name: self.store.share(f"{SCHEMA}/{shared[name]}/{name}", f"{place}/{name}"),
            shared,
        )
        self.store.upload({f"{place}/{MANIFEST}": folder / MANIFEST})

    def _has_scraped_data(self) -> bool:
        try:
            return self.newest(sample=False) is not None
        except DamagedRelease:
            return True

    def point_at(self, manifest: Manifest, rolled_back: Sequence[str] = ()) -> None:
        """Make a release current. The sample never takes the place of scraped data."""
        if is_sample(manifest["version"]) and self._has_scraped_data():
            return
        pointer = {
            "version": manifest["version"],
            "created": manifest["created"],
            "is_sample": is_sample(manifest["version"]),
            "datapackage": f"{manifest['version']}/{MANIFEST}",
        }
        if rolled_back:
            pointer[ROLLED_BACK] = sorted(rolled_back)
        self.store.write(POINTER, json.dumps(pointer, indent=2).encode() + b"\n")
