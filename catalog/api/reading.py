"""What every call of the library starts with: an open release, and a list for its notes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from duckdb import DuckDBPyConnection

from catalog.common.errors import CatalogError
from catalog.common.notes import Note
from catalog.nodes import own
from catalog.releases.reader import Release, open_release

FilePath = str | PathLike[str]


@dataclass(frozen=True)
class Reading:
    release: Release
    connection: DuckDBPyConnection
    """It sees the user's own machines, profiles and measurements, and can open no file."""
    own_profiles: list[str]


@contextmanager
def noting() -> Iterator[list[Note]]:
    """A list for a call's notes. If the call fails, its error carries them."""
    notes: list[Note] = []
    try:
        yield notes
    except CatalogError as error:
        error.notes = (*notes, *error.notes)
        raise


def read(
    notes: list[Note],
    release: str | None,
    machines: FilePath | None = None,
    profiles: FilePath | None = None,
) -> Reading:
    """Opens the release, and notes which it is."""
    opened = open_release(release)
    notes.append(opened.note)
    connection = opened.connect(sealed=True)
    added = own.attach(connection, as_path(machines), as_path(profiles))
    return Reading(opened, connection, added)


def as_path(path: FilePath | None) -> Path | None:
    return None if path is None else Path(path)
