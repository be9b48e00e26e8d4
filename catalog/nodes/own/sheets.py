"""A user's CSV file: its header, and the rows that are entries."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from catalog.common.errors import InputError
from catalog.common.notes import add_note
from catalog.nodes.own import numerals

HEADER_WITHIN_LINES = 20
FREE_TEXT = ("notes", "description")
_SUMMARY = re.compile(
    r"(.* )?(sub-?)?totals?( .*)?:?|(sum|average|avg|mean|summe|gesamt(summe)?|tota(al|le|lt)|suma"
    r"|somme|итого|合计|合計):?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    rows: list[tuple[str, list[str]]]
    """Each row's place in the file, and its cells."""
    is_point_decimal: bool
    """False where the sheet may come from a place that writes a thousand as 1.000."""


def read(
    text: str, source: str, field_of: Callable[[str], str | None], key: str = "name"
) -> Sheet | None:
    """None if no row names the column `key`, which every entry fills, and one more field."""
    lines = list(io.StringIO(text + "\n", newline=None))
    try:
        if not (found := _find_header(lines, field_of, key)):
            return None
        start, separator = found
        (_, header), *records = _records(lines, start, separator, source)
    except csv.Error as error:
        raise InputError(f"{source}: not CSV: {error}.") from None
    fields = [field_of(title) for title in header]
    rows = []
    for where, cells in records:
        if cells == header or not _is_entry(where, cells, fields, key):
            continue
        if any(cells[len(header) :]):
            raise InputError(
                f"{where}: more cells than the header has. "
                f"Put quotes around a value that holds {separator!r}."
            )
        rows.append((where, cells))
    marks = numerals.decimal_marks(
        cell
        for _, cells in rows
        for field, cell in zip(fields, cells, strict=False)
        if field not in (None, "name", "reservedSystemCPUs", *FREE_TEXT)
    )
    return Sheet(header, rows, marks == {"."} or (not marks and separator != ";"))


def _find_header(
    lines: list[str], field_of: Callable[[str], str | None], key: str
) -> tuple[int, str] | None:
    """The header's line, below any titles, and the separator that gives it the column `key`."""
    for at, line in enumerate(lines[:HEADER_WITHIN_LINES]):
        for separator in ",;\t|":
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            known = {field_of(cell) for cell in cells[:200]} - {None}
            if key in known and len(known) > 1:
                return at, separator
    return None


def _records(
    lines: list[str], start: int, separator: str, source: str
) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    first = start
    for cells in reader:
        where, end = f"{source}, line {first + 1}", start + reader.line_num
        if "\n" in "".join(cells) and _has_stray_quote(lines[first:end], separator):
            raise InputError(
                f"{where}: a quote opens here and runs on into the rows below. "
                'Close it, and write a quote inside a value as "".'
            )
        first = end
        yield where, [cell.strip() for cell in cells]


def _has_stray_quote(lines: list[str], separator: str) -> bool:
    """A cell may span lines. But its quote must close, and not by luck in a later row."""
    try:
        next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    inside = "".join(lines).split('"')[1::2]
    swallowed = (line.split(separator) for text in inside for line in text.split("\n")[1:])
    return any(len(cells) > 2 and any(map(str.isdigit, cells)) for cells in swallowed)


def _is_entry(where: str, cells: list[str], fields: list[str | None], key: str) -> bool:
    """False for an empty row, a Markdown fence, a comment or a total. The last two get a note."""
    filled = [(field, cell) for field, cell in zip(fields, cells, strict=False) if cell]
    if not filled:
        return any(cells)
    if len(filled) == 1 and cells[0].startswith("```"):
        return False
    if cells[0].startswith("#"):
        if len(filled) == 1:
            return False
        # `#1041` is a number, and so is a tag such as `#A7` in a column that is not ours.
        if not re.match(r"#\S|# ?\d" if fields[0] is None else r"#\d", cells[0]):
            return _leave_out(where, "it starts with #, as a comment does")
    for at, (field, cell) in enumerate(filled):
        is_name_of_an_entry = field == "name" and key in dict(filled)
        is_label = field == key or (at == 0 and field not in FREE_TEXT and not is_name_of_an_entry)
        if is_label and _SUMMARY.fullmatch(cell[:100]):
            return _leave_out(where, f"{cell[:60]!r} looks like a total of other rows")
    return True


def _leave_out(where: str, why: str) -> bool:
    add_note(f"Note: {where} is left out: {why}.", "file")
    return False
