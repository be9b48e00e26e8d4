"""Temporary tables through which the SQL macros see `where` and the changes to a node."""

import duckdb
from duckdb import DuckDBPyConnection

from catalog.common.database import literal, load, records
from catalog.common.errors import InputError
from catalog.nodes.lookup import column_types
from catalog.planning.offers.node_filter import (
    KARPENTER_PROFILES,
    WHERE_MATCHES,
    WHERE_MATCHES_BUT_FOR_ACCELERATORS,
    NodeFilter,
)


def lay_over(connection: DuckDBPyConnection, node_filter: NodeFilter) -> None:
    """Call once on a connection, with a resolved filter."""
    if node_filter.where is not None:
        _match_where(connection, node_filter.where)
    if node_filter.max_pods or node_filter.hugepages_kib or node_filter.disk_gib:
        _change_nodes(connection, node_filter)


def _match_where(connection: DuckDBPyConnection, condition: str) -> None:
    """DuckDB's `filter` takes one expression, so the text cannot become a statement of its own.

    A type meets the condition "but for accelerators" if it would with those of a type that does.
    """
    columns = column_types(connection, "instance_types")
    cards = ", ".join(name for name in columns if name.startswith(("gpu", "accelerator", "neuron")))
    try:
        matches = connection.sql("from instance_types").filter(condition)
        keys = matches.select("cloud, instance_type").fetchall()
        _load_types(connection, WHERE_MATCHES, keys)
        with_cards = connection.sql(f"""
            from (select * exclude ({cards}) from instance_types)
            cross join (
                select distinct {cards} from instance_types
                semi join {WHERE_MATCHES} using (cloud, instance_type)
                where gpus > 0 or accelerators > 0
            )
        """).set_alias("instance_types")
        keys += with_cards.filter(condition).select("cloud, instance_type").distinct().fetchall()
        _load_types(connection, WHERE_MATCHES_BUT_FOR_ACCELERATORS, keys)
    except duckdb.Error as error:
        problem, known = str(error).splitlines()[0], ", ".join(columns)
        raise InputError(f"`where=`: {problem} This release's columns are {known}.") from None


def _load_types(connection: DuckDBPyConnection, table: str, keys: list[tuple[str, str]]) -> None:
    types = {"cloud": "varchar", "instance_type": "varchar"}
    load(connection, table, types, [dict(zip(types, key, strict=True)) for key in keys])


def _change_nodes(connection: DuckDBPyConnection, node_filter: NodeFilter) -> None:
    """Reservations depend on maxPods, so each node is worked out afresh.

    A given pod limit may exceed the node's addresses, so this adds the column `pod_addresses`.
    """
    profiles = node_filter.profiles or [
        row["profile"]
        for row in records(connection.execute("from profiles"))
        if row["is_default"] or row["profile"] == "kubeadm"
    ]
    connection.execute(f"""
        create temporary table changed_machines as (
            select
                listed.*,
                profiles.profile,
                {node_filter.max_pods or "null"}::integer as max_pods,
                {node_filter.hugepages_kib}::bigint as hugepages_kib,
                {node_filter.disk_gib or "known.disk_gib"}::integer as disk_gib,
                known.capacity_source,
                case when known.capacity_source in ('measured', 'given')
                    then known.capacity_memory_kib end as capacity_memory_kib
            from instance_types as listed
            inner join profiles on listed.cloud = coalesce(profiles.cloud, listed.cloud)
            -- With a given max_pods, a type whose pod limit is unknown gets a node too.
            {"left" if node_filter.max_pods else "inner"} join nodes as known
                on listed.cloud = known.cloud
                and listed.instance_type = known.instance_type
                and profiles.profile = known.profile
            where profiles.profile in ({", ".join(map(literal, [*profiles, *KARPENTER_PROFILES]))})
        );
        create temporary view changed_inputs as
        select *, 0 as pod_cap from node_inputs('changed_machines', 'profiles');
        create temporary table changed_nodes as
        select node.* exclude (label), addressed.pod_addresses
        from node_terms('changed_machines') as node
        left join (
            select cloud, instance_type, profile, address_pods - host_network_pods as pod_addresses
            from node_pods('changed_inputs') where pod_addressing != 'none'
        ) as addressed using (cloud, instance_type, profile)
    """)
    connection.execute("create or replace temporary view nodes as from changed_nodes")
