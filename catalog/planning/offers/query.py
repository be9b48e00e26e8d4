"""Reads the offers: each node in each region, from the SQL macro fit_offers."""

from collections.abc import Mapping

from duckdb import DuckDBPyConnection

from catalog.common.database import literal
from catalog.planning.model import Offer
from catalog.planning.offers.node_filter import NodeFilter
from catalog.platforms import platform_of

OFFERS = "fit_candidates"
"""A temporary table of the rows of fit_offers that were last read."""
OTHER_COLUMNS = {
    "image": "profiles.image",
    "pricing_plan": "offer.plan",
    "has_unknown_zones": "has_known_zones is false",
    "is_confidential_only": "runs_only_confidential(offer.cloud, instance_types.is_confidential)",
}


def read_offers(connection: DuckDBPyConnection, node_filter: NodeFilter) -> list[Offer]:
    """Leaves no room for the platform's DaemonSets yet, as the input may have its own copies."""
    call = f"fit_offers({_named(node_filter.arguments() | {'platform_pods': False})})"
    connection.execute(
        f"create or replace temporary table {OFFERS} as select row_number() over ("
        "order by cloud, instance_type, region, profile"
        f") as position, * from {call} where {node_filter.condition()}"
    )
    if node_filter.for_karpenter:
        _cap_at_karpenters_estimate(connection, node_filter)
    columns = _columns(connection)
    offers = connection.execute(f"""
        with offered as (
            select *, count(*) over (partition by cloud, region, zone) as types_in_zone
            from offerings semi join {OFFERS} using (cloud, region)
            where zone is not null
        ),
        zoned as (
            select
                cloud, instance_type, region,
                list(zone order by types_in_zone desc, zone) as zones
            from offered group by cloud, instance_type, region
        )
        select {", ".join(columns.values())}, coalesce(zoned.zones, [])
        from {OFFERS} as offer
        inner join instance_types using (cloud, instance_type)
        inner join nodes using (cloud, instance_type, profile)
        inner join (select profile, image from profiles) as profiles using (profile)
        left join regions using (cloud, region)
        left join zoned using (cloud, instance_type, region)
        order by position
    """)
    read = (
        Offer(zones=tuple(zones), **dict(zip(columns, row, strict=True)))
        for *row, zones in offers.fetchall()
    )
    return [platform_of(offer).completed(offer) for offer in read]


def _columns(connection: DuckDBPyConnection) -> dict[str, str]:
    """The column for each of an Offer's fields, from the first table that has one of its name."""
    sources = {"offer": OFFERS, "instance_types": "instance_types", "nodes": "nodes"}
    columns = dict(OTHER_COLUMNS)
    for alias, table in sources.items():
        for name in connection.table(table).columns:
            columns.setdefault(name, f"{alias}.{name}")
    return {name: columns[name] for name in Offer.__struct_fields__ if name in columns}


def _cap_at_karpenters_estimate(connection: DuckDBPyConnection, node_filter: NodeFilter) -> None:
    """Caps memory at Karpenter's estimate, as fit_offers does only for Karpenter's profiles."""
    agents = sum(memory for _, memory in node_filter.agents)
    connection.execute(f"""
        update {OFFERS} as offer
        set available_memory_bytes = least(available_memory_bytes, 1024 * estimate.kib - {agents})
        from (
            select cloud, instance_type, min(launcher_memory_kib) as kib
            from nodes group by cloud, instance_type
        ) as estimate
        where offer.cloud = estimate.cloud and offer.instance_type = estimate.instance_type
    """)


def types_without_pod_limit(connection: DuckDBPyConnection, node_filter: NodeFilter) -> list[str]:
    """The types that match the filter, but have no offer because their pod limit is unknown."""
    profiles = ", ".join(map(literal, node_filter.profiles))
    regions = ", ".join(map(literal, node_filter.regions))
    rows = connection.execute(f"""
        select distinct instance_type
        from (
            from instance_types
            inner join (select cloud, instance_type, region from prices) as priced
                using (cloud, instance_type)
            where max_enis is null and cloud = 'aws' and {node_filter.condition()}
        )
        inner join (select cloud, profile, is_default from profiles) using (cloud)
        anti join nodes using (cloud, instance_type, profile)
        where {f"profile in ({profiles})" if profiles else "is_default"}
            and region in ({regions or "fit_default_region(cloud)"})
        order by instance_type
    """).fetchall()
    return [name for (name,) in rows]


def _named(arguments: Mapping[str, object]) -> str:
    return ", ".join(f"{name} := {_sql(value)}" for name, value in arguments.items())


def _sql(value: object) -> str:
    """A literal, since binding a parameter makes DuckDB import pandas where it is installed."""
    if value is None:
        return "null"
    if isinstance(value, float):
        return f"'{value!r}'::double"
    return str(value) if isinstance(value, int) else literal(value)
