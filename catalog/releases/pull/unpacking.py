"""Makes a release's files from its compact copy, in the folder of a download.

The table definitions, macros and views arrive as a database without rows, so they are the
publisher's even if it runs another version. We run none of the publisher's SQL, and DuckDB can
reach only the download's folder.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import duckdb
import zstandard

from catalog.common import database, steps
from catalog.common.database import identifier, literal, one_file, parquet
from catalog.common.errors import CatalogError
from catalog.common.storage import checksum
from catalog.releases.history import layout, view
from catalog.releases.manifest import MAX_BYTES, ListedFile
from catalog.releases.open import without_history
from catalog.releases.store import DATABASE

MEMORY_LIMIT = "1GB"
MAX_EMPTY_DATABASE_BYTES = 64 * 2**20


class UnusableCopy(CatalogError):
    """The compact copy downloaded intact, but the release cannot be made from it."""


def unbundle(
    bundle: Path, members: Iterable[ListedFile], wanted: Collection[str], folder: Path
) -> None:
    """Writes the files wanted. Their names and lengths come only from the manifest."""
    with _unusable_on_error(), zstandard.open(bundle, "rb") as stream:
        for file in members:
            data = stream.read(file.bytes)
            if file.path not in wanted:
                continue
            if checksum(data) != file.hash:
                raise UnusableCopy(f"its {file.path} does not match its checksum")
            (folder / file.path).parent.mkdir(parents=True, exist_ok=True)
            (folder / file.path).write_bytes(data)


def fill_database(empty: Path, folder: Path, version: str) -> None:
    """Writes the database, with the rows of the Parquet files that are in the folder."""
    with _unusable_on_error():
        with zstandard.open(empty, "rb") as stream:
            (folder / DATABASE).write_bytes(stream.read(MAX_EMPTY_DATABASE_BYTES))
        with _confined(folder) as connection:
            steps.each(connection, [partial(_fill, folder=folder, version=version)])


@contextmanager
def _unusable_on_error() -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException:
        raise
    except (duckdb.Error, zstandard.ZstdError) as error:
        raise UnusableCopy(str(error).partition("\n")[0][:200]) from None


@contextmanager
def _confined(folder: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection with the empty database attached as `pulled`."""
    with database.connect(
        memory_limit=MEMORY_LIMIT,
        threads=1,
        temp_directory=str(folder.parent / "spill"),
        max_temp_directory_size=f"{MAX_BYTES}B",
        autoload_known_extensions=False,
    ) as connection:
        connection.execute(f"""
            attach {literal(folder / DATABASE)} as pulled
                (type duckdb, recovery_mode 'no_wal_writes');
            set disabled_compression_methods = 'fsst';
            set allowed_directories = [{literal(folder)}, {one_file(folder)}];
            set enable_external_access = false""")
        yield connection


def _columns(connection: duckdb.DuckDBPyConnection) -> dict[str, dict[str, str]]:
    """The column types of each table. Views are left out: describing one would bind its SQL."""
    found: dict[str, dict[str, str]] = {}
    for table, name, kind in connection.execute("""
        select table_name, column_name, data_type
        from duckdb_columns() semi join duckdb_tables() using (table_oid)
        where database_name = 'pulled' and schema_name = 'main'
        order by table_name, column_index""").fetchall():
        found.setdefault(table, {})[name] = kind
    return found


def _fill(connection: duckdb.DuckDBPyConnection, folder: Path, version: str) -> None:
    held = {path.name for path in folder.glob("*.parquet")}
    for name, columns in _columns(connection).items():
        table, file = f"pulled.main.{identifier(name)}", f"{name}.parquet"
        if file in held:
            connection.execute(f"insert into {table} from {parquet(folder / file)}")
        elif file in layout.SINGLE_FILES:  # An older release has its history in tables.
            refusal = view.refusal(columns, without_history(version))
            connection.execute(f"drop table {table}; create view {table} as {refusal}")
        else:
            raise UnusableCopy(f"it has no rows for {name[:40]!r}")
    connection.execute("checkpoint pulled; detach pulled")
