"""`catalog sql`: one query, or a prompt."""

import re
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from catalog.cli import failures
from catalog.cli.commands.own import MachinesOption, ProfilesOption
from catalog.cli.render.messages import say_note
from catalog.cli.render.output import Format, FormatOption, ReleaseOption, note, print_rows
from catalog.common.errors import CatalogError, InputError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# Only queries that match this pay for importing an SQL tokenizer.
_MAY_NAME_A_FILE = re.compile("copy|read_|[ct]sv|parquet|json", re.IGNORECASE)


def sql(
    query: Annotated[
        str | None,
        typer.Argument(help="Without a query, it reads standard input or opens a prompt."),
    ] = None,
    machines: MachinesOption = None,
    profiles: ProfilesOption = None,
    release: ReleaseOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Query the catalogue in DuckDB's SQL.

    A query may also read your own CSV, JSON and Parquet files, and COPY its result to one.

    Example: catalog sql "from prices where instance_type = 'm5.large'"
    """
    from catalog.nodes import own
    from catalog.releases.reader import open_release

    opened = open_release(release)
    say_note(opened.note)
    with opened.connect(sealed=True) as connection:
        own.attach(connection, machines, profiles)
        if query is None and sys.stdin.isatty():
            _prompt(connection, form)
        else:
            _answer(connection, sys.stdin.read() if query is None else query, form)


def _answer(connection: "DuckDBPyConnection", text: str, form: Format) -> None:
    import duckdb

    try:
        connection.extract_statements(text)  # Finds a syntax error before anything runs.
        if not _MAY_NAME_A_FILE.search(text):
            _print_results(connection, text, form)
            return
        from catalog.cli.commands import sql_files

        for typed in sql_files.statements(text):
            statement = sql_files.with_files_loaded(connection, typed)
            if (copied := sql_files.copy_out(connection, statement)) is None:
                _print_results(connection, statement, form)
            else:
                note(f"Rows copied: {copied}.")
    except duckdb.PermissionException as error:
        raise InputError(
            f"{error}\nOnly a file that the query itself names can be used: FROM 'a.csv', "
            "FROM read_parquet('a.parquet'), or COPY ... TO 'b.csv'."
        ) from None
    except duckdb.Error as error:
        raise InputError(str(error)) from None


def _print_results(connection: "DuckDBPyConnection", text: str, form: Format) -> None:
    for statement in connection.extract_statements(text):
        if (result := connection.sql(statement)) is not None:
            print_rows(_distinct(result.columns), result.fetchall(), form)


def _distinct(columns: list[str]) -> list[str]:
    """Renames repeated columns, of which a JSON object would keep only the last."""
    names: list[str] = []
    for column in columns:
        name, copy = column, 0
        while name in names:
            copy += 1
            name = f"{column}_{copy}"
        names.append(name)
    return names


def _prompt(connection: "DuckDBPyConnection", form: Format) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401  (gives input() editing and history)

    note("End a query with a semicolon. `show tables;` lists the tables, and Ctrl-D exits.")
    text = ""
    while True:
        try:
            text += input("     ... " if text else "catalog> ") + "\n"
            if text.strip().rstrip(";").lower() in ("exit", "quit", ".exit", ".quit"):
                return
            if not text.strip() or text.rstrip().endswith(";"):
                whole, text = text, ""
                with failures.explained():
                    _answer(connection, whole, form)
        except CatalogError as error:
            note(str(error))
        except (KeyboardInterrupt, RuntimeError):  # DuckDB turns Ctrl-C into the latter
            text = ""
            note("")
        except EOFError:
            return
