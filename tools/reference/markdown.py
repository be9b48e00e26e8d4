"""What the pages share. A page is a sequence of blocks of Markdown."""

import ast
import csv
import inspect
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

import yaml

ROOT = Path(__file__).parent.parent.parent


def table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(' '.join(map(_cell, cell.split())) for cell in cells)} |"

    headings = list(headings)
    return "\n".join([line(headings), "|---" * len(headings) + "|", *map(line, rows)])


def _cell(word: str) -> str:
    return word.replace("|", r"\|")


def names(each: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in each)


def plain(text: str) -> str:
    """Text that was written for a terminal, with its options as code and its asterisks kept."""
    parts = re.split(r"(`[^`]*`)", text)
    parts[::2] = [
        re.sub(r"(?<![\w-])(--[a-z][a-z-]*)", r"`\1`", part).replace("*", r"\*")
        for part in parts[::2]
    ]
    return "".join(parts)


def formats(name: str) -> Iterator[str]:
    """The tables of formats/NAME.yml, for behaviour that no one declaration in the code has.

    tests/test_reference.py holds their names to the code's.
    """
    file = Path(__file__).parent / "formats" / f"{name}.yml"
    for title, section in yaml.load(file.read_text("utf-8"), yaml.BaseLoader).items():
        yield f"## {title}"
        yield section.get("note", "")
        rows = section["rows"].items()
        yield table(
            section["columns"],
            ([key, *([rest] if isinstance(rest, str) else rest)] for key, rest in rows),
        )


def reference_rows(name: str) -> list[dict[str, str]]:
    text = (ROOT / "sql" / "reference" / f"{name}.csv").read_text("utf-8")
    return list(csv.DictReader(text.splitlines()))


def attributes(kind: type) -> dict[str, tuple[str, str]]:
    """Each annotated attribute's type as it is written, and its docstring. Inherited ones too."""
    found = {}
    for base in reversed(kind.__mro__):
        if not base.__module__.startswith("catalog."):
            continue
        (definition,) = ast.parse(inspect.getsource(base)).body
        for statement, after in pairwise([*definition.body, None]):
            if isinstance(statement, ast.AnnAssign):
                meaning = after.value.value if isinstance(after, ast.Expr) else ""
                found[statement.target.id] = ast.unparse(statement.annotation), meaning
    return found
