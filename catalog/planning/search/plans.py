"""A market's pools as a plan to buy: named, and with all that a buyer must know."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from catalog.planning.model import ClusterPlan, NodeTemplate, Pool, SpotType, Stranded, Workload
from catalog.planning.notes import by_cause
from catalog.planning.offers.markets import Market
from catalog.planning.resources import PODS
from catalog.planning.search.groups import WorkloadGroup, rules_across
from catalog.planning.search.layout import ClusterLayout, lay_out
from catalog.planning.search.pools import PoolSet
from catalog.planning.search.request import ClusterRequest
from catalog.planning.search.spot import interchangeable_types
from catalog.platforms.labels import POOL_NAME_LABELS

NAME_LENGTH = 11
"""The strictest platform allows 12 letters and digits, which leaves one for a number."""


def cheapest_plan(
    workloads: Sequence[Workload],
    market: Market,
    request: ClusterRequest,
    node_cost: Callable[[NodeTemplate], float],
) -> ClusterPlan:
    """Raises NoPlan where the market cannot run the pods."""
    layout = lay_out(workloads, market, request, node_cost)
    stranded, placement, first = Counter[Workload](), [], 0
    for _, (sizer, pools, _) in layout.sets:
        for loss in sizer.losses(pools):
            stranded |= sizer.placement(pools, loss).stranded
        placement += [n._replace(pool=first + n.pool) for n in sizer.placement(pools).nodes()]
        first += len(pools)
    return ClusterPlan(
        market.cloud,
        market.region,
        market.profile,
        layout.zones,
        tuple(_named_pools(layout)),
        request.rules.survive,
        tuple(placement),
        tuple(by_cause((cause, workload.path) for cause, workload in _not_honoured(layout))),
        tuple(Stranded(*each) for each in sorted(stranded.items(), key=lambda s: s[0].key)),
    )


def _named_pools(layout: ClusterLayout) -> Iterator[Pool]:
    all_pods = sum(pool_set.sizer.demand.totals[PODS] for _, pool_set in layout.sets)
    names = Counter[str]()
    for group, pool_set in layout.sets:
        sizer, pools, _ = pool_set
        placements = [sizer.placement(pools, loss) for loss in (None, *sizer.losses(pools))]
        for at, pool in enumerate(pools):
            is_system = pool is layout.system_pool
            name = _name(group, pool, is_system, is_first=group is layout.sets[0][0])
            names[name] += 1
            held = next(filter(None, (each.workloads(at) for each in placements)), set())
            spot_types = interchangeable_types(pool_set, at) if group.is_spot else ()
            yield replace(
                sizer.rules.applied_to(pool),
                name=f"{name}{names[name] if names[name] > 1 else ''}",
                workloads=tuple(sorted(held or group.workloads, key=lambda w: w.path)),
                is_system=is_system,
                node_loss_share=_pods_on_a_node(pool_set, pool) / (all_pods or 1),
                spot_types=tuple(map(SpotType, spot_types)),
            )


def _pods_on_a_node(pool_set: PoolSet, pool: Pool) -> int:
    """The node's share of the scarcest resource, as a number of pods."""
    totals = pool_set.sizer.demand.totals
    capacity = [
        sum(each.template.available[r] * each.nodes for each in pool_set.pools) or 1
        for r in range(len(totals))
    ]
    scarce = max(range(len(totals)), key=lambda r: totals[r] / capacity[r])
    return math.ceil(totals[PODS] * pool.template.available[scarce] / capacity[scarce])


def _not_honoured(layout: ClusterLayout) -> Iterator[tuple[str, Workload]]:
    everything = [w for _, pool_set in layout.sets for w in pool_set.sizer.shapes.pods]
    for _, (sizer, pools, _) in layout.sets:
        for pool in pools:
            yield from pool.template.not_honoured
        inside = set(sizer.shapes.pods)
        for workload in rules_across(sizer.shapes.pods, [w for w in everything if w not in inside]):
            yield "a rule by zone that counts pods of another pool", workload


def _name(group: WorkloadGroup, pool: Pool, is_system: bool, *, is_first: bool) -> str:
    for key in POOL_NAME_LABELS:
        if key in group.labels:
            return group.labels[key]
    if is_system:
        return "system"
    key, value = next(iter(group.labels.items()), ("", ""))
    words = [
        *(resource.rpartition("/")[2] for resource in sorted(group.accelerators)),
        key.rpartition("/")[2] if value in ("", "true") else value,
        "general" if is_first else "",
        "arm" if pool.offer.architecture == "arm64" else "",
        "spot" if group.is_spot else "pinned",
    ]
    plain = (re.sub(r"^[^a-z]+|[^a-z0-9]", "", word.lower()) for word in words)
    return next(filter(None, plain))[:NAME_LENGTH]
