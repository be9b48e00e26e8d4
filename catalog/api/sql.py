"""A user's SQL on a release, with access to only the files that it names."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import duckdb

from catalog.api.reading import FilePath, noting, read
from catalog.common.errors import InputError
from catalog.common.notes import Note

# Only queries that match this pay for importing an SQL tokenizer.
_MAY_NAME_A_FILE = re.compile("copy|read_|[ct]sv|parquet|json", re.IGNORECASE)
# And only these for verifying the history's files.
_MAY_READ_THE_HISTORY = re.compile("history|prices_at|rates_at|query", re.IGNORECASE)


class Table(NamedTuple):
    columns: list[str]
    rows: list[tuple[Any, ...]]


class Session:
    """Its temporary tables last from one query to the next."""

    def __init__(
        self, release: str | None, machines: FilePath | None, profiles: FilePath | None
    ) -> None:
        with noting() as self.notes:
            reading = read(self.notes, release, machines, profiles)
        self._release, self._connection = reading.release, reading.connection
        self._is_history_open = False

    def run(self, text: str | None) -> Iterator[Table | Note]:
        """Each statement's result, as it comes. Without `text` it reads standard input."""
        if text is None:
            from catalog.common.documents import read_text

            text = read_text("-")
        if not self._is_history_open and _MAY_READ_THE_HISTORY.search(text):
            self._release.open_history(self._connection)
            self._is_history_open = True
        try:
            # Finds a syntax error before anything runs.
            self._connection.extract_statements(text.encode().decode())
            yield from self._with_files(text) if _MAY_NAME_A_FILE.search(text) else self._rows(text)
        except UnicodeEncodeError:
            raise InputError("The query is not UTF-8 text.") from None
        except duckdb.PermissionException as error:
            raise InputError(
                f"{error}\nOnly a file that the query itself names can be used: FROM 'a.csv', "
                "FROM read_parquet('a.parquet'), or COPY ... TO 'b.csv'."
            ) from None
        except duckdb.Error as error:
            raise InputError(str(error)) from None

    def _with_files(self, text: str) -> Iterator[Table | Note]:
        from catalog.api import sql_files

        for typed in sql_files.statements(text):
            statement = sql_files.with_files_loaded(self._connection, typed)
            if (copied := sql_files.copy_out(self._connection, statement)) is None:
                yield from self._rows(statement)
            else:
                yield Note(f"Rows copied: {copied}.")

    def _rows(self, text: str) -> Iterator[Table]:
        for statement in self._connection.extract_statements(text):
            if (result := self._connection.sql(statement)) is not None:
                yield Table(_distinct(result.columns), result.fetchall())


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
