"""`catalog plan --format markdown`: a page for a pull request or a budget."""

import re
from collections.abc import Iterable, Iterator, Sequence

from catalog.api.plan import Plans
from catalog.api.plan_rows import PlanRow
from catalog.cli.render import plan_text
from catalog.cli.render.messages import with_flags
from catalog.cli.render.output import Figure, cell, printable
from catalog.cli.render.pods_text import describe_workloads
from catalog.cli.render.text_table import TextRow
from catalog.planning import summaries

# What could start emphasis, a link, HTML, a table's cell, a formula or a mention.
MARKUP = re.compile(r"[\\`*\[\]<>|&~#]|(?<![^\W_])_|_(?![^\W_])|\$")
LINKED = re.compile(r"(@|:(?=//)|(?<=\bwww)(?=\.))")
COMMAND = re.compile(r"`((?:kubectl|az|catalog) [^`]*)`")


def print_page(found: Plans) -> None:
    print(printable("\n\n".join(filter(None, _blocks(found)))))


def _blocks(found: Plans) -> Iterator[str]:
    yield "# Cluster plan"
    yield _text(" ".join(describe_workloads(found.pods.workloads)))
    yield _table(plan_text.bill_rows([row.cluster for row in found], found.today))
    today = (note.text for note in found.notes if note.code == "today")
    source = f"Planned on release {found.release}."
    yield _bullets([*plan_text.assumptions(found), source, plan_text.NEVER_PRICED, *today])
    for row in found:
        yield from _plan(row)
    if others := [note.text for note in found.notes if note.code not in ("today", "release")]:
        yield "## Notes"
        yield _bullets(others)


def _plan(row: PlanRow) -> Iterator[str]:
    plan = row.cluster
    yield f"## {_text(plan.cloud)} {_text(plan.region)}"
    yield _text(summaries.plan_heading(plan))
    yield _table(plan_text.pool_rows(plan))
    yield _bullets(plan_text.remarks(row))
    sections = {
        "Steps": "\n".join(f"{at}. {_step(step)}" for at, step in enumerate(row.steps, 1)),
        "Volumes": _table(plan_text.volume_rows(plan)),
        "Addresses, at the pools' largest": _table(plan_text.address_rows(plan)),
        "Quotas, at the pools' largest": _table(plan_text.quota_rows(plan)),
    }
    yield from (f"### {heading}\n\n{body}" for heading, body in sections.items() if body)


def _text(text: str) -> str:
    """Names from manifests stay text, and link to nothing."""
    escaped = MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return LINKED.sub(r"\1&#8203;", escaped)


def _step(step: str) -> str:
    parts = COMMAND.split(" ".join(with_flags(step).split()))
    marked = (f"`{part}`" if at % 2 else _text(part) for at, part in enumerate(parts))
    return " ".join(filter(None, marked))


def _bullets(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {_text(with_flags(sentence))}" for sentence in sentences)


def _table(rows: Sequence[TextRow]) -> str:
    """Leaves out the columns that are empty in every row."""
    if not rows:
        return ""
    headings = [name for name in rows[0] if any(cell(row[name]) for row in rows)]
    is_numeric = [any(type(row[name]) in (int, float, Figure) for row in rows) for name in headings]
    lines = [
        [_text(name) for name in headings],
        ["---:" if each else "---" for each in is_numeric],
        *([_text(cell(row[name])) for name in headings] for row in rows),
    ]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
