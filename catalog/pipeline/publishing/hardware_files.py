"""Two JSON files for each cloud: its rows of instance_types and of regions, and a part of those."""

import json
from collections.abc import Iterator

from duckdb import DuckDBPyConnection

from catalog.common.database import literal, records
from catalog.common.marts import Column, marts
from catalog.pipeline.publishing import type_files

PATH = "cloud || '/hardware.json'"
SUMMARY_PATH = "cloud || '/summary.json'"
"""Both in SQL, relative to the index."""

# What the calculator needs to rank, mark and find a type. Its first answer waits for these files.
SUMMARY_COLUMNS = (
    *("instance_type", "vcpus", "memory_mib", "architecture", "category", "retires_on"),
    *("cpu_manufacturer", "cpu_model", "local_disk_kind", "is_bare_metal", "unknown_reason"),
    *("accelerators", "accelerator_kind", "accelerator_manufacturer", "accelerator_model"),
    *("accelerator_memory_gib", "shape_doubt"),
)
SUMMARY_REGION_COLUMNS = ("region", "credit")


def type_columns() -> dict[str, Column]:
    columns = marts()["instance_types"].columns.items()
    return {name: each for name, each in columns if name != "cloud"}


def region_columns() -> dict[str, Column]:
    return {name: each for name, each in marts()["regions"].columns.items() if name != "cloud"}


def files(connection: DuckDBPyConnection, version: int) -> Iterator[tuple[str, str]]:
    """Each file's path and text."""
    arrays = ", ".join(f"list({name} order by instance_type) as {name}" for name in type_columns())
    clouds = f"select distinct cloud, {PATH}, {SUMMARY_PATH} from instance_types"
    for cloud, path, summary_path in connection.execute(clouds).fetchall():
        mine = f"where cloud = {literal(cloud)}"
        (columns,) = records(connection.execute(f"select {arrays} from instance_types {mine}"))
        regions = f"select {', '.join(region_columns())} from regions {mine} order by region"
        paths = f"select {type_files.PATH} from instance_types {mine} order by instance_type"
        places = records(connection.execute(regions))
        whole = {
            "columns": columns,
            "regions": places,
            "type_paths": [each for (each,) in connection.execute(paths).fetchall()],
        }
        summary = {
            "columns": {name: columns[name] for name in SUMMARY_COLUMNS},
            "regions": [{name: row[name] for name in SUMMARY_REGION_COLUMNS} for row in places],
        }
        for name, fields in ((path, whole), (summary_path, summary)):
            document = {"format": version, "cloud": cloud} | fields
            yield name, json.dumps(document, separators=(",", ":"), default=str)
