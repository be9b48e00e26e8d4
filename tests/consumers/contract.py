"""What a release promises its readers, one line for each promise.

After adding to the schema, append the new lines, with CATALOG_HOME naming a fresh build:
python -m tests.consumers.contract
"""

import json
from pathlib import Path

from catalog.releases.open import open_release

RECORDED = Path(__file__).with_name("schema_v1.txt")
MACROS = (
    "fit",
    "machine_node",
    "type_node",
    "node_terms",
    "prices_at",
    "rates_at",
    "rates_for",
    "boot_disk_usd_per_month",
    "alternatives",
    "fleet_alternatives",
)


def typed_paths(name, kind):
    """A struct's fields stand apart, so that one more is an addition too."""
    if kind.id == "struct":
        for field, inner in kind.children:
            yield from typed_paths(f"{name}.{field}", inner)
    elif kind.id == "list":
        yield from typed_paths(f"{name}[]", kind.children[0][1])
    else:
        yield f"{name} {str(kind).lower()}"


def columns(connection, name, source):
    relation = connection.sql(f"from {source}")
    for column, kind in zip(relation.columns, relation.types, strict=True):
        yield from typed_paths(f"{name}.{column}", kind)


def database_promises(connection):
    for (table,) in connection.execute("show tables").fetchall():
        yield from columns(connection, f"table {table}", table)


def macro_promises(connection):
    listing = "select function_name, parameters from duckdb_functions() where not internal"
    for name, parameters in connection.execute(listing).fetchall():
        if name in MACROS:
            yield from (f"argument {at} of {name} {each}" for at, each in enumerate(parameters, 1))
    yield from columns(connection, "result fit", "fit(250, 512)")
    yield from columns(connection, "result alternatives", "alternatives('m5.large', 'us-east-1')")


def json_promises(name, schema):
    if "properties" in schema:
        for field, inner in schema["properties"].items():
            yield from json_promises(f"{name}.{field}", inner)
    elif "items" in schema:
        yield from json_promises(f"{name}[]", schema["items"])
    else:
        kind = schema["type"]
        yield f"{name} {kind if isinstance(kind, str) else ' or '.join(kind)}"


def promises(release):
    connection = release.connect()
    found = [*database_promises(connection), *macro_promises(connection)]
    for each in release.manifest["resources"]:
        path = Path(each["path"])
        if path.parent == Path("json/schema"):
            schema = json.loads(release.file(each["path"]).read_bytes())
            found += json_promises(f"json {path.stem}", schema)
        elif len(path.parts) < 3 and not path.stem[0].isdigit():  # The months come and go.
            found.append(f"file {each['path']}")
    return found


def recorded():
    return RECORDED.read_text().splitlines()


if __name__ == "__main__":
    known = set(recorded())
    with RECORDED.open("a") as file:
        file.writelines(f"{line}\n" for line in promises(open_release()) if line not in known)
