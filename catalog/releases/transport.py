"""The format of `transport/`, which `pull` fetches in place of a large release's other files.

A bundle is some files, concatenated in the order of their paths and compressed. The database comes
without its rows, and is filled from the Parquet files. The history's files travel as they are.
"""

from collections import defaultdict
from collections.abc import Iterable

from catalog.releases.history import layout
from catalog.releases.store import DATABASE, Manifest

FORMAT = 2
# Format 1 differs only by a packed copy of the history, which is not used.
READABLE_FORMATS = (1, FORMAT)
FOLDER = "transport"
EMPTY_DATABASE = f"{FOLDER}/empty.duckdb.zst"
BUNDLE = f"{FOLDER}/files.zst"


def chart_bundle(year: str) -> str:
    """A year's charts change once a month at most, so they travel apart from the nightly files."""
    return f"{FOLDER}/charts-{year}.zst"


def bundles(paths: Iterable[str]) -> dict[str, list[str]]:
    """Each bundle of a release that has these files, with those that it holds."""
    found = defaultdict(list)
    for path in sorted(paths):
        if not (path == DATABASE or path.startswith(f"{FOLDER}/") or layout.is_history(path)):
            year = layout.chart_year(path)
            found[chart_bundle(year) if year else BUNDLE].append(path)
    return dict(found)


def is_offered(manifest: Manifest) -> bool:
    """False if the release has no such folder, or one in a later format or incomplete."""
    about = manifest.get("catalog", {}).get("transport")
    paths = {each["path"] for each in manifest["resources"]}
    is_readable = isinstance(about, dict) and about.get("format") in READABLE_FORMATS
    return is_readable and {EMPTY_DATABASE, *bundles(paths)} <= paths
