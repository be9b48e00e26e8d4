"""A plan and its pools as `catalog.plan` returns them. docs/plan.md describes each attribute."""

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
    interruption_band: str | None


@dataclass(frozen=True)
class StrandedRow(Record):
    workload: str
    pods: int
    cause: str


@dataclass(frozen=True, kw_only=True)
class PoolRow(Record):
    name: str
    instance_type: str
    nodes: int
    nodes_by_zone: Mapping[str, int]
    disk_gib: int
    disk_type: str | None
    workloads: tuple[str, ...]
    is_spot: bool
    plan: str
    is_system: bool
    labels: Mapping[str, str]
    taints: tuple[str, ...]
    pool_usd_per_month: float
    node_usd_per_month: float
    node_loss_share: float
    spot_types: tuple[SpotTypeRow, ...]
    nodes_in_each_zone: tuple[int, ...]
    cpu_score: float | None
    max_nodes: int


@dataclass(frozen=True, kw_only=True)
class PlanRow(Record):
    cloud: str
    region: str
    profile: str
    usd_per_month: float
    compute_usd_per_month: float
    disk_usd_per_month: float | None
    control_plane_usd_per_month: float | None
    hpa_min_usd_per_month: float | None
    hpa_max_usd_per_month: float | None
    arm_saving_usd_per_month: float | None
    current_usd_per_month: float | None
    not_honoured: tuple[str, ...]
    stranded: tuple[StrandedRow, ...]
    has_known_zones: bool
    release: str
    not_priced: tuple[str, ...]
    price_age_days: float | None
    saving_usd_per_month: float | None
    """Against today's bill. None where no saving is claimed."""
    slower_saving_usd_per_month: float | None
    cpu_request_scale: float | None
    volumes_usd_per_month: float | None
    volumes: tuple[Volumes, ...]
    addresses: tuple[AddressRange, ...]
    quotas: tuple[Quota, ...]
    steps: tuple[str, ...]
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
