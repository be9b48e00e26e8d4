"""Rows on standard output as a table, JSON or CSV; everything else on standard error."""

import csv
import json
import math
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, Any

import typer

WIDTH = 100
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")
]
ReleaseOption = Annotated[
    str | None,
    typer.Option("--release", metavar="VERSION", help="Read this release, not the current one."),
]


def printable(text: str) -> str:
    """Text that cannot steer a terminal."""
    return CONTROL.sub(lambda found: f"\\x{ord(found[0]):02x}", text)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def plain(value: Any) -> Any:
    """A database value as JSON has it. Times are UTC."""
    match value:
        case float() if not math.isfinite(value):
            return None
        case None | bool() | int() | float() | str():
            return value
        case Decimal():
            return float(value)
        case datetime():
            return value.isoformat() + ("" if value.tzinfo else "Z")
        case date():
            return value.isoformat()
        case Mapping():
            return {str(key): plain(item) for key, item in value.items()}
        case list() | tuple():
            return [plain(item) for item in value]
    return str(value)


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


def _spreadsheet_cell(value: Any) -> str:
    is_formula = isinstance(value, str) and value.startswith(FORMULA_STARTS)
    return f"'{value}" if is_formula else cell(value)


def table(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    """Aligned columns, numbers on the right. No figure is cut or wrapped to fit the screen."""
    lines = [[printable(cell(v)).replace("\n", " ") for v in row] for row in (columns, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    aligners = [
        str.rjust if any(type(row[at]) in (int, float, Decimal) for row in rows) else str.ljust
        for at in range(len(columns))
    ]
    return "\n".join(
        "  ".join(
            align(text, width) for align, text, width in zip(aligners, line, widths, strict=True)
        ).rstrip()
        for line in lines
    )
