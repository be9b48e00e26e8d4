"""The tables from the marts' YAML, and the macros whose comment says `Public:`."""

import re
from collections.abc import Iterator

from catalog.common.marts import Column, marts
from tools.reference.markdown import ROOT, table

OPENING = """\
A column's name gives its unit. Times are UTC. An unknown value is null, never 0. Within schema
`v1`, tables and columns may be added but are never removed. [A release's files](releases.md) says
where each is stored."""
PUBLIC_MACRO = re.compile(
    r"^-- Public: (.*\n(?:-- .*\n)*)create or replace macro (\w+)\(((?s:.*?))\) as\b", re.M
)


def page() -> Iterator[str]:
    yield "# Schema"
    yield OPENING
    links = (f"[{each.name}](#{each.name}{'-view' * each.view})" for each in marts().values())
    yield f"Tables: {', '.join(links)}. Then the [macros](#macros)."
    for mart in marts().values():
        yield f"## {mart.name}{' (view)' * mart.view}"
        yield mart.summary
        yield table(["Column", "Type", "Meaning"], (_row(*each) for each in mart.columns.items()))
    yield "## Macros"
    yield "Any other macro is internal, and may change."
    yield table(["Macro", "Gives"], _macros())


def _row(name: str, column: Column) -> list[str]:
    values = f" One of {', '.join(f'`{v}`' for v in column.values)}." if column.values else ""
    kind = column.type + ("" if column.required else ", or null")
    return [f"`{name}`", kind, column.description + values]


def _macros() -> Iterator[list[str]]:
    sql = "".join(file.read_text("utf-8") for file in (ROOT / "sql" / "macros").glob("*.sql"))
    for comment, name, arguments in sorted(PUBLIC_MACRO.findall(sql), key=lambda found: found[1]):
        yield [f"`{name}({arguments.strip()})`", comment.replace("\n-- ", " ")]
