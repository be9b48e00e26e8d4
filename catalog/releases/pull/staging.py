"""Gathers a published release's files, downloading only those whose checksums are not here."""

import json
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from catalog.common.errors import CatalogError
from catalog.common.storage import file_checksum
from catalog.releases import transport
from catalog.releases.history import layout
from catalog.releases.history.lineage import COPY_OF, identity
from catalog.releases.manifest import listed_files
from catalog.releases.open import Release
from catalog.releases.pull import unpacking
from catalog.releases.pull.download import Downloader
from catalog.releases.store import (
    DATABASE,
    MANIFEST,
    SCHEMA,
    WITHOUT_HISTORY,
    Manifest,
    is_manifest,
)


class Staging:
    def __init__(self, downloader: Downloader, version: str, listing: bytes, folder: Path) -> None:
        self.downloader, self.version, self.folder = downloader, version, folder
        self.files = {file.path: file for file in listed_files(listing, version)}
        self.listing = listing
        self.manifest: Manifest = json.loads(listing)
        """The publisher's manifest. `fill` replaces it with one that describes our copy."""
        self.reused: dict[str, Release] = {}
        """The files that a release here already has, which need not be in the folder."""
        self.remarks: list[str] = []
        self._gathered: set[str] = set()
        if not is_manifest(self.manifest, version):
            raise CatalogError(
                f"The {MANIFEST} of release {version} has a malformed list of tables."
            )

    def reuse(self, releases: Sequence[Release]) -> None:
        """Takes each file from the first of these releases that has it undamaged."""
        for release in releases:
            same = {
                name
                for name, entry in release.files.items()
                if name in self.files and entry["hash"] == self.files[name].hash
            } - self.reused.keys()
            is_repair = release.version == self.version
            damaged = release.damaged_files(same) if is_repair else release.unfit_files(same)
            self.reused |= dict.fromkeys(same.difference(damaged), release)

    def fetch_history(self) -> None:
        if self.manifest.get("catalog", {}).get(WITHOUT_HISTORY):
            raise CatalogError(
                f"{self.downloader.origin} has release {self.version} without its history. "
                "Pull from its publisher, or add `history=False`."
            )
        self._fetch(filter(layout.is_history, self.files))

    def drop_history(self) -> None:
        """Forgets what a failed `fetch_history` left."""
        for name in filter(layout.is_history, self.files):
            (self.folder / name).unlink(missing_ok=True)

    def fill(self, *, history: bool) -> None:
        """Gathers the files other than the history. `history` says whether that was fetched."""
        if not history:
            self.reused = {n: held for n, held in self.reused.items() if not layout.is_history(n)}
        is_unpacked = transport.is_offered(self.manifest) and self._unpack()
        self._fetch(name for name in self.files if not layout.is_history(name))
        if is_unpacked or not history:
            self._describe_copy(is_unpacked=is_unpacked, history=history)

    def path(self, name: str) -> Path:
        """Where a file that has been gathered can be read."""
        return self.reused[name].verified(name) if name in self.reused else self.folder / name

    def finish(self) -> Path:
        (self.folder / MANIFEST).write_bytes(self.listing)
        return self.folder

    def _lacking(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name not in self.reused and name not in self._gathered]

    def _fetch(self, names: Iterable[str]) -> None:
        lacking = self._lacking(names)
        files = [self.files[name] for name in lacking]
        self.downloader.files(f"{SCHEMA}/{self.version}", files, self.folder)
        self._gathered.update(lacking)

    def _unpack(self) -> bool:
        """Makes the files from the compact copy. True if the database was made from it."""
        bundles = transport.bundles(self.files)
        self._fetch([transport.EMPTY_DATABASE, *bundles])
        try:
            for bundle, names in bundles.items():
                if lacking := set(self._lacking(names)):
                    members = [self.files[name] for name in names]
                    unpacking.unbundle(self.path(bundle), members, lacking, self.folder)
                    self._gathered |= lacking
            if DATABASE in self.reused:
                return False
            for name in self.reused:
                if name.endswith(".parquet") and "/" not in name:
                    shutil.copyfile(self.path(name), self.folder / name)
            unpacking.fill_database(self.path(transport.EMPTY_DATABASE), self.folder, self.version)
        except unpacking.UnusableCopy as error:
            self.remarks.append(
                f"The compact copy could not be used ({error}), so every file was downloaded."
            )
            return False
        self._gathered.add(DATABASE)
        return True

    def _describe_copy(self, *, is_unpacked: bool, history: bool) -> None:
        """The manifest of a copy gives the size and hash of its own database."""
        resources = [dict(each) for each in self.manifest["resources"]]
        for each in resources:
            if is_unpacked and each["path"] == DATABASE:
                path = self.folder / DATABASE
                each.update(bytes=path.stat().st_size, hash=file_checksum(path))
        facts = self.manifest.get("catalog", {}) | {COPY_OF: identity(self.manifest)}
        if not history:
            facts[WITHOUT_HISTORY] = True
        self.manifest = self.manifest | {"catalog": facts, "resources": resources}
        self.listing = json.dumps(self.manifest, indent=1).encode() + b"\n"
