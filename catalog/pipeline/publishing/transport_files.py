"""Adds the compact copy that `catalog pull` fetches in place of a large release's files."""

from collections.abc import Iterable
from pathlib import Path

import duckdb
import zstandard

from catalog.common.marts import tables
from catalog.releases import transport

# A release with fewer rows (about 70 MB) gets no compact copy.
LARGE_RELEASE_ROWS = 1_000_000


def is_large(connection: duckdb.DuckDBPyConnection) -> bool:
    counts = " + ".join(f"(select count(*) from {mart.name})" for mart in tables())
    [(rows,)] = connection.execute(f"select {counts}").fetchall()
    return bool(rows > LARGE_RELEASE_ROWS)


def write(folder: Path, empty: Path) -> dict[str, int]:
    """`empty` is the release's database without rows. Returns the entry for the manifest."""
    names = [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]
    (folder / transport.FOLDER).mkdir()
    for bundle, members in transport.bundles(names).items():
        _compress((folder / name for name in members), folder / bundle)
    _compress([empty], folder / transport.EMPTY_DATABASE)
    return {"format": transport.FORMAT}


def _compress(files: Iterable[Path], target: Path) -> None:
    with zstandard.ZstdCompressor(level=6).stream_writer(target.open("wb")) as output:
        for file in files:
            output.write(file.read_bytes())
