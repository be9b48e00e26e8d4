"""The entries of a user's CSV or YAML file, under the field names that we use."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from catalog.common import documents
from catalog.common.errors import InputError
from catalog.common.notes import add_note
from catalog.nodes.lookup import suggestions
from catalog.nodes.own import numerals, sheets

MAX_ENTRIES = 10_000
MAX_CHARACTERS = 4 * 2**20
NO_VALUE = re.compile(r"#?n/a|n\.a\.?|na|null|unknown|tb[acd]|[-\u2013\u2014?]+", re.IGNORECASE)
NAME = re.compile(r"[^\x00-\x1f\x7f-\x9f\ud800-\udfff]{1,100}")


def fold(key: object) -> str:
    """One spelling for kubeReserved, kube_reserved and `Kube Reserved`."""
    return re.sub(r"[^a-z0-9]", "", str(key).lower())


@dataclass(frozen=True)
class Entry:
    where: str
    fields: dict[str, Any]
    is_point_decimal: bool = True

    def refuse(self, field: str, problem: str) -> InputError:
        return InputError(f"{self.where}, {field}: {problem}")

    def text(self, field: str) -> str | None:
        if (value := self.fields.get(field)) is None:
            return None
        if not isinstance(value, str | int) or not NAME.fullmatch(str(value)):
            raise self.refuse(field, "expected one line of text, of at most 100 characters.")
        return str(value)

    def quantity(self, field: str) -> Any:
        """The value, with a figure before its unit written plainly: `1,5 TB` gives `1.5TB`."""
        value = self.fields.get(field)
        if not isinstance(value, str) or not (parts := numerals.split_unit(value)):
            return value
        where = f"{self.where}, {field}"
        return numerals.plain(parts[0], where, is_point_decimal=self.is_point_decimal) + parts[1]

    def number(self, field: str, least: float, most: float) -> Decimal | None:
        if (value := self.fields.get(field)) is None:
            return None
        text = re.sub(r"(\$|USD)$", "", str(self.quantity(field)))
        if not re.fullmatch(r"[+-]?(\d{1,30}\.?\d{0,30}|\.\d{1,30})([eE][+-]?\d{1,2})?", text):
            raise self.refuse(field, f"{str(value)[:60]!r} is not a number.")
        if not Decimal(str(least)) <= Decimal(text) <= most:
            raise self.refuse(field, f"{value} is not between {least} and {most}.")
        return Decimal(text)

    def whole(self, field: str, least: int, most: int) -> int | None:
        amount = self.number(field, least, most)
        if amount is not None and amount % 1:
            raise self.refuse(field, f"{self.fields[field]} is not a whole number.")
        return None if amount is None else int(amount)


@dataclass(frozen=True)
class Form:
    """A kind of file: what it lists, and the other spellings of each of its fields."""

    plural: str
    fields: Mapping[str, str]

    def field(self, key: object) -> str | None:
        for field, others in self.fields.items():
            if fold(key) in map(fold, (field, *others.split())):
                return field
        return None

    def read(self, path: Path) -> list[Entry]:
        """Every entry has a name. Empty values are left out."""
        text, source = documents.read_text(path), documents.source_name(path)
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"{source} is over {MAX_CHARACTERS >> 20} MiB, which is the limit.")
        suffix = path.suffix.lower()
        is_yaml = suffix in (".yaml", ".yml", ".json") or (
            suffix not in (".csv", ".tsv") and re.search(r"(?m)^\s*(- |[\[{]|\w+:\s*$|name:)", text)
        )
        is_point_decimal = True
        if is_yaml:
            found = list(self._from_yaml(text, source))
        elif sheet := sheets.read(text, source, self.field):
            found = [(at, list(zip(sheet.header, row, strict=False))) for at, row in sheet.rows]
            is_point_decimal = sheet.is_point_decimal
        else:
            raise InputError(
                f"{source}: found no header row. "
                f"It needs `name` and more of: {', '.join(self.fields)}."
            )
        if not found:
            raise InputError(f"{source} lists no {self.plural}.")
        if len(found) > MAX_ENTRIES:
            raise InputError(f"{source} has over {MAX_ENTRIES} {self.plural}, which is the limit.")
        names: dict[object, str] = {}
        return [Entry(at, self._named(at, pairs, names), is_point_decimal) for at, pairs in found]

    def _named(
        self, where: str, pairs: list[tuple[Any, Any]], names: dict[object, str]
    ) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for key, given in pairs:
            value = given.strip() if isinstance(given, str) else given
            if value is None or value == "":
                continue
            if key not in names:
                names[key] = self.field(key) or self._ignore_column(str(key)[:60], where)
            if not (field := names[key]) or _means_nothing(field, value):
                continue
            if field in fields:
                raise InputError(f"{where}: {field} is given twice.")
            fields[field] = value
        if "name" not in fields:
            raise InputError(f"{where}: the name is missing.")
        return fields

    def _ignore_column(self, key: str, where: str) -> str:
        """An inventory has other columns too. One that looks like ours is probably a typo."""
        if hint := suggestions(key, self.fields):
            raise InputError(f"{where}: {key!r} is not a field.{hint}")
        known = ", ".join(self.fields)
        add_note(f"Warning: {where}: {key!r} is ignored. The fields are {known}.", "file")
        return ""

    def _from_yaml(self, text: str, source: str) -> Iterator[tuple[str, list[tuple[Any, Any]]]]:
        """A list, a mapping by name or one entry; alone, or under `machines:` or `profiles:`."""
        for document in documents.parse_documents(text, source, as_typed=True):
            listed = document.value
            if isinstance(listed, dict) and listed.keys() & {"machines", "profiles"}:
                for key in sorted(map(str, listed.keys() - {"machines", "profiles"})):
                    add_note(
                        f"Warning: {document.where}: {key[:60]!r} is ignored, since it is under "
                        "neither `machines:` nor `profiles:`.",
                        "file",
                    )
                listed = listed.get(self.plural) or []
            if isinstance(listed, dict):
                by_name = all(isinstance(value, dict) for value in listed.values())
                listed = [{"name": k} | v for k, v in listed.items()] if by_name else [listed]
            if not isinstance(listed, list) or not all(isinstance(e, dict) for e in listed):
                raise InputError(f"{document.where}: expected a list of {self.plural}.")
            for position, entry in enumerate(listed, 1):
                yield f"{document.where}, entry {position}", list(entry.items())


def _means_nothing(field: str, value: object) -> bool:
    """True for `n/a` and the like, except as a name, or as the region NA (North America)."""
    if field == "name" or not isinstance(value, str):
        return False
    if value.lower() == "none":  # As a kubelet's setting it could mean 0, so there it is refused.
        return field.startswith(("gpu", "usd_"))
    return bool(NO_VALUE.fullmatch(value)) and (field, value.lower()) != ("region", "na")
