"""What was skipped, assumed or not honoured, gathered by cause."""

from collections.abc import Iterable
from enum import IntEnum

from catalog.common.notes import Note
from catalog.common.wording import first_few
from catalog.planning.model import Key, Workload, title


class Weight(IntEnum):
    """The order of the notes: those that change the answer come first."""

    NOT_HONOURED = 0
    WARNING = 1
    REMARK = 2
    HARMLESS = 3


class Notes:
    def __init__(self) -> None:
        self.subjects: dict[tuple[Weight, str], dict[str, None]] = {}
        self.left_out: list[tuple[str, Workload]] = []
        """The objects whose pods no answer has room for, each after its cause."""

    def add(self, cause: str, subject: str, weight: Weight = Weight.REMARK) -> None:
        self.subjects.setdefault((weight, cause), {})[subject] = None

    def warn(self, cause: str, subject: str) -> None:
        self.add(f"Warning: {cause}", subject, Weight.WARNING)

    def not_honoured(self, requirement: str, subject: str) -> None:
        self.add(f"Not honoured: {requirement}", subject, Weight.NOT_HONOURED)

    def leave_out(self, cause: str, key: Key) -> None:
        self.not_honoured(cause, title(key))
        self.left_out.append((cause, Workload(key, replicas=0, cpu=0, memory=0)))

    def listed(self, most: int | None = None) -> list[Note]:
        """One note a cause, naming up to `most` of its subjects."""
        notes = []
        for (weight, cause), subjects in sorted(self.subjects.items()):
            is_cut = most is not None and len(subjects) > most
            hint = " (`workloads=True` lists them all)" if is_cut else ""
            notes.append(Note(f"{cause}: {first_few(subjects, most)}{hint}", weight.name.lower()))
        return notes


def by_cause(pairs: Iterable[tuple[str, str]]) -> list[str]:
    """Turns pairs of a cause and a subject into one line for each cause."""
    notes = Notes()
    for cause, subject in pairs:
        notes.add(cause, subject)
    return [note.text for note in notes.listed()]
