"""Open a release for reading."""

import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache, cached_property
from pathlib import Path

import duckdb

from catalog.common import database, locations
from catalog.common.errors import CatalogError, InputError
from catalog.common.notes import Note
from catalog.common.storage import checksum, file_checksum, in_parallel, write_whole
from catalog.common.wording import age_in_words
from catalog.releases import ages, private, unchecked
from catalog.releases.history import layout, view
from catalog.releases.store import (
    DATABASE,
    MANIFEST,
    SCHEMA,
    VERSION,
    WITHOUT_HISTORY,
    DamagedRelease,
    Manifest,
    ReleaseStore,
    is_sample,
    remedy,
)


@cache
def sql_checksum() -> str:
    """Of the SQL that readers rely on. A release that records another is upgraded when opened."""
    folders = ("macros", "marts", "migrations", "reference")
    files = sorted(path for folder in folders for path in (locations.SQL / folder).glob("*.*"))
    return checksum(b"".join(path.read_bytes() for path in files))


def _open(path: Path, sealed: bool) -> duckdb.DuckDBPyConnection:
    if not sealed:
        return database.connect(path, read_only=True)
    # A process's connections to one file share their settings, so sealing one would seal them all.
    connection = database.connect()
    database.attach(connection, path, "catalog")
    return connection.execute("use catalog")


def _cache_key(entry: Manifest) -> str:
    return checksum(entry["hash"].encode())[7:39]


def clear_cache(kept: Iterable["Release"]) -> None:
    """Removes the cached files of a bucket's other releases. Someone may be reading these."""
    needed = {
        "upgrades",
        *(_cache_key(each) for release in kept for each in release.files.values()),
    }
    for folder in (locations.home() / "cache").glob("*"):
        if folder.name not in needed:
            shutil.rmtree(folder, ignore_errors=True)


def without_history(version: str) -> str:
    return (
        f"Release {version} was pulled without its history. "
        f"Fetch that with `catalog pull --release {version}`."
    )


def describe_age(age: timedelta) -> str:
    return age_in_words(age / timedelta(days=1))


