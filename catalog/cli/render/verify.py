"""What `catalog verify` prints."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from catalog.api.results import Results
from catalog.api.verify import VerifiedNode
from catalog.cli.render.messages import say_notes
from catalog.cli.render.output import Figure, Format, print_records, printable
from catalog.cli.render.text_table import TextRow, money, text_table
from catalog.common.wording import first_few
from catalog.nodes.verify.differences import Difference

NAMES_SHOWN = 3


def render(nodes: Results[VerifiedNode], form: Format) -> None:
    say_notes(nodes.notes)
    if form is Format.table:
        print(printable("\n".join(_report(nodes))))
    else:
        print_records(nodes.to_records() if form is Format.json else [*map(_flat, nodes)], form)


def _flat(node: VerifiedNode) -> dict[str, Any]:
    return node.to_record() | {
        "differences": "; ".join(map(_sentence, node.differences)),
        "off_defaults": "; ".join(map(_sentence, node.off_defaults)),
    }


def _sentence(difference: Difference) -> str:
    return f"{difference.term} is {difference.real}, not {difference.predicted}: {difference.cause}"


def _table_row(node: VerifiedNode) -> TextRow:
    error = node.memory_error_percent
    return {
        "node": node.node,
        "type": node.instance_type,
        "profile": node.profile,
        "real\nCPU,\nmillicores": node.real_allocatable_cpu_millicores,
        "predicted\nCPU,\nmillicores": node.predicted_allocatable_cpu_millicores,
        "real\nmemory,\nKiB": node.real_allocatable_memory_kib,
        "predicted\nmemory,\nKiB": node.predicted_allocatable_memory_kib,
        "memory\nprediction\nis off by": None if error is None else Figure(f"{error:+.2f}%"),
        "$ a\nmonth": money(node.usd_per_month),
        "result": node.status,
    }


def _report(nodes: Sequence[VerifiedNode]) -> Iterator[str]:
    yield "What each node can allocate to pods, beside what the catalogue predicts:\n"
    yield text_table(list(map(_table_row, nodes)))
    alike = defaultdict(list)
    for node in nodes:
        remarks = [f"skipped: {node.skipped_reason}"] if node.skipped_reason else []
        remarks += map(_sentence, node.differences + node.off_defaults)
        if remarks:
            alike[tuple(remarks)].append(node.node)
    for said, names in alike.items():
        yield f"\n{first_few(names, NAMES_SHOWN)}"
        yield from (f"  {remark}" for remark in said)
    counts = Counter(node.status for node in nodes)
    yield (
        f"\nMatching: {counts['matches']}. Differing: {counts['differs']}. "
        f"Skipped: {counts['skipped']}."
    )
