"""What a caller should know beside an answer.

A note or an error names a parameter as Python does, in backticks: "`max_pods=`", or with a value
"`hpa=max`". The command line shows these as its flags.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

PARAMETER = re.compile(r"`([a-z][a-z_]*)=([^`]*)`")


def first_parameter(text: str) -> str | None:
    found = PARAMETER.search(text)
    return found[1] if found else None


@dataclass(frozen=True)
class Note:
    """Something that was assumed, skipped or not honoured, or that may be out of date."""

    text: str
    code: str = "remark"
    """Its kind, for programs: `release`, `warning`, `not_honoured`, `remark` and others."""

    @property
    def parameter(self) -> str | None:
        """The keyword argument that the note is about, if any."""
        return first_parameter(self.text)

    def __str__(self) -> str:
        return self.text


_collecting: ContextVar[list[Note]] = ContextVar("notes")


@contextmanager
def collected() -> Iterator[list[Note]]:
    """The list that `add_note` adds to, until the block ends."""
    token = _collecting.set([])
    try:
        yield _collecting.get()
    finally:
        _collecting.reset(token)


def add_note(text: str, code: str = "remark") -> None:
    """Adds to the notes of the library's call that is running, as a reader of files needs to."""
    _collecting.get([]).append(Note(text, code))
