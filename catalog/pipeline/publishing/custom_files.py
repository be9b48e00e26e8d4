"""A JSON file for each cloud with custom types: all that pricing one and sizing its node takes."""

import json
from collections.abc import Iterator

from duckdb import DuckDBPyConnection

from catalog.common.database import literal, records

PATH = "if(cloud in (select cloud from custom_shapes), cloud || '/custom.json', null)"
"""In SQL, relative to the index."""

_LISTS = {
    "shapes": "select * exclude (cloud, source) from custom_shapes where cloud = {cloud}",
    "offered": """
        select family, region, max(vcpus) as vcpus
        from instance_types inner join offerings using (cloud, instance_type)
        where cloud = {cloud} and family in (select family from custom_shapes)
        group by all""",
    "memory_groups": """
        select distinct profile, architecture, capacity_source
        from nodes inner join instance_types using (cloud, instance_type)
        where cloud = {cloud} and family in (select family from custom_shapes)
            and capacity_source in (select capacity_source from memory_models)""",
    "parts": """
        select
            region, split_part(fee, '/', 2) as part, split_part(fee, '/', 3) as plan,
            try_cast(split_part(fee, '/', 4) as integer) as term_years, effective_usd_per_hour
        from fees where cloud = {cloud} and fee like 'part/%-custom-%'""",
}


def files(connection: DuckDBPyConnection, version: int) -> Iterator[tuple[str, str]]:
    """Each file's path and text."""
    clouds = f"select distinct cloud, {PATH} as path from instance_types where path is not null"
    for cloud, path in connection.execute(clouds).fetchall():
        lists = {
            name: records(connection.execute(f"{query.format(cloud=literal(cloud))} order by all"))
            for name, query in _LISTS.items()
        }
        yield path, json.dumps({"format": version, "cloud": cloud} | lists, separators=(",", ":"))
