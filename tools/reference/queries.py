"""The ready-made queries of examples/queries.sql."""

from collections.abc import Iterator
from typing import NamedTuple

from tools.reference.markdown import ROOT


class Query(NamedTuple):
    title: str
    remark: str
    sql: str


def queries() -> Iterator[Query]:
    """Each is a paragraph of the file: a comment with its title and any remark, and its SQL."""
    for paragraph in (ROOT / "examples" / "queries.sql").read_text("utf-8").strip().split("\n\n"):
        lines = paragraph.splitlines()
        title, *remark = (line[3:] for line in lines if line.startswith("-- "))
        yield Query(title, " ".join(remark), "\n".join(lines[1 + len(remark) :]))


def page() -> Iterator[str]:
    yield "# Queries"
    yield "From `examples/queries.sql`. Give one to `catalog sql`, as its argument or its input."
    for title, remark, sql in queries():
        yield from (f"## {title}", remark, f"```sql\n{sql}\n```")
