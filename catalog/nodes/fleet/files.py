"""Reads a fleet's file, whichever kind it is."""

from itertools import islice

from catalog.common import documents
from catalog.common.errors import InputError
from catalog.nodes.fleet import listings, sheet
from catalog.nodes.fleet.machine import Machine

MAX_ROWS = 100_000


def read(path: str, *, needs_region: bool) -> list[Machine]:
    text, source = documents.read_text(path), documents.source_name(path)
    too_long = InputError(f"{source} has over {MAX_ROWS:,} rows, which is the limit.")
    if text.lstrip().startswith(("[", "{")):
        parsed = documents.parse_documents(text, source)
        found = (each for one in parsed for each in listings.machines(one.value, one.where))
        machines = list(islice(found, MAX_ROWS + 1))
    elif text.count("\n") > 2 * MAX_ROWS:
        raise too_long
    else:
        machines = list(sheet.machines(text, source, needs_region=needs_region))
    if len(machines) > MAX_ROWS:
        raise too_long
    return machines
