"""The platform's own Deployments, such as DNS: how many pods they have, and which pool has them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from catalog.common.quantity import MIB
from catalog.planning.constraints import Requirement, Taint, Toleration
from catalog.planning.model import ClusterPlan, Offer, Pool, Workload
from catalog.planning.resources import VOLUMES, ceil_div
from catalog.planning.search.groups import WorkloadGroup
from catalog.platforms import platform_of
from catalog.platforms.deployments import DEPLOYMENTS, ClusterSize
from catalog.platforms.generic import SystemPool

REQUESTED_ON_A_NODE, SPARE_NODES = 4, 2
"""Cores and nodes, for the first guess at a cluster's size. A guess that is too small costs a
second search, and one that is too large adds at most 0.4% to a large cluster's requests."""


def with_platform_pods(
    workloads: Sequence[Workload], offer: Offer, size: ClusterSize
) -> list[Workload]:
    """The pods of a cluster of that size on the offer's platform.

    The input's copy of one of its Deployments replaces our estimate, and another platform's is
    left out, as when today's pods are planned for another cloud.
    """
    if not (native := DEPLOYMENTS.get(offer.platform)):
        return list(workloads)
    every = [each for listed in DEPLOYMENTS.values() for each in listed]
    namespaces = {each.namespace for each in every}
    copies = [w for w in workloads if w.key[1] in namespaces and not w.is_daemon]
    foreign = {
        w
        for w in copies
        if any(each.is_(w.key) for each in every) and not any(each.is_(w.key) for each in native)
    }
    kept = [workload for workload in workloads if workload not in foreign]
    if all(workload.is_daemon for workload in kept):
        kept = list(workloads)
    has_volumes = any(VOLUMES in workload.other_requests for workload in kept)
    return kept + [
        Workload(
            (each.kind, each.namespace, each.name),
            each.replicas(size),
            each.cpu_millicores,
            each.memory_mib * MIB,
            is_platform_pod=True,
        )
        for each in native
        if each.except_profile != offer.profile
        and (has_volumes or not each.only_for_volumes)
        and not any(each.is_(workload.key) for workload in copies)
    ]


def plan_with_platform_pods(
    workloads: Sequence[Workload],
    offer: Offer,
    zones: int,
    search: Callable[[Sequence[Workload]], ClusterPlan],
) -> ClusterPlan:
    """Some of them grow with the cluster, so it searches again if the plan outgrows the guess."""
    cores = ceil_div(sum(w.cpu * w.replicas for w in workloads if not w.is_daemon), 1000)
    size = ClusterSize(max(zones, ceil_div(cores, REQUESTED_ON_A_NODE) + SPARE_NODES), 2 * cores)
    pods = with_platform_pods(workloads, offer, size)
    while True:
        plan = search(pods)
        size = ClusterSize(
            max(size.nodes, sum(pool.nodes for pool in plan.pools)),
            max(size.cores, sum(pool.nodes * pool.offer.vcpus for pool in plan.pools)),
        )
        counted, pods = pods, with_platform_pods(workloads, offer, size)
        if [each.replicas for each in pods] == [each.replicas for each in counted]:
            return replace(plan, pools=tuple(map(_without_system_label, plan.pools)))


def _without_system_label(pool: Pool) -> Pool:
    """`hosting` adds it to model their preference. The platform sets it, so no plan need."""
    system = platform_of(pool.offer).system_pool
    if not (system and all(workload.is_platform_pod for workload in pool.workloads)):
        return pool
    labels = dict(label for label in pool.labels.items() if label != system.label)
    return replace(pool, template=replace(pool.template, labels=labels))


def host_group(
    groups: Sequence[WorkloadGroup],
    taints: Mapping[WorkloadGroup, tuple[Taint, ...]],
    system_group: WorkloadGroup | None,
) -> WorkloadGroup:
    """The system pool, or else the most general pool without taints. None is added for them."""
    return system_group or next(group for group in groups if not taints[group])


def hosting(
    group: WorkloadGroup,
    pods: Sequence[Workload],
    taints: tuple[Taint, ...],
    system: SystemPool | None,
) -> WorkloadGroup:
    """The group with the platform's pods. They prefer a system pool that is theirs alone."""
    if not pods:
        return group
    added = {taint for offer in group.offers for taint in offer.accelerator_taints}
    tolerations = tuple(Toleration(*taint) for taint in sorted(added.union(taints)))
    placed = [replace(pod, tolerations=tolerations) for pod in pods]
    if group.workloads or not system:
        return replace(group, workloads=[*group.workloads, *placed])
    key, value = system.label
    selector = ((Requirement(key, "In", (value,)),),)
    placed = [replace(pod, selector=selector) for pod in placed]
    return replace(group, workloads=placed, labels={key: value})
