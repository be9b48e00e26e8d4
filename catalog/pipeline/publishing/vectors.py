"""Inputs with the answers that this release's own formulas give, to test a port against."""

import json
from random import Random
from typing import Any

from duckdb import DuckDBPyConnection

from catalog.common.database import literal, records
from catalog.common.quantity import MIB
from catalog.planning.packing.bin_packing import Demand, Shape, node_count, pack
from catalog.planning.resources import AVAILABLE_COLUMNS, Resources

# The machines' fields and their SQL types. Every profile is run on every machine.
MACHINE = {
    "vcpus": "integer",
    "memory_mib": "bigint",
    "capacity_memory_kib": "bigint",
    "instance_type": "varchar",
    "architecture": "varchar",
    "parent_vcpus": "integer",
    "max_enis": "integer",
    "ipv4_per_eni": "integer",
    "hypervisor": "varchar",
    "is_bare_metal": "boolean",
    "max_pods": "integer",
}
_MACHINES: list[dict[str, Any]] = [
    {"vcpus": 1, "memory_mib": 256},
    {"vcpus": 1, "memory_mib": 1000, "max_enis": 2, "ipv4_per_eni": 2, "hypervisor": "xen"},
    {"vcpus": 2, "memory_mib": 1024, "instance_type": "e2-micro"},
    {"vcpus": 2, "memory_mib": 4096, "instance_type": "e2-medium", "max_pods": 111},
    {"vcpus": 2, "memory_mib": 3840, "max_enis": 2, "ipv4_per_eni": 2, "hypervisor": "nitro"},
    {"vcpus": 2, "memory_mib": 8192, "max_enis": 3, "ipv4_per_eni": 10, "hypervisor": "nitro"},
    {"vcpus": 2, "memory_mib": 8192, "max_enis": 3, "ipv4_per_eni": 10, "max_pods": 110},
    {"vcpus": 3, "memory_mib": 7168, "max_pods": 30},
    {"vcpus": 4, "memory_mib": 15360, "architecture": "arm64"},
    {"vcpus": 4, "memory_mib": 16384, "max_pods": 256},
    {"vcpus": 4, "memory_mib": 131072, "parent_vcpus": 16},
    {"vcpus": 7, "memory_mib": 32767},
    {"vcpus": 8, "memory_mib": 32768, "max_pods": 10},
    {"vcpus": 16, "memory_mib": 65536, "max_enis": 8, "ipv4_per_eni": 30, "hypervisor": "xen"},
    {"vcpus": 30, "memory_mib": 122880, "max_enis": 8, "ipv4_per_eni": 30, "hypervisor": "nitro"},
    {"vcpus": 64, "memory_mib": 225280, "max_pods": 512},
    {"vcpus": 88, "memory_mib": 360448, "instance_type": "h3-standard-88"},
    {"vcpus": 96, "memory_mib": 393216, "max_enis": 15, "ipv4_per_eni": 50, "is_bare_metal": True},
    {"vcpus": 512, "memory_mib": 12582912},
]
TERMS = (
    "capacity_cpu_millicores",
    "kube_reserved_cpu_millicores",
    "system_reserved_cpu_millicores",
    "allocatable_cpu_millicores",
    "capacity_memory_kib",
    "capacity_memory_low_kib",
    "kube_reserved_memory_kib",
    "system_reserved_memory_kib",
    "eviction_memory_kib",
    "allocatable_memory_kib",
    "allocatable_memory_low_kib",
    "max_pods",
    "reservation_pods",
)
# Apart from TERMS, so that a port which knows no launcher still gives the whole of `expected`.
LAUNCHER_TERMS = ("launcher_cpu_millicores", "launcher_memory_kib")
NODE = ("vcpus", "memory_mib", *AVAILABLE_COLUMNS)
COUNTS = ("nodes", "nodes_lower_bound", "pods", "pods_per_node")
FIGURES = (
    "usd_per_month",
    "usd_per_pod_month",
    "used_share",
    "reserved_share",
    "unused_share",
    "cpu_efficiency",
    "memory_efficiency",
    "cpu_overcommitment",
    "memory_overcommitment",
)
POD = ("cpu_millicores", "memory_bytes", "gpus", "count")
LIMITS = ("cpu_limit_millicores", "memory_limit_bytes")
_PACKINGS = 40


