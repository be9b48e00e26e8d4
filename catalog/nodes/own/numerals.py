"""Numbers as people and spreadsheets write them, with either decimal mark."""

import re
from collections.abc import Iterable

from catalog.common.errors import InputError

# A mark before exactly three digits can part thousands or start decimals.
EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"\d{1,3}(?:([.,\s'’])\d{3})(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")  # noqa: RUF001
_WITH_UNIT = re.compile(r"(?:US)?\$?\s*([\d.,\s'’]*\d)\s*([A-Za-z$%]{0,3})")  # noqa: RUF001


def split_unit(text: str) -> tuple[str, str] | None:
    """`1,5 TB` as ("1,5", "TB"). None for anything but a figure and at most a unit."""
    found = _WITH_UNIT.fullmatch(text) if len(text) <= 100 else None
    return (found[1], found[2]) if found else None


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that these cells use, beyond doubt, before decimals."""
    marks = set()
    for figure, _ in filter(None, map(split_unit, cells)):
        if not EITHER_WAY.fullmatch(figure) and "." in _with_point(figure):
            marks.add(re.findall("[.,]", figure)[-1])
    return marks


def plain(figure: str, where: str, *, is_point_decimal: bool) -> str:
    """With a decimal point and no thousands marks. Other text comes back as it is."""
    if not EITHER_WAY.fullmatch(figure):
        return _with_point(figure)
    if is_point_decimal and "." in figure:
        return figure
    decimal = figure.replace(",", ".")
    raise InputError(
        f"{where}: {figure} is ambiguous: it could be {decimal.replace('.', '')} or {decimal}. "
        "Write it without the thousands mark, or with another number of decimals."
    )


def _with_point(figure: str) -> str:
    if not re.fullmatch(r"\d+[.,]\d+", figure) and (grouped := _GROUPED.fullmatch(figure)):
        figure = figure.replace(grouped[1], "")
    return figure.replace(",", ".") if re.fullmatch(r"\d*,\d+", figure) else figure
