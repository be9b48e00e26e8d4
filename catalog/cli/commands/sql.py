"""`catalog sql`: one query, or a prompt."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from catalog.cli import failures
from catalog.cli.commands.own import MachinesOption, ProfilesOption
from catalog.cli.render.messages import say_note, say_notes
from catalog.cli.render.output import Format, FormatOption, ReleaseOption, note, print_rows
from catalog.common.errors import CatalogError
from catalog.common.notes import Note

if TYPE_CHECKING:
    from catalog.api.sql import Session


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
    from catalog.api.sql import Session

    session = Session(release, machines, profiles)
    say_notes(session.notes)
    if query is None and sys.stdin.isatty():
        _prompt(session, form)
    else:
        _answer(session, query, form)


def _answer(session: "Session", text: str | None, form: Format) -> None:
    for result in session.run(text):
        if isinstance(result, Note):
            say_note(result)
        else:
            print_rows(result.columns, result.rows, form)


def _prompt(session: "Session", form: Format) -> None:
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
                    _answer(session, whole, form)
        except CatalogError as error:
            note(str(error))
        except (KeyboardInterrupt, RuntimeError):  # DuckDB turns Ctrl-C into the latter
            text = ""
            note("")
        except EOFError:
            return
