"""What every call of the library starts with: an open release, and a list for its notes."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from duckdb import DuckDBPyConnection

from catalog.common.errors import CatalogError
from catalog.common.notes import Note, collected
from catalog.nodes import own
from catalog.releases.ages import note_expired_prices
from catalog.releases.open import Release, open_release

FilePath = str | os.PathLike[str]
Names = str | Sequence[str]


@dataclass(frozen=True)
class Reading:
    release: Release
    connection: DuckDBPyConnection
    """It sees the user's own machines, profiles and measurements, and can open no file."""
    own_profiles: list[str]


@contextmanager
def noting() -> Iterator[list[Note]]:
    """A list for a call's notes. If the call fails, its error carries them."""
    with collected() as notes:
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
    note_expired_prices(connection, opened)
    return Reading(opened, connection, add_own(connection, machines, profiles))


def add_own(
    connection: DuckDBPyConnection, machines: FilePath | None, profiles: FilePath | None
) -> list[str]:
    """Adds the user's files, or those that the settings name. Returns the profiles' names."""
    machines = machines or os.environ.get("CATALOG_MACHINES")
    profiles = profiles or os.environ.get("CATALOG_PROFILES")
    return own.attach(
        connection, Path(machines) if machines else None, Path(profiles) if profiles else None
    )


def as_list(names: Names | None) -> list[str]:
    """What a repeatable option gives, from one value or several."""
    return [names] if isinstance(names, str) else list(names or ())
