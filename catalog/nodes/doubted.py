"""Notes on the types in an answer whose shape is in doubt. Their rows hold the safer figure."""

from collections.abc import Iterable

from duckdb import DuckDBPyConnection

from catalog.common.database import records
from catalog.common.notes import add_note
from catalog.nodes.lookup import Row

DOUBTED = """
    select cloud, instance_type, shape_doubt from instance_types
    where shape_doubt is not null order by all"""


def note_shape_doubt(machine: Row) -> None:
    """`machine` is a row of instance_types."""
    if doubt := machine.get("shape_doubt"):
        add_note(f"{machine['instance_type']}: {doubt}", "shape_in_doubt")


def note_shape_doubts(connection: DuckDBPyConnection, instance_types: Iterable[str]) -> None:
    named = set(instance_types)
    for machine in records(connection.execute(DOUBTED)):
        if machine["instance_type"] in named:
            note_shape_doubt(machine)
