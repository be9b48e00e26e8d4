"""Rows on standard output as a table, JSON or CSV; everything else on standard error."""

import csv
import json
import re
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Any

import typer

from catalog.common.records import FORMULA_STARTS, plain

WIDTH = 100
GAP = "  "
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


class Figure(str):
    """A number that is already formatted. A table aligns it as it does other numbers."""


FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")
]
ReleaseOption = Annotated[
    str | None,
    typer.Option("--release", metavar="VERSION", help="Read this release, not the current one."),
]


def printable(text: str) -> str:
    """Escapes control characters, which a terminal would otherwise obey."""
    return CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def wrapped(text: str) -> str:
    return textwrap.fill(
        text, WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )


def say(text: str) -> None:
    """A note, wrapped to the usual width."""
    note(wrapped(text))


def print_sentences(*sentences: str) -> None:
    for sentence in sentences:
        print(printable(wrapped(sentence)), flush=True)


def cell(value: Any) -> str:
    match value:
        case None:
            return ""
        case Decimal():
            digits = f"{value:f}"
            return digits.rstrip("0").rstrip(".") if "." in digits else digits
        case float():
            return repr(value)
    simple = plain(value)
    return simple if isinstance(simple, str) else json.dumps(simple)


def print_json(value: Any) -> None:
    print(json.dumps(plain(value), indent=2))


def print_records(rows: Sequence[Mapping[str, Any]], form: Format) -> None:
    print_rows(list(rows[0]) if rows else [], [list(row.values()) for row in rows], form)


def print_rows(columns: Sequence[str], rows: Iterable[Sequence[Any]], form: Format) -> None:
    if form is Format.json:
        objects = (json.dumps(plain(dict(zip(columns, row, strict=True)))) for row in rows)
        print("[" + ",\n ".join(objects) + "]")
    elif form is Format.csv:
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(map(_spreadsheet_cell, columns))
        writer.writerows(map(_spreadsheet_cell, row) for row in rows)
    else:
        print(table(columns, list(rows)))


def _spreadsheet_cell(value: object) -> object:
    """The CSV writer spells numbers and None as `cell` would, and far faster."""
    if value is None or type(value) in (int, float):
        return value
    if isinstance(value, str):
        return f"'{value}" if value.startswith(FORMULA_STARTS) else value
    return cell(value)


def table(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    return aligned([[name] for name in columns], rows)


def aligned(headings: Sequence[Sequence[str]], rows: Sequence[Sequence[Any]]) -> str:
    """Columns under headings of one or more lines, with numbers on the right.

    No figure is cut or wrapped to fit the screen.
    """
    height = max(map(len, headings), default=1)
    columns = []
    for at, heading in enumerate(headings):
        values = [row[at] for row in rows]
        padded = [*[""] * (height - len(heading)), *heading, *values]
        texts = [printable(cell(value)).replace("\n", " ") for value in padded]
        width = max(map(len, texts))
        texts.insert(height, "-" * width)
        is_numeric = any(type(value) in (int, float, Decimal, Figure) for value in values)
        columns.append([text.rjust(width) if is_numeric else text.ljust(width) for text in texts])
    return "\n".join(GAP.join(line).rstrip() for line in zip(*columns, strict=True))
