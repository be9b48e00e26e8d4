"""A JSON file for each cloud, with each type's alternatives in one region."""

import json
from collections.abc import Iterator

from duckdb import DuckDBPyConnection

from catalog.common.database import records

PATH = "cloud || '/alternatives.json'"
"""In SQL, relative to the index."""
COLUMNS = {
    **dict.fromkeys(("instance_type", "region", "change"), "string"),
    "usd_per_month": "number",
    **dict.fromkeys(("to_cloud", "to_instance_type", "to_region", "to_pricing_plan"), "string"),
    **dict.fromkeys(("to_usd_per_month", "saving_usd_per_month"), "number"),
    "lost_discount_usd_per_month": "number",
    "is_score_inferred": "boolean",
}
"""With their types in JSON."""


def files(connection: DuckDBPyConnection, version: int) -> Iterator[tuple[str, str]]:
    """Each file's path and text. Every region would take 25 times the bytes and the time."""
    connection.execute("""
        create or replace temporary table usual_machines as
        select
            cloud, instance_type, usual_region(instance_type) as region, 'linux' as os, 1 as count
        from instance_types""")
    rows = records(
        connection.execute("""
            from fleet_alternatives('usual_machines') where to_cloud is not null
            order by instance_type, list_position(kinds_of_change(), change)""")
    )
    clouds = connection.execute(f"select distinct cloud, {PATH} from instance_types").fetchall()
    for cloud, path in clouds:
        columns = {name: [row[name] for row in rows if row["cloud"] == cloud] for name in COLUMNS}
        document = {"format": version, "cloud": cloud, "columns": columns}
        yield path, json.dumps(document, separators=(",", ":"))
