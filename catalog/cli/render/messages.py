"""The library's notes and errors on standard error, with its parameters shown as flags."""

import re
from collections.abc import Iterable

from catalog.cli.render.output import note, say
from catalog.common.errors import CatalogError
from catalog.common.notes import PARAMETER, Note

# Any other parameter's flag is its name, with dashes.
FLAGS = {"files": "-f", "manifests": "-f", "target": "--for", "assignments": "--set"}
# These name a release or a file, which scripts look for.
ON_ONE_LINE = ("release", "file")


def with_flags(text: str) -> str:
    """Turns "`max_pods=`" into "--max-pods", "`hpa=max`" into "--hpa max", and so on."""
    return PARAMETER.sub(_flag, text)


def _flag(found: re.Match[str]) -> str:
    name, value = found.groups()
    dashed = name.replace("_", "-")
    if value == "False":
        return f"--no-{dashed}"
    flag = FLAGS.get(name, f"--{dashed}")
    return flag if value in ("", "True") else f"{flag} {value}"


def say_note(remark: Note) -> None:
    (note if remark.code in ON_ONE_LINE else say)(with_flags(remark.text))


def say_notes(notes: Iterable[Note]) -> None:
    for remark in notes:
        say_note(remark)


def say_error(error: CatalogError) -> None:
    say_notes(error.notes)
    note(f"Error: {with_flags(str(error))}")
