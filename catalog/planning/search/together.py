"""Sizes each group's pools by itself, and then all of them as the one cluster that they are.

A pod may land in another group's pool, and a spread counts that pool's nodes. So pools that pass
apart can fail together. The group whose pod is left Pending is then sized again beside the others.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from catalog.planning.model import NodeTemplate, Pool, Survive, Workload
from catalog.planning.packing.sizing import NO_COUNT_WORKS, PoolSizer
from catalog.planning.rules import PoolRules
from catalog.planning.scheduling.replay import Replay
from catalog.planning.scheduling.sizing import ReplaySizer
from catalog.planning.search.groups import WorkloadGroup
from catalog.planning.search.needs import why_none
from catalog.planning.search.pools import PoolSearch
from catalog.planning.search.request import ClusterRequest, NoPlan
from catalog.planning.templates import Templates
from catalog.platforms.generic import SystemPool
from catalog.platforms.labels import POOL_LABELS

DEPENDS_ON_ORDER = (
    "rules between pods that no number of nodes meets in every order of creation and after the loss"
)
MOST_RESIZINGS = 4
"""Of one group, before its Pending pod is put down to its rules."""


class GroupRequest(NamedTuple):
    group: WorkloadGroup
    rules: PoolRules
    system_pool: SystemPool | None
    """Set if one of the group's pools must be the system pool."""


class GroupPools(NamedTuple):
    group: WorkloadGroup
    search: PoolSearch
    pools: list[Pool]


@dataclass(frozen=True)
class SizedCluster:
    groups: list[GroupPools]
    replay: Replay
    """Of all the pods. Its `excused` ones get a node only if they are created in time."""
    stranded: Counter[Workload]


def size_together(
    workloads: Sequence[Workload],
    requests: Sequence[GroupRequest],
    request: ClusterRequest,
    node_cost: Callable[[NodeTemplate], float],
) -> SizedCluster:
    """Raises NoPlan if some group's pods cannot run."""
    daemons = [workload for workload in workloads if workload.is_daemon]
    groups, spare_pools = [], request.max_pools - len(requests)
    for group, own_rules, system_pool in requests:
        packer = PoolSizer([*group.workloads, *daemons], own_rules)
        is_one_named_pool = not group.labels.keys().isdisjoint(POOL_LABELS)
        search = PoolSearch(
            _usable_types(group, packer),
            ReplaySizer(packer, Replay(packer.templates, request.effort)),
            node_cost,
            spare_pools > 0 and bool(group.workloads) and not is_one_named_pool,
            system_pool,
        )
        groups.append(GroupPools(group, *best_excusing(search)))
        spare_pools -= len(groups[-1].pools) - 1

    excused = frozenset().union(*(each.search.sizer.replay.excused for each in groups))
    replay = Replay(Templates(workloads, request.rules), request.effort, excused)
    if replay.are_independent([(each.group.workloads, each.pools) for each in groups]):
        stranded = (each.search.sizer.stranded(each.pools) for each in groups)
        return SizedCluster(groups, replay, sum(stranded, Counter[Workload]()))
    return _resized(groups, replay)


def best_excusing(search: PoolSearch) -> tuple[PoolSearch, list[Pool]]:
    """The best pools, and the search that found them.

    Some rules fail in some orders on any number of nodes: pods that avoid the zones of others find
    none if those came first. Such a workload is excused from its rules, and the plan says so.
    """
    while not (pools := search.best()):
        sizer, pending = search.sizer, search.sizer.last_pending
        if not pending or pending in sizer.replay.excused:
            raise NoPlan(f"{NO_COUNT_WORKS}.")
        replay = sizer.replay.excusing(pending)
        search = replace(search, sizer=ReplaySizer(sizer.packer, replay, sizer.beside))
    return search, pools


def _resized(groups: list[GroupPools], replay: Replay) -> SizedCluster:
    resizings = Counter[int]()
    while True:
        outcome = replay.confirm([pool for each in groups for pool in each.pools])
        if not (pending := outcome.pending):
            return SizedCluster(groups, replay, outcome.stranded)
        at = next(at for at, each in enumerate(groups) if pending in each.group.workloads)
        resizings[at] += 1
        if resizings[at] > MOST_RESIZINGS:
            if pending in replay.excused or not replay.templates.peer_rules[pending]:
                raise NoPlan(f"No pools leave {pending.title} a node in every order of creation.")
            replay, resizings[at] = replay.excusing(pending), 0
        group, search, pools = groups[at]
        others = [pool for each in groups if each.group is not group for pool in each.pools]
        sizer = ReplaySizer(search.sizer.packer, replay, others)
        search, pools = best_excusing(replace(search, sizer=sizer, may_split=len(pools) > 1))
        groups[at], replay = GroupPools(group, search, pools), search.sizer.replay


def _usable_types(group: WorkloadGroup, packer: PoolSizer) -> list[NodeTemplate]:
    """The main pools must span all zones. Others need one, or two to survive a zone's loss."""
    judged = [packer.template(offer) for offer in group.offers]
    usable = [each for each in judged if not each.refusal and min(each.available) >= 0]
    widest = max((len(template.zones) for template in usable), default=0)
    if not packer.rules.fills_every_zone:
        widest = min(widest, 2 if packer.rules.survive is Survive.zone else 1)
    usable = [template for template in usable if len(template.zones) >= widest]
    if all(template.shortage for template in usable):
        raise NoPlan(why_none([each for each in judged if each.refusal or each.shortage]))
    return usable


def replayed_pool(template: NodeTemplate, packer: PoolSizer) -> tuple[Pool, frozenset[Workload]]:
    """The smallest pool of one type that passes the replay, and the workloads that it excuses."""
    sizer = ReplaySizer(packer, Replay(packer.templates))
    search, (pool,) = best_excusing(PoolSearch([template], sizer, lambda _: 1))
    return pool, search.sizer.replay.excused
