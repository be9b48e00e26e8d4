"""Adds a user's machines, profiles and measurements to a release, for one connection.

Temporary views take the names of the release's tables, so that every query, view and macro
sees the user's rows too.
"""

from pathlib import Path

from duckdb import DuckDBPyConnection

from catalog.common.database import load, make_room_for_view
from catalog.nodes import measured
from catalog.nodes.lookup import NODE_INPUTS, all_profiles, column_types

_MEASURED = {"cloud": "varchar", "instance_type": "varchar", "capacity_memory_kib": "bigint"}

_NODES = """
create temporary table own_nodes as
with given as (select distinct instance_type, capacity_memory_kib, disk_gib from own_machines),
pairs as (
    select
        listed.*,
        profiles.profile,
        given.disk_gib,
        coalesce(measured.capacity_memory_kib, given.capacity_memory_kib) as capacity_memory_kib,
        case when measured.cloud is not null then 'measured' end as capacity_source
    from instance_types as listed
    inner join profiles on listed.cloud = coalesce(profiles.cloud, listed.cloud)
    left join given on listed.instance_type = given.instance_type
    left join own_measurements as measured
        on listed.cloud = measured.cloud and listed.instance_type = measured.instance_type
    where
        (
            given.instance_type is not null
            or measured.cloud is not null
            or profiles.profile in (select profile from own_profiles)
        )
        -- As in the release, there is no node where the pod limit is unknown.
        and (profiles.pod_addressing = 'none' or listed.max_enis + listed.ipv4_per_eni is not null)
)
select * exclude (label) from node_terms('pairs') order by cloud, instance_type, profile
"""


def attach(
    connection: DuckDBPyConnection, machines: Path | None = None, profiles: Path | None = None
) -> list[str]:
    """Call once on a new connection. Returns the names of the profiles that it added.

    With no file and no measurement it runs no query.
    """
    measurements = measured.read()
    if not (machines or profiles or measurements):
        return []
    from catalog.nodes.own import files as own_files

    query = "select list(lower(instance_type)) from instance_types"
    ((names,),) = connection.execute(query).fetchall()
    rows = own_files.read_machines(machines, set(names or ())) if machines else []
    added = own_files.read_profiles(profiles, all_profiles(connection)) if profiles else []
    columns = {t: column_types(connection, t) for t in ("instance_types", "offerings", "prices")}
    every_column = {key: kind for table in columns.values() for key, kind in table.items()}
    rows = [row | {"source_ids": [], "is_stale": False} for row in rows]
    load(connection, "own_machines", every_column | NODE_INPUTS, rows)
    load(connection, "own_profiles", column_types(connection, "profiles"), added)
    saved = [dict(zip(_MEASURED, (*key, kib), strict=True)) for key, kib in measurements.items()]
    load(connection, "own_measurements", _MEASURED, saved)

    def shadow(table: str, own_rows: str, kept: str = "") -> None:
        beneath = make_room_for_view(connection, table)
        connection.execute(
            f"create temporary view {table} as from {beneath} {kept} union all by name {own_rows}"
        )

    for table, listed in columns.items() if rows else ():
        shadow(table, f"select distinct {', '.join(listed)} from own_machines")
    if added:
        shadow("profiles", "from own_profiles")
    connection.execute(_NODES)
    shadow("nodes", "from own_nodes", "anti join own_measurements using (cloud, instance_type)")
    return [row["profile"] for row in added]
