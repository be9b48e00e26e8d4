"""What changed between two releases."""

from dataclasses import dataclass
from typing import NamedTuple

from catalog.api.reading import noting
from catalog.common.notes import Note
from catalog.releases.diff import between, switched_clouds
from catalog.releases.open import open_release


class Change(NamedTuple):
    kind: str
    key: str
    old: str | None
    new: str | None
    cause: str


@dataclass(frozen=True)
class Changes:
    since: str | None
    """The earlier release. None for a first one."""
    counts: list[tuple[str, str, int]]
    """Of all changes, by kind and cause."""
    rows: list[Change]
    notes: tuple[Note, ...]


def diff(old: str | None = None, new: str | None = None, *, limit: int | None = None) -> Changes:
    """By default, from the release before the current one. The kinds share `limit` rows equally."""
    with noting() as notes:
        after = open_release(new)
        notes.append(after.note)
        with between(open_release(old) if old else None, after) as connection:
            counts = connection.execute(
                "select kind, cause, count(*) from changes group by all order by all"
            ).fetchall()
            first_few = ""
            if limit and counts:
                each = max(1, limit // len({kind for kind, *_ in counts}))
                first_few = f"qualify row_number() over (partition by kind order by key) <= {each}"
            rows = connection.execute(
                f"select {', '.join(Change._fields)} from changes {first_few} order by kind, key"
            ).fetchall()
            switched = switched_clouds(connection) if old else after.facts.get("switched", [])
        notes += [
            Note(
                f"{cloud} moved between an account and public sources, so only its prices that "
                "changed are listed. Types, offerings and prices that came or went are not."
            )
            for cloud in switched
        ]
    since = old or after.facts.get("previous")
    return Changes(since, counts, list(map(Change._make, rows)), tuple(notes))
