"""Each type's processor and GPUs, from one region's bulk price file.

That file is hundreds of megabytes, and describes each type again for every one of its prices. So
it is read as a stream, and the archive gets only each type's first row, as JSON.
"""

import csv
from collections.abc import Iterable, Iterator
from itertools import dropwhile

import msgspec

from catalog.common import anonymous
from catalog.pipeline.sources.aws import feeds, files
from catalog.pipeline.sources.errors import TransientError
from catalog.pipeline.sources.session import Caller, Quota, Reply

PATH = f"/offers/v1.0/aws/AmazonEC2/current/{feeds.FULLEST_REGION}/index.csv"
CHUNK_BYTES = 1 << 20
NEEDED = {"Product Family", "Instance Type", "Physical Processor", "GPU"}


def fetch(caller: Caller) -> Iterator[Reply]:
    endpoint = caller.settings.aws_price_list_endpoint

    def page(_: str) -> Reply:
        with anonymous.get(endpoint + PATH, caller.timeout, stream=True) as reply:
            files.check(reply)
            types = _first_rows(line.decode() for line in reply.iter_lines(CHUNK_BYTES))
        return Reply(msgspec.json.encode({"types": types}), len(types))

    return caller.pages(Quota("aws_files_rate", endpoint), page)


def _first_rows(lines: Iterable[str]) -> list[dict[str, str]]:
    """A few lines about the file itself come before its header."""
    rows = dropwhile(lambda row: not NEEDED.issubset(row), csv.reader(lines))
    if not (header := next(rows, None)):
        raise TransientError("a price file without the columns that describe hardware")
    family, name = header.index("Product Family"), header.index("Instance Type")
    first: dict[str, list[str]] = {}
    for row in rows:
        if row and row[family].startswith("Compute Instance"):
            first.setdefault(row[name], row)
    return [dict(zip(header, row, strict=True)) for row in first.values()]
