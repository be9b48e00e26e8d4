"""How far a plan's own pools must grow when every autoscaler is at its maximum."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from catalog.common.wording import first_few
from catalog.planning.model import ClusterPlan, Key, Pool, Workload
from catalog.planning.summaries import MOST_NAMED

Search = Callable[[Sequence[Workload], frozenset[str] | None], ClusterPlan | None]
"""Plans some workloads on the given types, or on any."""


def grown(plan: ClusterPlan, peak: Sequence[Workload], search: Search) -> ClusterPlan:
    """The plan with each pool's `peak_nodes`, and its bill at both ends."""
    largest = search(peak, _types(plan.pools)) or search(peak, None)
    if largest is None:
        return _unable_to_grow(plan)
    nodes, lacking = Counter[Pool](), []
    misplaced: dict[tuple[Pool, ...], set[Key]] = {}
    for pool in largest.pools:
        homes = _homes(pool, plan.pools)
        if home := _of_its_type(pool, homes):
            nodes[home] += pool.nodes
        elif homes:
            misplaced.setdefault(homes, set()).update(_keys(pool), *map(_keys, homes))
        else:
            lacking.append(pool)
    # The search moved these pods to a type that their own pools do not have.
    for homes, keys in misplaced.items():
        alone = search([each for each in peak if each.is_daemon or each.key in keys], _types(homes))
        if alone is None:
            return _unable_to_grow(plan)
        for home in homes:
            same = (p.nodes for p in alone.pools if _of_its_type(p, _homes(p, homes)) is home)
            nodes[home] = max(nodes[home], sum(same))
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
