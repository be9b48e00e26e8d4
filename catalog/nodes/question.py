"""Works out one node's reservations from what a user gives."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from duckdb import DuckDBPyConnection

from catalog.common.errors import InputError
from catalog.nodes import amounts, lookup
from catalog.nodes.coverage import UNKNOWN_POD_LIMIT, lacks_pod_limit
from catalog.nodes.doubted import note_shape_doubt
from catalog.nodes.kubelet import settings as kubelet_settings
from catalog.nodes.lookup import Row

MEMINFO = Path("/proc/meminfo")
DEPEND_ON_POD_LIMIT = {
    "max_pods",
    "reservation_pods",
    "kube_reserved_memory_kib",
    "allocatable_memory_kib",
    "allocatable_memory_low_kib",
    "launcher_memory_kib",
}


@dataclass(frozen=True)
class NodeQuestion:
    instance_type: str | None = None
    profile: str | None = None
    capacity_cpu: str | None = None
    capacity_memory: str | None = None
    hugepages: str | None = None
    disk: str | None = None
    settings: Row = field(default_factory=dict)
    """Fields of a KubeletConfiguration."""


@dataclass(frozen=True)
class Answer:
    machine: Row
    profile: Row
    """The profile, with the question's settings applied."""
    node: Row
    """The columns of `nodes`. Without a known pod limit, those in DEPEND_ON_POD_LIMIT are None."""


def answer(connection: DuckDBPyConnection, question: NodeQuestion) -> Answer:
    given = _given(question)
    if question.instance_type is not None:
        machine = lookup.find_type(connection, question.instance_type)
        note_shape_doubt(machine)
    elif given.keys() >= {"capacity_cpu_millicores", "capacity_memory_kib"}:
        machine = {
            "vcpus": -(-given["capacity_cpu_millicores"] // 1000),
            "memory_mib": -(-given["capacity_memory_kib"] // 1024),
        }
    else:
        raise InputError("Name an instance type, or give `capacity_cpu=` and `capacity_memory=`.")
    profile = lookup.profile_for(lookup.all_profiles(connection), machine, question.profile)
    if question.instance_type is not None:
        listed = lookup.listed_node(connection, machine, profile["profile"])
        if listed and not given and not question.settings:
            return Answer(machine, profile, listed)
        given = (lookup.known_inputs(listed) if listed else {}) | given
    profile = kubelet_settings.apply(profile, question.settings)
    given |= {"profile": profile["profile"], "max_pods": question.settings.get("maxPods") or None}
    (node,) = lookup.compute(connection, [machine | given], [profile])
    if question.instance_type is not None and lacks_pod_limit(machine, profile):
        node |= dict.fromkeys(node.keys() & DEPEND_ON_POD_LIMIT)
        node["max_pods_reason"] = UNKNOWN_POD_LIMIT
    return Answer(machine, profile, node)


def _given(question: NodeQuestion) -> Row:
    given: Row = {}
    if question.capacity_cpu is not None:
        given["capacity_cpu_millicores"] = amounts.cpu(question.capacity_cpu, "`capacity_cpu=`")
        if given["capacity_cpu_millicores"] < 1000:
            raise InputError("`capacity_cpu=`: a node has at least 1 CPU.")
    if question.capacity_memory is not None:
        kib = amounts.memory_kib(question.capacity_memory, "`capacity_memory=`")
        given |= {"capacity_memory_kib": kib, "capacity_source": "given"}
    if question.hugepages is not None:
        given["hugepages_kib"] = amounts.hugepages_kib(question.hugepages)
    if question.disk is not None:
        given["disk_gib"] = amounts.disk_gib(question.disk, "`disk=`")
    return given


def this_machine() -> Row:
    """Fields of a NodeQuestion, read where the kubelet reads them."""
    if not MEMINFO.exists():
        raise InputError("`local=` needs Linux. Give `capacity_cpu=` and `capacity_memory=`.")
    kib = dict(re.findall(r"(\w+):\s+(\d+) kB", MEMINFO.read_text(encoding="ascii")))
    return {
        "capacity_cpu": str(os.sysconf("SC_NPROCESSORS_ONLN")),
        "capacity_memory": f"{kib['MemTotal']}Ki",
        "hugepages": f"{kib.get('Hugetlb', 0)}Ki",
    }
