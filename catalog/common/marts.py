"""The published tables as their YAML files declare them: the one source of types and meanings."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import msgspec
import yaml

from catalog.common.locations import SQL


class Column(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    type: str
    description: str
    required: bool = False
    min: float | None = None
    max: float | None = None
    values: tuple[str, ...] = ()
    json: bool = True
    """Whether a column of instance_types, nodes or prices is also in the files for browsers."""
    if_absent: str | None = None
    """SQL for its value in an older release that lacks it, from the row's other columns."""


class Mart(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    description: str
    grain: tuple[str, ...]
    columns: dict[str, Column]
    tests: tuple[str, ...] = ()
    """SQL conditions that no row may make false."""
    view: bool = False
    """A view ships in the database alone, and has no Parquet file."""
    by_month: bool = False
    """Its rows are in a folder of Parquet files, which a view in the database reads."""

    @property
    def summary(self) -> str:
        return f"{self.description} One row per {', '.join(self.grain)}."

    @property
    def key(self) -> str:
        return ", ".join(f'"{name}"' for name in self.grain)

    def select(self, other_types: Mapping[str, str] | None = None) -> str:
        """The declared columns with their declared types, in the order of the grain."""
        types = {name: column.type for name, column in self.columns.items()} | {
            **(other_types or {})
        }
        casts = ", ".join(f'"{name}"::{kind} as "{name}"' for name, kind in types.items())
        return f"select {casts} from {self.name} order by {self.key}"


@cache
def marts() -> dict[str, Mart]:
    """By name. A column given as the name of another mart takes that mart's entry."""
    declared: dict[str, Any] = {
        path.stem: yaml.load(path.read_bytes(), yaml.CSafeLoader)
        for path in sorted(SQL.glob("marts/*.yml"))
    }

    def resolve(name: str, entry: Any) -> Any:
        return resolve(name, declared[entry]["columns"][name]) if isinstance(entry, str) else entry

    return {
        name: msgspec.convert(
            mart
            | {"name": name, "columns": {n: resolve(n, e) for n, e in mart["columns"].items()}},
            Mart,
        )
        for name, mart in declared.items()
    }


def tables() -> list[Mart]:
    """The marts that hold rows, and so have checks."""
    return [mart for mart in marts().values() if not mart.view]


def single_file_tables() -> list[Mart]:
    """Those that are published as TABLE.parquet, and as a table in the database."""
    return [mart for mart in tables() if not mart.by_month]
