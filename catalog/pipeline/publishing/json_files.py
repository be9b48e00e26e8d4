"""A release's small JSON files, for browsers. docs/reference/releases.md lists them."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from duckdb import DuckDBPyConnection

from catalog.common.database import records
from catalog.common.marts import Column, single_file_tables
from catalog.pipeline.publishing import (
    age_files,
    alternative_files,
    custom_files,
    hardware_files,
    json_schemas,
    learnk8s,
    rate_files,
    vectors,
)
from catalog.pipeline.publishing.json_schemas import FORMAT

UNUSED_TABLES = ("changes",)
_PRICES_PATH = f"cloud || '/prices/' || {rate_files.REGION_FILE} || '.json'"
_NODES_PATH = "cloud || '/nodes/' || profile || '.json'"


def write_files(connection: DuckDBPyConnection, folder: Path, about: Mapping[str, Any]) -> None:
    """Only the index names the release, so a file whose figures hold keeps its bytes."""
    documents = {
        "index.json": _index(connection, about),
        "profiles.json": _profiles(connection),
        "vectors.json": {"format": FORMAT} | vectors.vectors(connection),
        **{f"schema/{name}.json": schema for name, schema in json_schemas.schemas().items()},
    }
    files = {
        "learnk8s/instances.json": learnk8s.instances(connection),
        **{
            f"json/{name}": json.dumps(value, separators=(",", ":"))
            for name, value in documents.items()
        },
        **{f"json/{name}": text for name, text in _by_column(connection)},
        **{
            f"json/{name}": text
            for kind in (hardware_files, alternative_files, rate_files, age_files, custom_files)
            for name, text in kind.files(connection, FORMAT)
        },
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode() + b"\n")


def _by_column(connection: DuckDBPyConnection) -> Iterator[tuple[str, str]]:
    """One array for each column: a fifth of the bytes of one object for each row."""
    nodes = """(
        select * from nodes
        inner join instance_types using (cloud, instance_type, vcpus, memory_mib)
    )"""
    yield from connection.execute(f"""
        select {_NODES_PATH}, json_object(
            'format', {FORMAT}, 'cloud', cloud, 'profile', profile, 'columns', arrays
        )
        from ({_arrays(nodes, "profile", json_schemas.node_columns())})
    """).fetchall()
    yield from connection.execute(f"""
        select {_PRICES_PATH}, json_object(
            'format', {FORMAT}, 'cloud', cloud, 'region', region, 'columns', arrays, 'zones', zones
        )
        from ({_arrays("prices", "region", json_schemas.price_columns())})
        left join ({_ZONES}) using (cloud, region)
    """).fetchall()


def _arrays(rows: str, key: str, columns: Mapping[str, Column]) -> str:
    """A query with a row for each cloud and `key`, and the columns' lists in `arrays`."""
    casts = (f"{n}::double as {n}" if "decimal" in c.type else n for n, c in columns.items())
    arrays = ", ".join(f"{name} := list_select(list({name}), {_ORDER})" for name in columns)
    return f"""
        select cloud, {key}, struct_pack({arrays}) as arrays
        from (select cloud, {key}, {", ".join(casts)} from {rows})
        group by cloud, {key}
    """


# All lists of a group fill in step, so one permutation sorts them; `order by` would sort each.
_ORDER = "list_grade_up(list(instance_type))"
# A zone offers most of its region's types, so the list of those that it lacks is the short one.
_ZONES = """
    with zones as (
        select cloud, region, zone, count(*) as types from offerings group by cloud, region, zone
    ),
    gaps as (
        select cloud, region, zone, list_sort(list(instance_type)) as not_offered
        from zones
        inner join prices using (cloud, region)
        anti join offerings using (cloud, region, zone, instance_type)
        group by cloud, region, zone
    )
    select cloud, region, coalesce(
        list(struct_pack(zone, not_offered := coalesce(not_offered, [])) order by types desc, zone)
            filter (zone is not null),
        []
    ) as zones
    from zones
    left join gaps using (cloud, region, zone)
    anti join (from regions where not has_known_zones) using (cloud, region)
    group by cloud, region
"""


def _index(connection: DuckDBPyConnection, about: Mapping[str, Any]) -> dict[str, Any]:
    clouds = f"""
        with node_files as (
            select cloud, list(struct_pack(profile, path) order by profile) as profiles
            from (select distinct cloud, profile, {_NODES_PATH} as path from nodes)
            group by cloud
        ),
        regions as (
            select
                cloud, region, {_PRICES_PATH} as path,
                strftime(min(scraped_at), '%Y-%m-%dT%H:%M:%SZ') as scraped_at,
                bool_or(is_stale) as is_stale
            from prices
            group by cloud, region
        ),
        price_files as (
            select
                cloud,
                first(region order by region != fit_default_region(cloud), region)
                    as default_region,
                list(struct_pack(region, path, scraped_at, is_stale) order by region) as regions
            from regions
            group by cloud
        )
        select
            cloud, name, default_profile, default_region, profiles, regions,
            {hardware_files.PATH} as hardware_path,
            {alternative_files.PATH} as alternatives_path,
            {hardware_files.SUMMARY_PATH} as summary_path,
            {age_files.PATH} as ages_path,
            {custom_files.PATH} as custom_path
        from node_files
        inner join price_files using (cloud)
        inner join (select cloud, name from clouds) using (cloud)
        inner join (select cloud, profile as default_profile from profiles where is_default)
            using (cloud)
        order by cloud
    """
    stale = "select cloud, source, region from sources where error is not null order by all"
    pricings = f"""
        select distinct {", ".join(json_schemas.PRICING_KEY)} from rates
        where os = 'linux' order by all
    """
    with_fees = "select distinct profile from node_fees order by profile"
    return {
        "format": FORMAT,
        "version": about["version"],
        "created": about["created"],
        "is_sample": about["is_sample"],
        "clouds": records(connection.execute(clouds)),
        "profiles": _rows(connection, "profiles", ", ".join(json_schemas.PROFILE_SUMMARY)),
        "platform_daemonsets": _rows(connection, "platform_daemonsets"),
        "stale_sources": records(connection.execute(stale)),
        "tables": [mart.name for mart in single_file_tables()],
        "history_files": about["history_files"],
        "pricings": records(connection.execute(pricings)),
        "profiles_with_fees": [name for (name,) in connection.execute(with_fees).fetchall()],
    }


def _profiles(connection: DuckDBPyConnection) -> dict[str, Any]:
    return {"format": FORMAT} | {name: _rows(connection, name) for name in json_schemas.RULE_TABLES}


def _rows(connection: DuckDBPyConnection, table: str, columns: str = "*") -> list[dict[str, Any]]:
    return records(connection.execute(f"select {columns} from {table} order by all"))
