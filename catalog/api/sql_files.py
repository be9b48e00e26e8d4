"""Lets a query in `catalog sql` use the user's files, without giving the release access to them.

A release contains code: its views and macros run inside a query, and may take the name of a
built-in function. So its connection may open no file, not even one that the query names, because
DuckDB's permission to read a file is also permission to overwrite it. A second connection, without
the release, runs only the parts of the query that read or write a file. Rows pass between the two
in memory.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePath

import duckdb
from duckdb import DuckDBPyConnection, DuckDBPyRelation
from sqlglot import Token, TokenType
from sqlglot.dialects.duckdb import DuckDB
from sqlglot.errors import TokenError

from catalog.common import database
from catalog.common.errors import InputError
from catalog.common.records import FORMULA_STARTS
from catalog.nodes.own import numerals

_READER = re.compile(
    r"read_(csv|json|ndjson)(_auto)?|read_(parquet|text)|parquet_(scan|schema|metadata)|sniff_csv",
    re.IGNORECASE,
)
_DATA_FILE = re.compile(r".+\.(csv|tsv|parquet|json|jsonl|ndjson)(\.gz|\.zst)?", re.IGNORECASE)
_BEFORE_A_TABLE = ("from", "join", "describe", "summarize", "pivot", "unpivot")
_AFTER_THE_TABLES = ("select", "where", "group by", "order by", "having", "qualify", "values")
_NUMBER_OPTIONS = re.compile(r"thousands|decimal_separator|types|columns|all_varchar", re.I)
_NUMBERS = count(1)


def statements(text: str) -> list[str]:
    """Splits the text into statements as typed. DuckDB's own split rewrites PIVOT and others."""
    ends = [token.end + 1 for token in _tokens(text) if token.token_type is TokenType.SEMICOLON]
    return [text[start:end] for start, end in zip([0, *ends], [*ends, len(text)], strict=True)]


def with_files_loaded(release: DuckDBPyConnection, statement: str) -> str:
    """The statement, with a temporary table in the place of each file that it reads."""
    for start, end, alias in reversed(list(_file_reads(_tokens(statement)))):
        table = f"file_{next(_NUMBERS)}"
        with database.connect() as files:
            _pass(files.sql(f"from {statement[start:end]}"), release, table)
            with suppress(duckdb.Error):  # It may be readable only with the query's own options.
                _refuse_ambiguous_numbers(files, statement[start:end])
        before, after = f"{statement[:start]} temp.main.{table} ", statement[end:]
        statement = f"{before}as {database.identifier(alias)} {after}"
        try:
            release.extract_statements(statement)
        except duckdb.ParserException:  # It has an alias of its own, or can take none.
            statement = before + after
    return statement


def _refuse_ambiguous_numbers(files: DuckDBPyConnection, source: str) -> None:
    """DuckDB reads 1.200 as 1.2. Where CSV has semicolons, that usually means 1,200."""
    tokens = _tokens(source)
    reader = tokens[0].text.lower() if "(" in map(_word, tokens) else None
    if reader is None:
        path = "".join(token.text for token in tokens)
    else:
        path = next((token.text for token in tokens if token.token_type is TokenType.STRING), "")
    is_csv = reader.startswith("read_csv") if reader else ".csv" in path.lower()
    if not is_csv or _NUMBER_OPTIONS.search(source.replace(path, "")):
        return
    for name in files.execute(f"from glob({database.literal(path)})").fetchall():
        file = database.one_file(Path(name[0]))
        if files.execute(f"select delimiter from sniff_csv({file})").fetchall() != [(";",)]:
            continue
        texts = files.sql(f"from read_csv({file}, all_varchar = true)")
        typed = files.sql(f"from read_csv({file})")
        for column, kind in zip(texts.columns, typed.types, strict=False):
            values = texts.select(database.identifier(column)).distinct()
            cells = [cell for (cell,) in values.fetchall() if cell] if kind.id == "double" else []
            unsure = next(filter(numerals.EITHER_WAY.fullmatch, cells), None)
            if unsure and "." not in numerals.decimal_marks(cells):
                raise InputError(
                    f"{name[0]}, {column}: {unsure} is ambiguous, as the point may part thousands. "
                    "Use read_csv(..., thousands = '.', decimal_separator = ',') if it does, or "
                    "read_csv(..., decimal_separator = '.') if not."
                )


