"""The planner's types: pods to run, nodes on sale, and the pools and plans made of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct

from catalog.nodes.pricing import HOURS_A_MONTH
from catalog.planning.constraints import (
    ANY_NODE,
    UNNAMED_ZONES,
    HostPort,
    NodeSelector,
    PodSelector,
    Preference,
    Spread,
    Storage,
    Taint,
    Toleration,
    Zone,
    zone_name,
)
from catalog.planning.line_items import AddressRange, Quota, Volumes, volumes_usd_per_month
from catalog.planning.refusals import Refusal
from catalog.planning.resources import GPU_MAKERS, RESOURCES, VOLUMES, Resources, ceil_div

Key = tuple[str, str, str]
"""Kind, namespace and name."""


def title(key: Key) -> str:
    kind, namespace, name = key
    return f"{kind} {name}" if namespace in ("", "default") else f"{kind} {namespace}/{name}"


@dataclass(frozen=True, eq=False)
class Workload:
    """A group of identical pods. Requests are in millicores and bytes. A limit of 0 is no limit."""

    key: Key
    replicas: int
    cpu: int
    memory: int
    """Includes any hugepages."""
    gpus: int = 0
    gpu_maker: str | None = None
    other_requests: Mapping[str, int] = field(default_factory=dict)
    """Ephemeral storage, hugepages, attached volumes and extended resources."""
    cpu_limit: int = 0
    memory_limit: int = 0
    qos_class: str = "Burstable"
    labels: Mapping[str, str] = field(default_factory=dict)
    selector: NodeSelector = ANY_NODE
    tolerations: tuple[Toleration, ...] = ()
    host_ports: tuple[HostPort, ...] = ()
    has_host_network: bool = False
    has_gpus_by_claim: bool = False
    disks: tuple[Storage, ...] = ()
    """The classes of its attached volumes."""
    host_affinity: tuple[PodSelector, ...] = ()
    zone_affinity: tuple[PodSelector, ...] = ()
    host_anti_affinity: tuple[PodSelector, ...] = ()
    zone_anti_affinity: tuple[PodSelector, ...] = ()
    host_spreads: tuple[Spread, ...] = ()
    zone_spreads: tuple[Spread, ...] = ()
    soft_spreads: tuple[Preference, ...] = ()
    preferred_affinity: tuple[Preference, ...] = ()
    has_unknown_preferences: bool = False
    """It prefers certain nodes, or has a soft rule over something other than hosts or zones."""
    not_honoured: tuple[str, ...] = ()
    """Its hard requirements that no plan can evaluate."""
    is_platform_pod: bool = False
    """The platform runs it, and the input does not have it."""

    @property
    def is_daemon(self) -> bool:
        """It runs one pod on each node that it selects, whatever `replicas` says."""
        return self.key[0] in ("DaemonSet", "StaticPod")

    @property
    def title(self) -> str:
        return title(self.key)

    @property
    def path(self) -> str:
        """Its name in JSON: default/Deployment/web."""
        kind, namespace, name = self.key
        return f"{namespace}/{kind}/{name}"

    @property
    def extended_resources(self) -> list[str]:
        gpus = [name for name, maker in GPU_MAKERS.items() if maker == self.gpu_maker]
        return gpus + [name for name in self.other_requests if "/" in name]

    def tolerates(self, taint: Taint) -> bool:
        """Managed clusters add a toleration for each extended resource that a pod requests."""
        takes_any_gpu = bool(self.gpus) and self.gpu_maker is None
        is_only_claimed = self.has_gpus_by_claim and taint.key in GPU_MAKERS
        return (
            (taint.key in self.extended_resources and not is_only_claimed)
            or (takes_any_gpu and taint.key in GPU_MAKERS)
            or any(toleration.covers(taint) for toleration in self.tolerations)
        )


class BootDisk(NamedTuple):
    gib: int
    allocatable_bytes: int


class Offer(Struct, frozen=True, kw_only=True, eq=False):
    """One node type in one region under one profile, with its price.

    A field takes the column of its name in fit_offers, instance_types, nodes or profiles, which
    docs/reference/schema.md describes. It is a Struct because a question makes thousands.
    """

    cloud: str
    region: str
    profile: str
    platform: str
    image: str | None = None
    instance_type: str
    family: str
    architecture: str | None = None
    generation: int | None = None
    cpu_score: float | None = None
    cpu_score_source: str | None = None
    vcpus: int
    memory_mib: int
    cpu_manufacturer: str | None = None
    hypervisor: str | None = None
    local_disk_gib: float | None = None
    local_disk_kind: str | None = None
    network_baseline_gbps: float | None = None
    efa_interfaces: int | None = None
    branch_enis: int | None = None
    gpus: float | None = None
    gpu_model: str | None = None
    accelerators: float | None = None
    accelerator_kind: str | None = None
    accelerator_manufacturer: str | None = None
    accelerator_model: str | None = None
    accelerator_memory_gib: float | None = None
    unknown_reason: str | None = None

    max_pods: int
    max_volumes: int | None = None
    pod_addresses: int | None = None
    """How many pods its interfaces have addresses for, where those are known and limit them."""
    available_cpu_millicores: int
    available_memory_bytes: int
    available_pods: int
    available_gpus: int
    launcher_memory_kib: int | None = None
    disk_gib: int
    allocatable_ephemeral_bytes: int

    usd_per_hour: Decimal | None = None
    fee_usd_per_hour: Decimal | None = None
    pricing_plan: str | None = None
    term_years: int | None = None
    payment: str | None = None
    is_spot: bool = False
    is_stale: bool = False
    price_age_days: float | None = None
    is_confirmed: bool = True
    is_burstable: bool = False
    is_confidential_only: bool = False
    is_deprecated: bool = False
    is_retired: bool = False
    unsupported_reason: str | None = None
    unpriced_reason: str | None = None
    reason: str | None = None
    """Why it is not on sale in the place that was asked for."""
    reason_code: str | None = None

    position: int = 0
    """Its row in the table that `read_offers` made."""
    zones: tuple[str, ...] = ()
    """Those that offer it, starting with the one that offers the most types."""
    has_unknown_zones: bool = False
    """The release does not know the region's zones, so `zones` is empty."""
    other_disks: tuple[BootDisk, ...] = ()
    """Where the pods may need them, the disks that it can have in place of its usual one."""

    # Its platform fills in the rest.
    taints: tuple[Taint, ...] = ()
    accelerator_taints: tuple[Taint, ...] = ()
    """Further taints that it gets in a cluster that has a pool without accelerators."""
    gpu_maker: str | None = None
    devices: Mapping[str, int] = {}
    """Its extended resources other than GPUs, once their device plugins run."""
    has_accelerator: bool = False
    is_outside_zones: bool = False
    has_equal_zones: bool = False
    """A pool must have the same number of nodes in each of its zones."""
    is_karpenter: bool = False

    @property
    def usd_per_month(self) -> float:
        """The machine alone. Ask only of an offer that has a price."""
        assert self.usd_per_hour is not None
        return float(self.usd_per_hour * HOURS_A_MONTH)

    @property
    def disks(self) -> tuple[BootDisk, ...]:
        """The boot disks to choose from, smallest first."""
        return self.other_disks or (BootDisk(self.disk_gib, self.allocatable_ephemeral_bytes),)

    @property
    def is_part_of_a_card(self) -> bool:
        return 0 < (self.gpus or 0) < 1