@dataclass(frozen=True)
class Release:
    releases: ReleaseStore
    manifest: Manifest
    is_named: bool = False
    """The user asked for it by its version, and not as the current one."""

    @property
    def version(self) -> str:
        return str(self.manifest["version"])

    @property
    def is_sample(self) -> bool:
        return is_sample(self.version)

    @property
    def created(self) -> datetime:
        return datetime.fromisoformat(self.manifest["created"])

    @property
    def age(self) -> timedelta:
        return datetime.now(UTC) - self.created

    @property
    def facts(self) -> Manifest:
        """What the manifest records beyond the Frictionless standard."""
        return dict(self.manifest.get("catalog", {}))

    @property
    def tables(self) -> dict[str, list[str]]:
        """The columns of each Parquet file. An earlier release lacks what was added since."""
        return {
            each["name"]: [field["name"] for field in each["schema"]["fields"]]
            for each in self.manifest["resources"]
            if "schema" in each
        }

    @property
    def has_history(self) -> bool:
        """False after `pull --no-history`. The manifest still lists the files that were left out,
        so that no version of the pipeline takes such a copy for a release with an empty past."""
        return not self.facts.get(WITHOUT_HISTORY)

    @cached_property
    def files(self) -> dict[str, Manifest]:
        """The manifest's entry for each file that should be here."""
        has_history = self.has_history
        return {
            each["path"]: each
            for each in self.manifest["resources"]
            if has_history or not layout.is_history(each["path"])
        }

    @property
    def history_files(self) -> list[str]:
        """Those that hold each row of the history once, oldest first."""
        return layout.row_files(list(self.files))

    def _place(self, name: str) -> str:
        return f"{SCHEMA}/{self.version}/{name}"

    def _local(self, name: str) -> Path:
        """Where the file is, or where a bucket's is cached."""
        if folder := self.releases.store.local:
            return folder / self._place(name)
        return locations.home() / "cache" / _cache_key(self.files[name]) / name

    def _is_local_copy_intact(self, name: str) -> bool:
        path = self._local(name)
        return path.is_file() and file_checksum(path) == self.files[name]["hash"]

    def is_intact(self, name: str) -> bool:
        if self.releases.store.local:
            return self._is_local_copy_intact(name)
        try:
            data = self.releases.store.read(self._place(name))
        except FileNotFoundError:
            return False
        return bool(checksum(data) == self.files[name]["hash"])

    def damaged_files(self, names: Collection[str] | None = None) -> list[str]:
        names = self.files if names is None else names
        if self.releases.store.local:
            return [name for name in names if not self.is_intact(name)]
        verdicts = zip(names, in_parallel(self.is_intact, names), strict=True)
        return [name for name, is_intact in verdicts if not is_intact]

    def unfit_files(self, names: Collection[str]) -> list[str]:
        """As `damaged_files`, but in a bucket it checks only sizes, to avoid a download."""
        if self.releases.store.local or not names:
            return self.damaged_files(names)
        sizes = self.releases.store.sizes(f"{SCHEMA}/{self.version}")
        return [name for name in names if sizes.get(name) != self.files[name]["bytes"]]

    def is_whole(self) -> bool:
        return not self.damaged_files()

    def check(self, names: Collection[str] | None = None) -> None:
        """Raises if one of these files, or else any file, is unfit."""
        if damaged := self.unfit_files(self.files if names is None else names):
            raise self._damage(damaged[0])

    def _damage(self, name: str) -> DamagedRelease:
        return DamagedRelease(
            f"{self.releases.store}/{self._place(name)} is damaged: it is missing or does not "
            f"match its checksum. {remedy(self.version)}"
        )

    def verified(self, name: str) -> Path:
        """A local path for one of the release's files, which is cached if it is in a bucket."""
        if layout.is_history(name) and not self.has_history:
            raise CatalogError(without_history(self.version))
        if name not in self.files:
            raise self._damage(MANIFEST)
        if self._is_local_copy_intact(name):
            return self._local(name)
        if not self.releases.store.local:
            with suppress(FileNotFoundError):
                data = self.releases.store.read(self._place(name))
                if checksum(data) == self.files[name]["hash"]:
                    write_whole(self._local(name), data)
                    return self._local(name)
        raise self._damage(name)

    def file(self, name: str) -> Path:
        """As `verified`, but skips the checksum of a file that is already local, to save time."""
        path = self._local(name)
        return path if self.releases.store.local or path.exists() else self.verified(name)

    def connect(self, *, sealed: bool = False) -> duckdb.DuckDBPyConnection:
        """Read-only, with today's tables, columns and macros whichever version published it.

        Temporary tables work. A sealed connection can open no other file, and reads the history
        only after `open_history`.
        """
        path = self.file(DATABASE)
        if not path.is_file() or path.stat().st_size != self.files[DATABASE]["bytes"]:
            self.verified(DATABASE)
        try:
            is_current = self.facts.get("sql") == sql_checksum()
            connection = _open(path, sealed) if is_current else self._upgraded(path, sealed)
        except duckdb.OutOfMemoryException:
            raise
        except (duckdb.Error, UnicodeDecodeError) as error:
            self._check_database()
            raise CatalogError(f"Cannot open release {self.version}: {error}") from None
        unchecked.put_off(self._check_database)
        ages.set_clocks(connection, self)
        private.lay_over(connection, self)
        if sealed:
            self._refuse_history(connection)
            view.allow(connection, [self._local(name) for name in self.history_files])
            connection.execute("set enable_external_access = false")
        else:
            self.open_history(connection)
        return connection

    def open_history(self, connection: duckdb.DuckDBPyConnection) -> None:
        """Verifies its files, or fetches them from a bucket. If that fails, so do its queries."""
        if not self.has_history:
            self._refuse_history(connection, without_history(self.version))
        elif layout.OPEN in self.files:  # An older release has its history in the database.
            try:
                view.attach(connection, in_parallel(self.verified, self.history_files))
            except DamagedRelease as error:
                self._refuse_history(connection, str(error))

    def _refuse_history(
        self, connection: duckdb.DuckDBPyConnection, reason: str = "The history was not opened."
    ) -> None:
        for each in self.manifest["resources"]:
            if each["path"] == layout.OPEN:
                fields = each.get("schema", {}).get("fields", ())
                types = {field["name"]: str(field.get("sqlType")) for field in fields}
                view.refuse(connection, types, reason)

    def _upgraded(self, stored: Path, sealed: bool) -> duckdb.DuckDBPyConnection:
        key = checksum(f"{sql_checksum()} {self.files[DATABASE]['hash']} {stored}".encode())
        path = locations.home() / "cache" / "upgrades" / f"catalog_{key[7:39]}.duckdb"
        try:
            connection = _open(path, sealed)
        except duckdb.IOException:  # It is not there yet, or is damaged.
            from catalog.releases import upgrade

            self._check_database()
            try:
                upgrade.write(stored, path, self._refuse_history, is_sample=self.is_sample)
            except OSError:  # A reader needs no home that it can write to.
                connection = database.connect()
                database.attach(connection, stored, "stored")
                self._refuse_history(connection)
                upgrade.fill(connection, is_sample=self.is_sample)
                return connection
            connection = _open(path, sealed)
        database.attach(connection, stored, "stored")
        return connection

    def _check_database(self) -> None:
        if not self._is_local_copy_intact(DATABASE):
            self.verified(DATABASE)
            raise DamagedRelease(
                f"The cached {DATABASE} was damaged, and has been fetched again. Run this again."
            )

    @property
    def note(self) -> Note:
        """Which release answers, so that an old copy never looks current."""
        line = f"Release {self.version}, {describe_age(self.age)} old."
        if self.is_sample:
            line += " SAMPLE DATA: a few types at past prices. `catalog run` scrapes them all."
        elif incomplete := self.facts.get("incomplete_units"):
            line += f" Stale or missing sources: {incomplete}; see `catalog status`."
        if not self.has_history:
            line += " Pulled without its history."
        return Note(line, "release")


def _is_current(version: str, releases: ReleaseStore) -> bool:
    """False if latest.json is damaged, so that a wrong name is still reported as wrong."""
    with suppress(DamagedRelease):
        return version == releases.current()
    return False


def open_release(version: str | None = None, releases: ReleaseStore | None = None) -> Release:
    """The current release, a named one, or for `sample` the newest that the sample gave."""
    releases = releases or ReleaseStore(locations.releases())
    if version == "sample":
        version = releases.newest(sample=True) or version
    name = releases.current() if version in (None, "latest") else version
    if name is None:
        raise CatalogError(
            f"No release in {releases.store}. Make one with `catalog run` (current prices) or "
            "`catalog run --sample` (offline), or download one with `catalog pull URL`."
        )
    manifest = releases.manifest(name) if VERSION.fullmatch(name) else None
    if manifest is None and (version in (None, "latest") or _is_current(name, releases)):
        raise DamagedRelease(
            f"{releases.store}/{SCHEMA}/{name}/{MANIFEST} is missing. {remedy(name)}"
        )
    if manifest is None:
        known = ", ".join(releases.folders()[-5:]) or "none"
        raise InputError(f"No release {name} in {releases.store}. The newest there: {known}.")
    return Release(releases, manifest, is_named=version not in (None, "latest"))
