"""What a caller should know beside an answer.

A note or an error names a parameter as Python does, in backticks: "`max_pods=`", or with a value
"`hpa=max`". The command line shows these as its flags.
"""

import re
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