def copy_out(release: DuckDBPyConnection, statement: str) -> int | None:
    """Runs a `COPY ... TO`, and gives its number of rows. None for any other statement."""
    tokens = _tokens(statement)
    if not tokens or _word(tokens[0]) != "copy" or _word(tokens[1]) == "from":
        return None
    to = next((at for at in _outside_brackets(tokens) if _word(tokens[at]) == "to"), None)
    if to is None:
        return None
    query = statement[tokens[1].start : tokens[to - 1].end + 1]
    if tokens[1].token_type is TokenType.L_PAREN:
        query = query[1:-1]
    else:
        opening = next((t for t in tokens[:to] if t.token_type is TokenType.L_PAREN), None)
        table = statement[tokens[1].start : (opening or tokens[to]).start]
        columns = statement[opening.end + 1 : tokens[to - 1].start] if opening else "*"
        query = f"select {columns}\nfrom {table}"
    with database.connect() as files:
        _pass(release.sql(query), files, "result")
        if _is_csv(tokens[to + 1 :]):
            _defuse_formulas(files, "result")
        files.execute(f"copy result {statement[tokens[to].start :]}")
        return int(files.execute("select count(*) from result").fetchall()[0][0])


class _ArrowStream:
    """Passes a relation's rows to another connection, which would refuse the relation itself."""

    def __init__(self, rows: DuckDBPyRelation) -> None:
        self._rows = rows

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._rows.__arrow_c_stream__(requested_schema)


def _pass(rows: DuckDBPyRelation, connection: DuckDBPyConnection, table: str) -> None:
    connection.register("passing_rows", _ArrowStream(rows))
    try:
        connection.execute(f"create temporary table {table} as from temp.main.passing_rows")
    finally:
        connection.unregister("passing_rows")


def _is_csv(target: list[Token]) -> bool:
    """DuckDB goes by the FORMAT option, then by the file's name, and otherwise writes CSV."""
    words = [token.text.lower() for token in target]
    if "format" in words[1:-1]:
        return words[words.index("format", 1) + 1] == "csv"
    named = _DATA_FILE.fullmatch(words[0])
    return not named or named[1] in ("csv", "tsv")


def _defuse_formulas(files: DuckDBPyConnection, table: str) -> None:
    """Escapes text that a spreadsheet would run as a formula, as the commands' CSV does."""
    starts = ", ".join(map(database.literal, FORMULA_STARTS))
    for name, kind, *_ in files.execute(f"describe {table}").fetchall():
        if kind == "VARCHAR":
            column = database.identifier(name)
            files.execute(
                f"update {table} set {column} = '''' || {column} where {column}[1] in ({starts})"
            )


def _file_reads(tokens: list[Token]) -> Iterator[tuple[int, int, str]]:
    """Where each reader's call or file's name starts and ends, and the alias that it implies."""
    is_among_tables = [False]  # One for each open bracket.
    end, word = 0, ""
    for at, token in enumerate(tokens):
        before, word = word, _word(token)
        if (before, word) == ("distinct", "from"):
            word = "distinct from"
        is_table = before in _BEFORE_A_TABLE or (before in (",", ":") and is_among_tables[-1])
        if is_table and token.start >= end and (found := _file_read(tokens, at)):
            end = found[0].end + 1
            yield token.start, end, found[1]
        if word in ("(", "[", "{"):
            is_among_tables.append(False)
        elif word in (")", "]", "}") and len(is_among_tables) > 1:
            is_among_tables.pop()
        elif word in ("from", *_AFTER_THE_TABLES):
            is_among_tables[-1] = word == "from"


def _file_read(tokens: list[Token], at: int) -> tuple[Token, str] | None:
    """The last token of the file's name or reader's call that starts here, and its alias."""
    first, words = tokens[at], [_word(token) for token in tokens[at : at + 3]]
    if words[1:2] == ["("] and _READER.fullmatch(first.text):
        after = next(_outside_brackets(tokens[at + 1 :]), len(tokens) - at - 1)
        return tokens[at + after], first.text
    name = tokens[at : at + 3] if words[1:2] == ["."] else [first]
    path = "".join(token.text for token in name)
    is_copy_in = _word(tokens[0]) == "copy" and at in _outside_brackets(tokens)
    if is_copy_in or not _DATA_FILE.fullmatch(path):
        return None
    return name[-1], PurePath(path).name.partition(".")[0] or "file"


def _outside_brackets(tokens: list[Token]) -> Iterator[int]:
    depth = 0
    for at, word in enumerate(map(_word, tokens)):
        if not depth and word != "(":
            yield at
        depth += (word == "(") - (word == ")")


class _Tokenizer(DuckDB.Tokenizer):
    COMMANDS = set()  # noqa: RUF012  (else all that follows EXPLAIN would be one string)


def _tokens(text: str) -> list[Token]:
    """No tokens where sqlglot cannot read the text. The statement then reaches no file."""
    try:
        return _Tokenizer("duckdb").tokenize(text)
    except TokenError:
        return []


def _word(token: Token) -> str:
    """A keyword, bare name or sign, in lower case. Empty for quoted text."""
    is_quoted = token.token_type is TokenType.IDENTIFIER or "STRING" in token.token_type.name
    return "" if is_quoted else token.text.lower()
