"""`catalog.show`: one node's hardware, reservations and prices."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from catalog.api import one_node
from catalog.api.keywords import takes
from catalog.api.one_node import NodeRequest
from catalog.api.reading import Names, as_list, noting
from catalog.common.errors import InputError
from catalog.common.notes import Note
from catalog.common.records import NOT_IN_RECORD, Record, plain
from catalog.nodes import breakdown
from catalog.nodes.breakdown import Breakdown, Rules
from catalog.nodes.prices import PriceList, RegionPrice, price_list
from catalog.nodes.pricing import ON_DEMAND
from catalog.nodes.question import answer


@dataclass(frozen=True)
class NodeColumns(Record):
    """A row of the table `nodes`, whose schema describes each column.

    Where the pod limit is unknown, the figures that depend on it are None.
    """

    cloud: str | None
    instance_type: str | None
    profile: str
    vcpus: int
    memory_mib: int
    capacity_cpu_millicores: int
    kube_reserved_cpu_millicores: int
    system_reserved_cpu_millicores: int
    allocatable_cpu_millicores: int
    capacity_memory_kib: int
    capacity_memory_low_kib: int
    capacity_source: str
    kube_reserved_memory_kib: int | None
    system_reserved_memory_kib: int
    eviction_memory_kib: int
    hugepages_kib: int
    allocatable_memory_kib: int | None
    allocatable_memory_low_kib: int | None
    disk_gib: int
    capacity_ephemeral_bytes: int
    kube_reserved_ephemeral_bytes: int
    system_reserved_ephemeral_bytes: int
    eviction_ephemeral_bytes: int
    allocatable_ephemeral_bytes: int
    max_pods: int | None
    max_pods_reason: str
    reservation_pods: int | None
    unsupported_reason: str | None
    launcher_cpu_millicores: int | None
    launcher_memory_kib: int | None
    max_volumes: int | None


@dataclass(frozen=True)
class Node(NodeColumns):
    """What a machine leaves for pods under one profile."""

    cpu_score: float | None
    """The work that one vCPU does. 1.00 is an m6i's."""
    cpu_score_source: str | None
    notes: tuple[Note, ...] = field(metadata=NOT_IN_RECORD)
    release: str | None = field(metadata=NOT_IN_RECORD)
    """None where there was no release, and the question needed none."""
    hardware: Mapping[str, Any] = field(metadata=NOT_IN_RECORD, repr=False)
    """The type's row of `instance_types`."""
    rules: Rules = field(metadata=NOT_IN_RECORD, repr=False)
    cpu_steps: Breakdown = field(metadata=NOT_IN_RECORD, repr=False)
    memory_steps: Breakdown | None = field(metadata=NOT_IN_RECORD, repr=False)
    disk_steps: Breakdown = field(metadata=NOT_IN_RECORD, repr=False)
    price_list: PriceList | None = field(metadata=NOT_IN_RECORD, repr=False)

    @property
    def prices(self) -> tuple[RegionPrice, ...] | None:
        """A price for each region. None unless `pricing` or `region` was given."""
        return self.price_list.regions if self.price_list else None

    def to_record(self) -> dict[str, Any]:
        return super().to_record() | ({"prices": plain(self.prices)} if self.price_list else {})


@dataclass(frozen=True, kw_only=True)
class ShowRequest(NodeRequest):
    hugepages: str | None = None
    region: Names | None = None
    pricing: str | None = None


@takes(ShowRequest)
def show(request: ShowRequest) -> Node:
    """What an instance type leaves for pods, and with `pricing` or `region` what it costs.

    >>> show("m5.large", profile="eks-bottlerocket").max_pods
    29

    Args:
        instance_type: A type, or one of `machines`. Without it, give both capacities.
        profile: The platform whose reservations and pod limit apply. By default the cloud's
            managed Kubernetes, or else kubeadm.
        max_pods: The kubelet's maxPods.
        hugepages: Memory set aside as hugepages, such as "1Gi" or "512x2Mi".
        disk: The boot disk, such as "100Gi".
        kube_reserved, system_reserved, eviction_hard: Override those settings of the kubelet.
        capacity_cpu, capacity_memory: The CPUs and the memory that the kernel counts.
        region: Where to price it, or "all". By default a few regions.
        pricing: "on-demand", "spot", "1yr", "3yr", or one pricing plan.
        machines, profiles: CSV or YAML files of your own.
        release: A version. By default the current release.

    Raises:
        CatalogError: If there is no release, or an argument cannot be used.
    """
    if request.pricing is not None and not request.instance_type:
        raise InputError("`pricing=` needs an instance type, such as m5.large.")
    regions, pricing = as_list(request.region), request.pricing
    if pricing is None and regions and request.instance_type:
        pricing = ON_DEMAND
    question = replace(request.question(), hugepages=request.hugepages)
    with noting() as notes:
        connection, version = one_node.connect(request, notes)
        with connection:
            found = answer(connection, question)
            node, rules = found.node, found.profile
            prices = None
            if pricing is not None:
                prices = price_list(connection, found.machine | node, regions, pricing)
    return Node(
        **{column.name: node[column.name] for column in fields(NodeColumns)},
        cpu_score=found.machine.get("cpu_score"),
        cpu_score_source=found.machine.get("cpu_score_source"),
        notes=tuple(notes),
        release=version,
        hardware=found.machine,
        rules=breakdown.rules(rules),
        cpu_steps=breakdown.cpu(node, rules),
        memory_steps=None if node["max_pods"] is None else breakdown.memory(node, rules),
        disk_steps=breakdown.disk(node, rules),
        price_list=prices,
    )
