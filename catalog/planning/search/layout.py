"""The pools of one market: groups the workloads, and searches for each group's pools."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from catalog.planning.constraints import UNNAMED_ZONES, Taint
from catalog.planning.model import NodeTemplate, Survive, Workload
from catalog.planning.offers.markets import Market, is_for_production
from catalog.planning.rules import PoolRules
from catalog.planning.search.groups import WorkloadGroup, group_workloads, merge_down
from catalog.planning.search.needs import choose_zones, pool_needs
from catalog.planning.search.platform_pods import host_group, hosting
from catalog.planning.search.request import ClusterRequest, NoPlan, TooManyPools
from catalog.planning.search.together import GroupRequest, SizedCluster, size_together
from catalog.platforms.generic import SystemPool


@dataclass(frozen=True)
class ClusterLayout:
    zones: tuple[str, ...]
    sized: SizedCluster


def lay_out(
    workloads: Sequence[Workload],
    market: Market,
    request: ClusterRequest,
    node_cost: Callable[[NodeTemplate], float],
) -> ClusterLayout:
    """Raises NoPlan where the market cannot run the pods."""
    platform_pods = [workload for workload in workloads if workload.is_platform_pod]
    given = [workload for workload in workloads if not workload.is_platform_pod]
    needs = pool_needs([workload for workload in given if not workload.is_daemon], market, request)
    zones = choose_zones(needs, market, request)
    if request.rules.survive is Survive.zone and len(zones) < 2:
        raise NoPlan("`survive=zone` needs two zones or more.")
    try:
        groups, system_group = _with_system_pool(
            group_workloads(needs, zones), market, request, zones
        )
    except TooManyPools:
        if request.shares_accelerators:
            raise
        return lay_out(workloads, market, replace(request, shares_accelerators=True), node_cost)
    taints = _taints(groups, market.platform.system_pool)
    requests, host = [], host_group(groups, taints, system_group)
    for group in groups:
        rules = _rules(group, groups, taints, zones, request.rules)
        system_pool = market.platform.system_pool if group is system_group else None
        if system_pool:
            rules = replace(rules, min_nodes=max(rules.min_nodes, system_pool.least_nodes))
        if group is host:
            group = hosting(group, platform_pods, taints[group], system_pool)
            rules = replace(rules, node_labels=group.labels | dict(rules.node_labels))
            given += [workload for workload in group.workloads if workload.is_platform_pod]
        requests.append(GroupRequest(group, rules, system_pool))
    sized = size_together(given, requests, request, node_cost)
    return ClusterLayout(zones, sized)


def _with_system_pool(
    groups: list[WorkloadGroup], market: Market, request: ClusterRequest, zones: tuple[str, ...]
) -> tuple[list[WorkloadGroup], WorkloadGroup | None]:
    """Returns the groups and the one whose pools include the system pool, if the platform has one.

    That is the general group if possible, since a pool for the platform alone costs more nodes.
    """
    sample, system = market.listed[0], market.platform.system_pool
    merged = merge_down(groups, request.max_pools)
    if system is None:
        return merged, None
    for group in sorted(merged, key=lambda group: system.label not in group.labels.items()):
        is_open = (
            system.label in group.labels.items()
            or group.is_merged
            or not (group.labels or group.accelerators)
        )
        if is_open and not sample.is_karpenter and any(map(system.takes, group.offers)):
            return merged, group
    offers = [
        offer
        for offer in market.system_offers()
        if system.takes(offer)
        and is_for_production(offer, request.node_filter, request.min_vcpus)
        and offer.architecture == "amd64"
        and not offer.has_accelerator
    ]
    if not offers:
        raise NoPlan(f"No priced type here can be {market.platform.title}'s system pool.")
    alone = WorkloadGroup([], offers, zones, {}, frozenset())
    return [*merge_down(merged, request.max_pools, reserved=1), alone], alone


def _taints(
    groups: list[WorkloadGroup], system: SystemPool | None
) -> dict[WorkloadGroup, tuple[Taint, ...]]:
    """If every pool would be tainted, the first is not, so that DNS and other add-ons can run."""
    taints = {
        group: (system.taint,) if system and not group.workloads else group.taints()
        for group in groups
    }
    if all(group.workloads and taints[group] for group in groups):
        taints[groups[0]] = ()
    return taints


def _rules(
    group: WorkloadGroup,
    groups: list[WorkloadGroup],
    taints: dict[WorkloadGroup, tuple[Taint, ...]],
    zones: tuple[str, ...],
    shared: PoolRules,
) -> PoolRules:
    offered = {zone for offer in group.offers for zone in offer.zones}.union(UNNAMED_ZONES)
    if zones and not group.zones:
        title = group.workloads[0].title
        raise NoPlan(f"{title} selects none of the zones {', '.join(zones)}.")
    is_main = group is groups[0] and not group.accelerators
    return replace(
        shared,
        node_labels=group.labels | dict(shared.node_labels),
        taints=taints[group],
        zones=tuple(zone for zone in group.zones if zone in offered),
        min_nodes=shared.min_nodes if group is groups[0] else 1,
        fills_every_zone=is_main,
        has_other_pools=len(groups) > 1,
    )
