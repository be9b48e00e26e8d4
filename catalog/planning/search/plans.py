"""A market's pools as a plan to buy: named, and with all that a buyer must know."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from catalog.planning.model import ClusterPlan, NodeTemplate, Pool, SpotType, Stranded, Workload
from catalog.planning.notes import by_cause
from catalog.planning.offers.markets import Market
from catalog.planning.resources import PODS, fits
from catalog.planning.search.groups import WorkloadGroup
from catalog.planning.search.layout import lay_out
from catalog.planning.search.request import ClusterRequest
from catalog.planning.search.spot import interchangeable_types
from catalog.planning.search.together import DEPENDS_ON_ORDER, GroupPools, SizedCluster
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
    sized = layout.sized
    pools = tuple(_named_pools(sized.groups))
    return ClusterPlan(
        market.cloud,
        market.region,
        market.profile,
        layout.zones,
        pools,
        request.rules.survive,
        tuple(sized.replay.placement(pools)) if request.lists_placement else (),
        tuple(by_cause((cause, workload.path) for cause, workload in _not_honoured(sized))),
        tuple(Stranded(*each) for each in sorted(sized.stranded.items(), key=lambda s: s[0].key)),
    )


def _named_pools(groups: Sequence[GroupPools]) -> Iterator[Pool]:
    all_pods = sum(workload.replicas for each in groups for workload in each.group.workloads)
    names = Counter[str]()
    for group, search, pools in groups:
        packer = search.sizer.packer
        system_pool = search.system_pool.among(pools) if search.system_pool else None
        for at, pool in enumerate(pools):
            name = _name(group, pool, pool is system_pool, is_first=group is groups[0].group)
            names[name] += 1
            requests, available = packer.templates.resources.requests, pool.template.available
            held = (workload for workload in group.workloads if fits(requests[workload], available))
            spot_types = interchangeable_types(search, pools, at) if group.is_spot else ()
            yield replace(
                packer.rules.applied_to(pool),
                name=f"{name}{names[name] if names[name] > 1 else ''}",
                workloads=tuple(sorted(held, key=lambda workload: workload.path)),
                is_system=pool is system_pool,
                node_loss_share=_pods_on_a_node(packer.demand.totals, pools, pool)
                / (all_pods or 1),
                spot_types=tuple(map(SpotType, spot_types)),
            )


def _pods_on_a_node(totals: Sequence[int], pools: Sequence[Pool], pool: Pool) -> int:
    """The node's share of the scarcest resource, as a number of pods."""
    capacity = [
        sum(each.template.available[r] * each.nodes for each in pools) or 1
        for r in range(len(totals))
    ]
    scarce = max(range(len(totals)), key=lambda r: totals[r] / capacity[r])
    return math.ceil(totals[PODS] * pool.template.available[scarce] / capacity[scarce])


def _not_honoured(sized: SizedCluster) -> Iterator[tuple[str, Workload]]:
    for each in sized.groups:
        for pool in each.pools:
            yield from pool.template.not_honoured
    yield from ((DEPENDS_ON_ORDER, w) for w in sorted(sized.replay.excused, key=lambda w: w.key))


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
