"""How old and how complete a release is."""

import re
from dataclasses import asdict, dataclass
from datetime import timedelta
from typing import Any

from catalog.api.reading import noting
from catalog.common.errors import CatalogError, InputError
from catalog.common.notes import Note
from catalog.releases.open import describe_age, open_release
from catalog.releases.summary import Summary, summarise

UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "": "hours"}
MAX_AGE = "36h"


@dataclass(frozen=True)
class Status:
    summary: Summary
    age: timedelta
    too_old: CatalogError | None
    """For the caller to raise, once it has shown the summary."""
    notes: tuple[Note, ...]

    def to_record(self) -> dict[str, Any]:
        facts = asdict(self.summary) | {"age_seconds": int(self.age.total_seconds())}
        return {name: value for name, value in facts.items() if name != "is_new"}


def status(max_age: str | None = None, release: str | None = None) -> Status:
    """Also checks the release's files. The sample has no age limit unless one is given."""
    limit = _duration(max_age or MAX_AGE)
    with noting() as notes:
        opened = open_release(release)
        notes.append(opened.note)
        opened.check()
        summary = summarise(opened)
    too_old = None
    if opened.age > limit and (max_age or not opened.is_sample):
        too_old = CatalogError(
            f"Release {opened.version} is {describe_age(opened.age)} old, "
            f"past the limit of {max_age or MAX_AGE}.",
            code="too_old",
        )
    return Status(summary, opened.age, too_old, tuple(notes))


def _duration(text: str) -> timedelta:
    if not (found := re.fullmatch(r"(\d{1,6}(?:\.\d+)?) ?([smhd]?)", text.strip().lower())):
        raise InputError(f"`max_age=` {text!r} is not a duration. Write 90m, 36h or 2d.")
    return timedelta(**{UNITS[found[2]]: float(found[1])})
