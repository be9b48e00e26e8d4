"""A release's files. Those for browsers come from their JSON Schemas."""

from collections.abc import Iterator

from catalog.pipeline.publishing.json_schemas import FORMAT, schemas
from tools.reference.markdown import formats, names, table


def page() -> Iterator[str]:
    yield "# A release's files"
    yield from formats("releases")
    yield "## JSON for browsers"
    yield (
        f"Each field has one type, and is null if unknown. `format` is {FORMAT}. `columns` has an "
        "array for each column. Each file's JSON Schema, `json/schema/NAME.json`, explains every "
        "field."
    )
    yield table(
        ["File under `json/`", "Schema", "Holds", "Fields"],
        (
            [f"`{each['title']}`", f"`{name}`", each["description"], names(each["properties"])]
            for name, each in schemas().items()
        ),
    )