@dataclass(frozen=True, eq=False)
class NodeTemplate:
    """An empty node of one offer, as one set of workloads finds it."""

    offer: Offer
    available: Resources
    """What DaemonSets and headroom leave for the workloads."""
    disk_gib: int
    zones: tuple[Zone, ...] = (None,)
    """The zones that its pool is spread over."""
    excluded_zones: frozenset[tuple[Workload, Zone]] = frozenset()
    """Pairs of a workload and a zone that its node selector rules out."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """The labels that selectors look at, including those that the platform sets by itself."""
    taints: tuple[Taint, ...] = ()
    """All of its taints: the plan's and the platform's."""
    refusal: Refusal | None = None
    """Why the pods cannot run on it, whatever its size."""
    shortage: Refusal | None = None
    """Why it is too small for some pod."""
    not_honoured: tuple[tuple[str, Workload], ...] = ()
    resource_names: tuple[str, ...] = RESOURCES
    """What each amount in `available` is of."""

    @property
    def has_equal_zones(self) -> bool:
        """A cloud chooses which zones get extra nodes, which is unsafe for pods tied to a zone."""
        return self.offer.has_equal_zones or bool(self.excluded_zones)

    def creatable(self, nodes: int) -> int:
        """The least number, from `nodes` up, that a pool can be created with."""
        zones = len(self.zones)
        return ceil_div(nodes, zones) * zones if self.has_equal_zones and nodes > zones else nodes


class DiskPrice(NamedTuple):
    """One boot disk for a month. A field is None where the release does not know it."""

    disk_type: str | None = None
    usd_per_month: float | None = None
    ranking_usd_per_month: float = 0
    """Its price or, without one, that of the region's dearest disk of its size."""


class SpotType(NamedTuple):
    offer: Offer
    interruption_band: str | None = None