def vectors(connection: DuckDBPyConnection) -> dict[str, Any]:
    return {"nodes": _nodes(connection), "fits": _fits(connection), "packings": _packings()}


def _nodes(connection: DuckDBPyConnection) -> list[dict[str, Any]]:
    """Clouds' profiles get a made-up capacity; the others estimate it, from the group `any`."""
    given = f"from_json({literal(json.dumps(_MACHINES))}, {literal(json.dumps([MACHINE]))})"
    rows = connection.execute(f"""
        with machines as (select unnest({given}, recursive := true)),
        cases as (
            select
                (row_number() over (order by profile, machines))::varchar as label,
                profile,
                machines.* replace (
                    case when profiles.cloud is not null then memory_mib * 990 end
                        as capacity_memory_kib
                )
            from machines cross join profiles
        )
        select cases.profile, {_packed("cases", *MACHINE)} as machine,
            {_packed("terms", *TERMS)} as expected,
            {_packed("terms", *LAUNCHER_TERMS)} as expected_launcher
        from cases inner join node_terms('cases') as terms using (label)
        order by label::integer
    """)
    return records(rows)


def _fits(connection: DuckDBPyConnection) -> list[dict[str, Any]]:
    """One pod shape on some of this release's nodes: the first four for each limit that binds."""
    pod = dict(zip(POD + LIMITS, (110, 400 * MIB, 0, 500, 250, 1024 * MIB), strict=True))
    rows = connection.execute(f"""
        select {_packed("plan", *NODE)} as node, usd_per_hour::double as usd_per_hour,
            {_packed("plan", *COUNTS, "limited_by", *FIGURES)} as expected
        from fit(
            {pod["cpu_millicores"]}, {pod["memory_bytes"] // MIB}, replicas := {pod["count"]},
            cpu_limit_millicores := {pod["cpu_limit_millicores"]},
            memory_limit_mib := {pod["memory_limit_bytes"] // MIB}
        ) as plan
        where nodes is not null and usd_per_hour is not null
        qualify row_number() over (partition by limited_by order by md5(instance_type), cloud) <= 4
        order by cloud, instance_type
    """)
    return [{"pod": pod} | row for row in records(rows)]


def _packings() -> list[dict[str, Any]]:
    draw = Random(1).random  # the one method whose sequence Python promises to keep

    def up_to(most: int) -> int:
        return 1 + int(draw() * most)

    cases = []
    for case in range(_PACKINGS):
        room = Resources(
            1900 + up_to(14000), (3000 + up_to(60000)) * MIB, 8 + up_to(60), case % 2 * 4
        )
        groups = [
            (
                Shape(
                    cpu=up_to(room.cpu // up_to(8)),
                    memory=up_to(room.memory // MIB // up_to(8)) * MIB,
                    gpus=up_to(room.gpus) if room.gpus and draw() < 0.2 else 0,
                ),
                up_to(60),
            )
            for _ in range(2 + case % 19)
        ]
        demand = Demand(groups)
        pods = [dict(zip(POD, (s.cpu, s.memory, s.gpus, n), strict=True)) for s, n in groups]
        expected = {
            "nodes": node_count(pack(demand, room)),
            "nodes_lower_bound": demand.lower_bound(room),
            "limited_by": demand.limited_by(room),
        }
        node = dict(zip(AVAILABLE_COLUMNS, room, strict=True))
        cases.append({"pods": pods, "node": node, "expected": expected})
    return cases


def _packed(table: str, *columns: str) -> str:
    return f"struct_pack({', '.join(f'{name} := {table}.{name}' for name in columns)})"
