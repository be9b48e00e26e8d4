"""How far a plan's own pools must grow when every autoscaler is at its maximum."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from catalog.common.wording import first_few
from catalog.planning.constraints import Zone
from catalog.planning.model import ClusterPlan, Key, Pool, Workload
from catalog.planning.summaries import MOST_NAMED

Search = Callable[[Sequence[Workload], frozenset[str] | None], ClusterPlan | None]
"""Plans some workloads on the given types, or on any."""


def grown(plan: ClusterPlan, peak: Sequence[Workload], search: Search) -> ClusterPlan:
    """The plan with each pool's `peak_nodes`, and its bill at both ends."""
    largest = search(peak, _types(plan.pools)) or search(peak, None)
    if largest is None:
        return _unable_to_grow(plan)
    by_homes = defaultdict[tuple[Pool, ...], list[Pool]](list)
    for pool in largest.pools:
        by_homes[_homes(pool, plan.pools)].append(pool)
    nodes, lacking = Counter[Pool](), by_homes.pop((), [])
    for homes, wanted in by_homes.items():
        if (needed := _nodes_in(homes, wanted, peak, search)) is None:
            return _unable_to_grow(plan)
        nodes += needed
    pools = tuple(replace(pool, peak_nodes=max(pool.nodes, nodes[pool])) for pool in plan.pools)
    added = sum((pool.peak_nodes - pool.nodes) * pool.node_usd_per_month for pool in pools)
    added += sum(pool.nodes * pool.node_usd_per_month for pool in lacking)
    added += (largest.volumes_usd_per_month or 0) - (plan.volumes_usd_per_month or 0)
    return replace(
        plan,
        pools=pools,
        steps=(*plan.steps, *map(_add_pool, lacking)),
        autoscaled_usd_per_month=(plan.usd_per_month, plan.usd_per_month + added),
    )


def _nodes_in(
    homes: Sequence[Pool], wanted: Sequence[Pool], peak: Sequence[Workload], search: Search
) -> Counter[Pool] | None:
    """The nodes that the planned pools `homes` need, to do the work of the pools `wanted`.

    The search may have chosen types or zones that those pools do not have. It then runs again.
    """
    keys = set[Key]().union(*map(_keys, (*homes, *wanted)))
    pods = [each for each in peak if each.is_daemon or each.key in keys]
    same = [(pool, _of_its_type(pool, homes)) for pool in wanted]
    lacks_zones = any(map(_needs_its_zones, pods)) and not all(
        home and home.nodes_by_zone.keys() == pool.nodes_by_zone.keys() for pool, home in same
    )
    if lacks_zones and (nodes := _in_every_zone(homes, pods, search)):
        return nodes
    if not all(home for _, home in same):
        if (alone := search(pods, _types(homes))) is None:
            return None
        same = [(pool, _of_its_type(pool, _homes(pool, homes))) for pool in alone.pools]
    return Counter({home: sum(p.nodes for p, its in same if its is home) for home in homes})


def _needs_its_zones(workload: Workload) -> bool:
    return bool(workload.zone_spreads or workload.zone_anti_affinity or workload.disks)


def _in_every_zone(
    homes: Sequence[Pool], pods: Sequence[Workload], search: Search
) -> Counter[Pool] | None:
    """Gives each zone a pool that can hold its share of the pods. A pool grows evenly."""
    nodes, uncovered = Counter[Pool](), {zone for home in homes for zone in home.nodes_by_zone}
    for home in sorted(homes, key=lambda home: -len(home.nodes_by_zone)):
        if uncovered & home.nodes_by_zone.keys() and (alone := search(pods, _types([home]))):
            by_zone = Counter[Zone]()
            for pool in filter(_keys, alone.pools):
                by_zone.update(pool.nodes_by_zone)
            nodes[home] = max(by_zone.values(), default=0) * len(home.nodes_by_zone)
            uncovered -= home.nodes_by_zone.keys()
    return None if uncovered else nodes


def _unable_to_grow(plan: ClusterPlan) -> ClusterPlan:
    return replace(
        plan,
        not_honoured=(*plan.not_honoured, "the autoscalers' maximum, which these pools cannot run"),
        autoscaled_usd_per_month=(plan.usd_per_month, None),
    )


def _types(pools: Sequence[Pool]) -> frozenset[str]:
    return frozenset(pool.offer.instance_type for pool in pools)


def _keys(pool: Pool) -> set[Key]:
    """The platform's own pods run on any pool, so they do not say which one it is."""
    return {each.key for each in pool.workloads if not each.is_platform_pod}


def _homes(pool: Pool, planned: Sequence[Pool]) -> tuple[Pool, ...]:
    """The planned pools that have the same pods, or else the same labels and taints."""
    keys = _keys(pool)
    sharing = tuple(each for each in planned if keys & _keys(each))
    return sharing or tuple(
        each
        for each in planned
        if (each.labels, each.taints, each.offer.has_accelerator)
        == (pool.labels, pool.taints, pool.offer.has_accelerator)
    )


def _of_its_type(pool: Pool, homes: Sequence[Pool]) -> Pool | None:
    same = [each for each in homes if each.offer.instance_type == pool.offer.instance_type]
    return min(same, key=lambda each: each.name != pool.name, default=None)


def _add_pool(pool: Pool) -> str:
    titles = first_few((each.title for each in pool.workloads), MOST_NAMED)
    return (
        f"Add a pool for {titles}, which no pool here can run once it scales up from zero: up to "
        f"{pool.nodes} × {pool.offer.instance_type}. `hpa=max` plans it."
    )
