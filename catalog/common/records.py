"""Results as JSON's types: what `--format json` prints and `to_records()` returns."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date, datetime
from decimal import Decimal
from typing import Any

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
"""A spreadsheet would run a cell of CSV that starts with one of these."""
NOT_IN_RECORD = {"in_record": False}
"""The metadata of a field that a result has for its callers, and its JSON lacks."""


@dataclass(frozen=True)
class Record:
    """A result whose attributes are the keys of its JSON, in order."""

    def to_record(self) -> dict[str, Any]:
        """The object that the command prints with `--format json`."""
        return {
            field.name: plain(getattr(self, field.name))
            for field in fields(self)
            if field.metadata != NOT_IN_RECORD
        }


def plain(value: Any) -> Any:
    """Converts a record or a database value to a JSON type. Times are UTC."""
    match value:
        case float() if not math.isfinite(value):
            return None
        case None | bool() | int() | float() | str():
            return value
        case Decimal():
            return float(value)
        case datetime():
            return value.isoformat() + ("" if value.tzinfo else "Z")
        case date():
            return value.isoformat()
        case Record():
            return value.to_record()
        case Mapping():
            return {str(key): plain(item) for key, item in value.items()}
        case list() | tuple():
            return [plain(item) for item in value]
    return str(value)
