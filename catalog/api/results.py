"""An answer of several rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, overload

from catalog.common.notes import Note
from catalog.common.records import Record

Row = TypeVar("Row", bound=Record, covariant=True)


@dataclass(frozen=True)
class Results(Sequence[Row], Generic[Row]):
    """A sequence of rows that also knows its notes and its release."""

    rows: tuple[Row, ...]
    notes: tuple[Note, ...]
    """What the command would print on standard error."""
    release: str
    """The version of the release that answered."""

    def to_records(self) -> list[dict[str, Any]]:
        """The rows as the command's JSON gives them, which `pandas.DataFrame` takes."""
        return [row.to_record() for row in self.rows]

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Row, ...]: ...
    def __getitem__(self, index: int | slice) -> Row | tuple[Row, ...]:
        return self.rows[index]

    def __len__(self) -> int:
        return len(self.rows)
