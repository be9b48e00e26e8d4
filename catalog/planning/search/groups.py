"""Which workloads share pools. Those with accelerators or a narrow node selector get their own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from catalog.planning.constraints import Taint
from catalog.planning.filters.base import PodIndex
from catalog.planning.filters.inter_pod_affinity import affinity_peers
from catalog.planning.model import Offer, Workload
from catalog.planning.search.needs import PoolNeeds
from catalog.planning.search.request import TooManyPools

SHARED_PART = 0.5
"""A workload joins a group only if its selector leaves the group this share of its node types."""


@dataclass(frozen=True, eq=False)
class WorkloadGroup:
    workloads: list[Workload]
    offers: list[Offer]
    zones: tuple[str, ...]
    """The cluster's zones that its selectors allow."""
    labels: dict[str, str]
    accelerators: frozenset[str]
    is_merged: bool = False
    """It joins groups that would be apart but for `max_pools`."""

    @property
    def is_spot(self) -> bool:
        return self.offers[0].is_spot

    def taints(self) -> tuple[Taint, ...]:
        """Taints for its accelerators and labels, as far as all its pods tolerate them."""
        possible = [Taint(resource, "present") for resource in sorted(self.accelerators)]
        for workload in self.workloads[:1]:
            for key, value in workload.tolerations:
                if key and (key in self.labels or value in self.labels.values()):
                    possible.append(Taint(key, self.labels[key] if value is None else value))
        return tuple(t for t in possible if all(w.tolerates(t) for w in self.workloads))

    def joined(self, other: "WorkloadGroup") -> "WorkloadGroup | None":
        """Both groups as one, or None if no single pool could serve both."""
        theirs = {id(offer) for offer in other.offers}
        offers = [offer for offer in self.offers if id(offer) in theirs]
        if not offers or self.labels | other.labels != other.labels | self.labels:
            return None
        return WorkloadGroup(
            self.workloads + other.workloads,
            offers,
            tuple(sorted({*self.zones, *other.zones})),
            self.labels | other.labels,
            self.accelerators | other.accelerators,
            self.is_merged or other.is_merged,
        )


def group_workloads(needs: Sequence[PoolNeeds], zones: tuple[str, ...]) -> list[WorkloadGroup]:
    """The most general group comes first."""
    alone = [
        WorkloadGroup(
            each.workloads,
            each.offers,
            tuple(zone for zone in zones if zone not in each.excluded_zones),
            each.labels,
            each.accelerators,
        )
        for each in needs
    ]
    alone.sort(key=lambda g: (bool(g.accelerators), len(g.labels), -len(g.zones), -len(g.offers)))
    groups: list[WorkloadGroup] = []
    widths: list[int] = []
    for new in alone:
        for at, group in enumerate(groups):
            joined = group.joined(new) if _kind(group) == _kind(new) else None
            if joined and len(joined.offers) >= SHARED_PART * widths[at]:
                groups[at] = joined
                break
        else:
            groups.append(new)
            widths.append(len(new.offers))
    return _with_peers(groups)


def _with_peers(groups: list[WorkloadGroup]) -> list[WorkloadGroup]:
    """Pods that must share a node must share a pool, if one can serve them."""
    index = PodIndex([workload for group in groups for workload in group.workloads])
    for workload in (each for each in index.workloads if each.host_affinity):
        peers = affinity_peers(workload, index)
        own = next(group for group in groups if workload in group.workloads)
        holders = [group for group in groups if not peers.isdisjoint(group.workloads)]
        for other in holders if own not in holders else ():
            first, second = sorted((own, other), key=groups.index)
            if joined := first.joined(second):
                groups = [joined if g is first else g for g in groups if g is not second]
                break
    return groups


def _kind(group: WorkloadGroup) -> tuple[object, ...]:
    return group.accelerators, group.labels, group.zones


def merge_down(groups: list[WorkloadGroup], most: int, reserved: int = 0) -> list[WorkloadGroup]:
    """Joins the most similar groups until they fit `most` pools, less `reserved` system pools."""
    groups = list(groups)
    while len(groups) + reserved > most:
        pairs = [(a, b, joined) for a, b in combinations(groups, 2) if (joined := a.joined(b))]
        if not pairs:
            system = ", with the system pool" if reserved else ""
            raise TooManyPools(
                f"The pods need {len(groups) + reserved} pools{system}. Raise `max_pools=`."
            )
        first, second, joined = max(
            pairs, key=lambda p: (p[0].accelerators == p[1].accelerators, len(p[2].offers))
        )
        groups[groups.index(first)] = replace(joined, is_merged=True)
        groups.remove(second)
    return groups
