"""The soft rules by which the scheduler prefers one node to another, for each workload."""

from collections.abc import Sequence
from typing import NamedTuple

from catalog.planning.constraints import Preference
from catalog.planning.filters.base import PodIndex
from catalog.planning.model import Workload
from catalog.planning.scheduling.scores import Term

DEFAULT_SPREADS = (
    Term(is_spread=True, by_zone=False, amount=3),
    Term(is_spread=True, by_zone=True, amount=5),
)
REQUIRED_AFFINITY_WEIGHT = 1
SPREAD_KINDS = ("Deployment", "ReplicaSet", "StatefulSet", "ReplicationController", "Rollout")
"""Other pods, such as a Job's, get the default spreads only if a Service selects them."""


class SoftRule(NamedTuple):
    peers: frozenset[Workload]
    term: Term

    @property
    def by_zone(self) -> bool:
        return self.term.by_zone


def soft_rules(
    workloads: Sequence[Workload], *, spreads_all_pods: bool
) -> dict[Workload, list[SoftRule]]:
    """A pod is drawn or repelled by its own terms, and by those of running pods that name it.

    Without `spreads_all_pods`, only the pods that are sure to be spread have spreads.
    """
    index = PodIndex(workloads)
    rules = {
        each: _spreads(each, index) if spreads_all_pods or _is_surely_spread(each) else []
        for each in workloads
    }
    for workload in workloads:
        for pods, by_zone, weight in workload.preferred_affinity:
            term = Term(is_spread=False, by_zone=by_zone, amount=weight)
            rules[workload].append(SoftRule(index.matching(pods), term))
        for pods, by_zone, weight in (*workload.preferred_affinity, *_required_affinity(workload)):
            term = Term(is_spread=False, by_zone=by_zone, amount=weight)
            for peer in index.matching(pods):
                rules[peer].append(SoftRule(frozenset([workload]), term))
    return rules


def _required_affinity(workload: Workload) -> list[Preference]:
    return [
        Preference(pods, by_zone, REQUIRED_AFFINITY_WEIGHT)
        for by_zone, terms in ((False, workload.host_affinity), (True, workload.zone_affinity))
        for pods in terms
    ]


def _is_surely_spread(workload: Workload) -> bool:
    """Whether the scheduler applies its spreads, and no unknown preference can outweigh them."""
    has_spreads = workload.key[0] in SPREAD_KINDS or bool(workload.soft_spreads)
    return has_spreads and not workload.has_unknown_preferences


def _spreads(workload: Workload, index: PodIndex) -> list[SoftRule]:
    """Any constraint of its own, even a hard one, replaces the default spreads."""
    if workload.soft_spreads or workload.host_spreads or workload.zone_spreads:
        return [
            SoftRule(index.matching(pods), Term(is_spread=True, by_zone=by_zone, amount=skew))
            for pods, by_zone, skew in workload.soft_spreads
        ]
    own = frozenset([workload])
    return [SoftRule(own, term) for term in DEFAULT_SPREADS] if workload.replicas > 1 else []
