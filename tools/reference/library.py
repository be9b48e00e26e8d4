"""The library's calls and results, from their signatures and docstrings."""

import inspect
import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import get_args, get_type_hints

import catalog
from catalog.api.alternatives import Total
from catalog.api.answers import PodResults
from catalog.api.fit_rows import FitRow
from catalog.api.plan_rows import PlanRow
from catalog.api.pods import PlacementRow, WorkloadRow
from catalog.common.records import NOT_IN_RECORD, Record
from catalog.nodes.prices import RegionPrice
from tools.reference.markdown import attributes, table

ROWS = (
    catalog.Node,
    RegionPrice,
    FitRow,
    PlanRow,
    catalog.Alternative,
    Total,
    catalog.VerifiedNode,
    WorkloadRow,
    PlacementRow,
)
OTHERS = (
    catalog.Results,
    PodResults,
    catalog.Alternatives,
    catalog.Note,
    catalog.CatalogError,
    catalog.InputError,
)
KEYWORDS = """\
[Commands](commands.md) explains each keyword. `-f` is `files=`, and an option that may be repeated
takes one value or a list. `manifests=`, `fleet=` and `nodes=` take objects that are already parsed.
The [settings](settings.md) apply too."""


def page() -> Iterator[str]:
    yield "# Python library and JSON keys"
    yield inspect.getdoc(catalog)
    yield KEYWORDS
    yield "## Calls"
    for name in filter(str.islower, catalog.__all__):
        yield from _call(name)
    yield "## Rows"
    yield (
        "These attributes are the keys of `--format json`, and of a row's `to_record()`. One that "
        "is named like a column of [the schema](schema.md) has that column's meaning."
    )
    for kind in dict.fromkeys(nested for row in ROWS for nested in _with_nested(row)):
        yield from _class(kind)
    yield "## Results, notes and errors"
    for kind in OTHERS:
        yield from _class(kind)


def _call(name: str) -> Iterator[str]:
    call = getattr(catalog, name)
    signature = inspect.signature(call)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    yield f"### catalog.{name}"
    yield f"`{name}{inspect.Signature(bare)}`"
    for paragraph in inspect.getdoc(call).split("\n\n"):
        is_laid_out = paragraph.startswith((">>>", "Args:", "Raises:"))
        yield f"```text\n{paragraph}\n```" if is_laid_out else paragraph


def _with_nested(hint: object) -> Iterator[type]:
    if isinstance(hint, type) and issubclass(hint, Record):
        yield hint
        inner = [kind for name, kind in get_type_hints(hint).items() if name not in _internal(hint)]
    else:
        inner = get_args(hint)
    for each in inner:
        yield from _with_nested(each)


def _internal(kind: type) -> set[str]:
    """The fields that only the command line's renderers use."""
    declared = fields(kind) if is_dataclass(kind) else ()
    hidden = {each.name for each in declared if each.metadata == NOT_IN_RECORD or not each.repr}
    return hidden - {"notes", "release"}


def _class(kind: type) -> Iterator[str]:
    yield f"### {kind.__name__}"
    # A dataclass without a docstring is given its signature as one.
    if not re.match(rf"{kind.__name__}\(", kind.__doc__ or ""):
        yield inspect.cleandoc(kind.__doc__ or "")
    rows = [
        [f"`{name}`", written.replace(" | ", " or ").replace("[", r"\["), meaning]
        for name, (written, meaning) in attributes(kind).items()
        if name not in _internal(kind)
    ]
    for name, member in vars(kind).items():
        if isinstance(member, property):
            rows.append([f"`{name}`", "property", inspect.getdoc(member) or ""])
        elif name == "to_records":
            rows.append([f"`{name}()`", "method", inspect.getdoc(member)])
    if "code" in vars(kind) and not is_dataclass(kind):
        rows.append(
            ["`code`", "str", f"The kind of failure, for programs. By default `{kind.code}`."]
        )
    yield table(["Attribute", "Type", "Meaning"], rows)