@dataclass(frozen=True, eq=False)
class Pool:
    """Nodes of one type. The search sets the first two fields, and the rest once it has chosen."""

    template: NodeTemplate
    nodes_by_zone: Mapping[Zone, int]
    name: str = ""
    workloads: tuple[Workload, ...] = ()
    taints: tuple[Taint, ...] = ()
    """The taints that the plan adds, without those that the platform adds."""
    is_system: bool = False
    node_loss_share: float = 0
    """The share of the cluster's pods on one node, if the scheduler spreads them evenly."""
    spot_types: tuple[SpotType, ...] = ()
    """For a spot pool, its own type and then others that could replace it."""
    gpu_slices: int = 1
    hugepages_bytes: int = 0
    has_own_max_pods: bool = False
    """The user chose the pod limit, so whatever creates the pool must set it."""
    disk: DiskPrice = field(default_factory=DiskPrice)
    peak_nodes: int = 0
    """Its nodes with every autoscaler at its maximum."""

    @classmethod
    def balanced(cls, template: NodeTemplate, nodes: int, first_zone: int = 0) -> "Pool":
        zones = template.zones
        each, odd = divmod(nodes, len(zones))
        counts = {z: each + ((at - first_zone) % len(zones) < odd) for at, z in enumerate(zones)}
        return cls(template, {zone: count for zone, count in counts.items() if count})

    @property
    def offer(self) -> Offer:
        return self.template.offer

    @property
    def nodes(self) -> int:
        return sum(self.nodes_by_zone.values())

    @property
    def max_nodes(self) -> int:
        """The most that it needs, with one more for an upgrade."""
        return max(self.nodes, self.peak_nodes) + 1

    @property
    def zones(self) -> list[str]:
        """The names of its zones. Empty where they are unknown, or do not matter."""
        return list(filter(None, map(zone_name, self.nodes_by_zone)))

    @property
    def has_unknown_zones(self) -> bool:
        return any(zone in UNNAMED_ZONES for zone in self.nodes_by_zone)

    @property
    def disk_gib(self) -> int:
        return self.template.disk_gib

    @property
    def labels(self) -> Mapping[str, str]:
        return self.template.labels

    @property
    def extended_resources(self) -> list[str]:
        """Those that its pods request."""
        return sorted({name for each in self.workloads for name in each.extended_resources})

    @property
    def offers(self) -> list[Offer]:
        """Those that it may launch, its own first."""
        return [each.offer for each in self.spot_types] or [self.offer]

    @property
    def instance_types(self) -> list[str]:
        return [offer.instance_type for offer in self.offers]

    @property
    def node_usd_per_month(self) -> float:
        return self.offer.usd_per_month + (self.disk.usd_per_month or 0)


class PlannedNode(NamedTuple):
    pool: int
    """Its pool's place among the pools."""
    zone: Zone
    pods: tuple[tuple[Workload, int], ...]


class Survive(StrEnum):
    """The loss after which the pools still hold every pod."""

    none = "none"
    node = "node"
    zone = "zone"


class Stranded(NamedTuple):
    """Pods that the worst loss leaves waiting for a node in their zone."""

    workload: Workload
    pods: int

    @property
    def cause(self) -> str:
        if self.workload.zone_spreads:
            return "topology_spread"
        if self.workload.zone_anti_affinity:
            return "zone_anti_affinity"
        return "zonal_volume" if VOLUMES in self.workload.other_requests else "zone"


@dataclass(frozen=True, eq=False)
class ClusterPlan:
    """A cluster to buy. The search chooses it, and `bill` fills in its prices."""

    cloud: str
    region: str
    profile: str
    zones: tuple[str, ...]
    pools: tuple[Pool, ...]
    survives: Survive
    placement: tuple[PlannedNode, ...]
    """If it was asked for, where the scheduler puts the pods in one order of creation."""
    not_honoured: tuple[str, ...] = ()
    stranded: tuple[Stranded, ...] = ()
    steps: tuple[str, ...] = ()
    """What the user must do beside creating the pools."""
    volumes: tuple[Volumes, ...] = ()
    load_balancers: tuple[Key, ...] = ()
    addresses: tuple[AddressRange, ...] = ()
    quotas: tuple[Quota, ...] = ()
    control_plane_usd_per_month: float | None = None
    price_age_days: float | None = None
    """The age of the oldest stale price in its bill."""
    sustained_use_discount_usd_per_month: float = 0
    """What an account that gets it has off the machines. No total counts it."""
    arm_saving_usd_per_month: float | None = None
    autoscaled_usd_per_month: tuple[float | None, float | None] = None, None
    """With every autoscaler at its minimum, and at its maximum."""

    @property
    def has_unknown_zones(self) -> bool:
        """The zones are then placeholders: only their number means anything."""
        return bool(self.zones) and self.zones[0] in UNNAMED_ZONES

    @property
    def compute_usd_per_month(self) -> float:
        return sum(pool.offer.usd_per_month * pool.nodes for pool in self.pools)

    @property
    def disk_usd_per_month(self) -> float | None:
        """The boot disks that have a price. None if none has."""
        priced = [
            p.disk.usd_per_month * p.nodes for p in self.pools if p.disk.usd_per_month is not None
        ]
        return sum(priced) if priced else None

    @property
    def volumes_usd_per_month(self) -> float | None:
        return volumes_usd_per_month(self.volumes)

    @property
    def usd_per_month(self) -> float:
        """The sum of all the parts that have a price."""
        rest = self.disk_usd_per_month, self.volumes_usd_per_month, self.control_plane_usd_per_month
        return self.compute_usd_per_month + sum(filter(None, rest))

    @property
    def ranking_usd_per_month(self) -> float:
        """What plans are compared by, so that none wins because its disks have no price."""
        unpriced = (pool for pool in self.pools if pool.disk.usd_per_month is None)
        disks = sum(pool.disk.ranking_usd_per_month * pool.nodes for pool in unpriced)
        volumes = sum(v.ranking_usd_per_month for v in self.volumes if v.usd_per_month is None)
        return self.usd_per_month + disks + volumes
