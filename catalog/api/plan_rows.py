"""A plan and its pools as `catalog.plan` returns them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from catalog.common.records import NOT_IN_RECORD, Record
from catalog.planning import summaries
from catalog.planning.bill.current import CurrentBill
from catalog.planning.bill.saving import saving
from catalog.planning.cpu_speed import Choice
from catalog.planning.line_items import AddressRange, Quota, Volumes
from catalog.planning.model import ClusterPlan, Pool, Workload

DECIMALS = 6  # Hides the rounding error that sums of floats leave.


@dataclass(frozen=True)
class SpotTypeRow(Record):
    instance_type: str
    usd_per_month: float | None
    """For one node, without its disk."""
    interruption_band: str | None


@dataclass(frozen=True)
class StrandedRow(Record):
    workload: str
    pods: int
    """The most that one failure strands."""
    cause: str
    """`topology_spread`, `zone_anti_affinity`, `zonal_volume` or `zone`."""


@dataclass(frozen=True, kw_only=True)
class PoolRow(Record):
    """Nodes of one type to create together."""

    name: str
    instance_type: str
    nodes: int
    nodes_by_zone: Mapping[str, int]
    disk_gib: int
    disk_type: str | None
    workloads: tuple[str, ...]
    """Such as `default/Deployment/web`. A workload may be in several pools."""
    is_spot: bool
    plan: str
    """The pricing plan, as in `rates`."""
    is_system: bool
    labels: Mapping[str, str]
    """Only those that your pods select on."""
    taints: tuple[str, ...]
    pool_usd_per_month: float
    """With its boot disks."""
    node_usd_per_month: float
    """The cost of one more node, with its boot disk."""
    node_loss_share: float
    """The share of all pods that go down with one node, if they are spread evenly."""
    spot_types: tuple[SpotTypeRow, ...]
    """The other types that a spot pool may use."""
    nodes_in_each_zone: tuple[int, ...]
    """Use this where the zones have no names."""
    cpu_score: float | None
    max_nodes: int
    """Its nodes with every autoscaler at its maximum, and one more for an upgrade."""


@dataclass(frozen=True, kw_only=True)
class PlanRow(Record):
    """The cheapest cluster in one region, under the cheapest profile asked for."""

    cloud: str
    region: str
    profile: str
    usd_per_month: float
    """The sum for machines, boot disks, volumes and the control plane."""
    compute_usd_per_month: float
    disk_usd_per_month: float | None
    control_plane_usd_per_month: float | None
    hpa_min_usd_per_month: float | None
    """The bill with every autoscaler at its minimum. None without autoscalers."""
    hpa_max_usd_per_month: float | None
    """The same at their maximum."""
    arm_saving_usd_per_month: float | None
    """An estimate of what allowing Arm would save."""
    current_usd_per_month: float | None
    """Today's bill, with `current`."""
    not_honoured: tuple[str, ...]
    """Each hard requirement that could not be evaluated, with its workloads."""
    stranded: tuple[StrandedRow, ...]
    """The workloads whose pods a failure can leave without a node in their zone."""
    has_known_zones: bool
    release: str
    not_priced: tuple[str, ...]
    """What the plan needs and its total lacks, such as a load balancer."""
    price_age_days: float | None
    """The age of the oldest stale price in the bill. None if all are fresh."""
    saving_usd_per_month: float | None
    """Against today's bill. None where no saving is claimed."""
    slower_saving_usd_per_month: float | None
    """What CPUs slower than today's would save on top."""
    cpu_request_scale: float | None
    """With `cpu_like`, what to multiply the pods' CPU requests by."""
    volumes_usd_per_month: float | None
    volumes: tuple[Volumes, ...]
    addresses: tuple[AddressRange, ...]
    quotas: tuple[Quota, ...]
    steps: tuple[str, ...]
    """What you must do beside creating the pools."""
    pools: tuple[PoolRow, ...]

    cluster: ClusterPlan = field(metadata=NOT_IN_RECORD, repr=False, compare=False)
    against_today: str | None = field(metadata=NOT_IN_RECORD, repr=False, compare=False)
    cpu_remarks: tuple[str, ...] = field(metadata=NOT_IN_RECORD, repr=False, compare=False)


def plan_row(
    choice: Choice, today: CurrentBill | None, workloads: Sequence[Workload], release: str
) -> PlanRow:
    plan = choice.plan
    saved = saving(plan, today, workloads, may_be_slower=bool(choice.caveat)) if today else None
    least, most = plan.autoscaled_usd_per_month
    return PlanRow(
        cloud=plan.cloud,
        region=plan.region,
        profile=plan.profile,
        usd_per_month=round(plan.usd_per_month, DECIMALS),
        compute_usd_per_month=round(plan.compute_usd_per_month, DECIMALS),
        disk_usd_per_month=_rounded(plan.disk_usd_per_month),
        control_plane_usd_per_month=_rounded(plan.control_plane_usd_per_month),
        hpa_min_usd_per_month=_rounded(least),
        hpa_max_usd_per_month=_rounded(most),
        arm_saving_usd_per_month=_rounded(plan.arm_saving_usd_per_month),
        current_usd_per_month=_rounded(today.usd_per_month) if today else None,
        not_honoured=plan.not_honoured,
        stranded=tuple(StrandedRow(s.workload.path, s.pods, s.cause) for s in plan.stranded),
        has_known_zones=not plan.has_unknown_zones,
        release=release,
        not_priced=tuple(summaries.not_priced(plan)),
        price_age_days=plan.price_age_days,
        saving_usd_per_month=_rounded(saved.usd_per_month) if saved else None,
        slower_saving_usd_per_month=_rounded(choice.slower_saving_usd_per_month),
        cpu_request_scale=choice.scale.factor if choice.scale else None,
        volumes_usd_per_month=_rounded(plan.volumes_usd_per_month),
        volumes=plan.volumes,
        addresses=plan.addresses,
        quotas=plan.quotas,
        steps=tuple(summaries.steps(plan)),
        pools=tuple(_pool_row(pool, plan.zones) for pool in plan.pools),
        cluster=plan,
        against_today=saved.sentence if saved else None,
        cpu_remarks=tuple(choice.remarks()),
    )


def _pool_row(pool: Pool, zones: Sequence[str]) -> PoolRow:
    offer = pool.offer
    return PoolRow(
        name=pool.name,
        instance_type=offer.instance_type,
        nodes=pool.nodes,
        nodes_by_zone={zone: pool.nodes_by_zone[zone] for zone in pool.zones},
        disk_gib=pool.disk_gib,
        disk_type=pool.disk.disk_type,
        workloads=tuple(workload.path for workload in pool.workloads),
        is_spot=offer.is_spot,
        plan=offer.pricing_plan or ("spot" if offer.is_spot else "on_demand"),
        is_system=pool.is_system,
        labels=pool.labels,
        taints=tuple(map(str, pool.taints)),
        pool_usd_per_month=round(pool.node_usd_per_month * pool.nodes, DECIMALS),
        node_usd_per_month=round(pool.node_usd_per_month, DECIMALS),
        node_loss_share=round(pool.node_loss_share, 4),
        spot_types=tuple(
            SpotTypeRow(each.instance_type, _rounded(each.usd_per_month), band)
            for each, band in pool.spot_types
        ),
        nodes_in_each_zone=tuple(pool.nodes_by_zone.get(zone, 0) for zone in zones),
        cpu_score=offer.cpu_score,
        max_nodes=pool.max_nodes,
    )


def _rounded(amount: float | None) -> float | None:
    return None if amount is None else round(amount, DECIMALS)
