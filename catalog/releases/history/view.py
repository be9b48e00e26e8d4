"""The view `rate_history` in a release's database, which reads the history's Parquet files.

A database does not know which folder it is in. In stock DuckDB the user says so, in a variable.
We attach a macro that lists the files instead, because a connection's cursors share that, and
because the files of a bucket are cached in several folders.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

from duckdb import DuckDBPyConnection

from catalog.common import database
from catalog.common.database import identifier, literal, one_file

_FROM_THE_FOLDER = """from read_parquet(
    getvariable('release_folder') || '/rate_history/*.parquet', hive_partitioning = false
)"""
_ADVICE = "Say where the history's files are, with: set variable release_folder = 'PATH'"
DEFINITION = f"""
    create view rate_history as from query(case
        when getvariable('release_folder') is not null then {literal(_FROM_THE_FOLDER)}
        when current_setting('custom_user_agent') = {literal(database.CLIENT)}
            then 'from history_files.main.all_rows()'
        else error({literal(_ADVICE)})
    end)"""


def attach(connection: DuckDBPyConnection, files: Sequence[Path]) -> None:
    """Gives the view its files. It opens none yet."""
    _define(connection, f"from {database.parquet(*files)}")


def allow(connection: DuckDBPyConnection, files: Sequence[Path]) -> None:
    """Lets the files be read once the connection is sealed."""
    allowed = ", ".join(f"{literal(file)}, {one_file(file)}" for file in files)
    connection.execute(f"set allowed_paths = [{allowed}]")


def refuse(connection: DuckDBPyConnection, types: Mapping[str, str], reason: str) -> None:
    """For a release whose files are not at hand."""
    _define(connection, refusal(types, reason))


def refusal(types: Mapping[str, str], reason: str) -> str:
    """A query with these columns that raises an error. An empty one would mislead."""
    error = f"error({literal(reason)})"
    nulls = ", ".join(f"{_typed_null(kind)} as {identifier(n)}" for n, kind in types.items())
    values = ", ".join(f"coalesce({identifier(n)}, {error}) as {identifier(n)}" for n in types)
    return f"select {values} from (select {nulls}) where {error}"


def _typed_null(kind: str) -> str:
    """The type's name comes from the publisher, so only a plain name is put into our SQL."""
    return f"null::{kind if kind.isalpha() or kind == 'DECIMAL(18,9)' else 'varchar'}"


def _define(connection: DuckDBPyConnection, query: str) -> None:
    connection.execute(f"""
        attach if not exists ':memory:' as history_files (read_write);
        create or replace macro history_files.main.all_rows() as table {query}""")
