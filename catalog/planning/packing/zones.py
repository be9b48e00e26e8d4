"""Gives a zone to each pod whose zone matters, one pod at a time as the scheduler does."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from catalog.planning.constraints import PodSelector, Spread, Zone
from catalog.planning.model import Workload
from catalog.planning.packing.shapes import PodShapes
from catalog.planning.resources import VOLUMES


class ZoneChoices(NamedTuple):
    """The zones that matter to one workload."""

    usable: tuple[Zone, ...]
    """The zones with a node that it can run on."""
    domains: tuple[tuple[Zone, ...], ...]
    """The zones that each of its topology spreads counts."""


class ZoneShortfall(NamedTuple):
    workload: Workload
    placed: int


ZoneSplit = dict[Workload, Counter[Zone]]


class ZoneSplitter:
    def __init__(self, shapes: PodShapes, *, spreads_volumes: bool) -> None:
        """A volume ties its pod to a zone, which matters only if a node is lost."""
        spreads = {spread.pods for w in shapes.pods for spread in w.zone_spreads}
        terms = {term for workload in shapes.pods for term in workload.zone_anti_affinity}
        self.matched_by: dict[Workload, list[PodSelector]] = {w: [] for w in shapes.pods}
        for selector in sorted(spreads | terms):
            for workload in shapes.index.matching(selector):
                self.matched_by[workload].append(selector)
        self.spread_selectors = spreads
        self.workloads = [
            workload
            for workload in shapes.pods
            if self.matched_by[workload]
            or workload.zone_spreads
            or workload.zone_anti_affinity
            or (spreads_volumes and VOLUMES in workload.other_requests)
        ]
        self._known: dict[tuple[ZoneChoices, ...], ZoneSplit | ZoneShortfall] = {}

    def split(self, choices: Mapping[Workload, ZoneChoices]) -> ZoneSplit | ZoneShortfall:
        key = tuple(choices[workload] for workload in self.workloads)
        if key not in self._known:
            self._known[key] = self._split(choices)
        return self._known[key]

    def _split(self, choices: Mapping[Workload, ZoneChoices]) -> ZoneSplit | ZoneShortfall:
        """Places the workloads with the fewest usable zones first, and then the largest."""
        tally = _Tally(self)
        for workload in sorted(
            self.workloads,
            key=lambda w: (
                len(choices[w].usable),
                not w.zone_anti_affinity,
                -w.cpu,
                -w.memory,
                w.key,
            ),
        ):
            for placed in range(workload.replicas):
                allowed = tally.allowed(workload, choices[workload])
                if not allowed:
                    return ZoneShortfall(workload, placed)
                tally.add(workload, min(allowed, key=lambda zone: tally.crowding(workload, zone)))
        return tally.split


class _Tally:
    """Where the pods so far have gone."""

    def __init__(self, splitter: ZoneSplitter) -> None:
        self.matched_by, self.spread_selectors = splitter.matched_by, splitter.spread_selectors
        self.split: ZoneSplit = {workload: Counter() for workload in splitter.workloads}
        self.matching: Counter[tuple[PodSelector, Zone]] = Counter()
        self.forbidden: set[tuple[PodSelector, Zone]] = set()
        self.repelling = {term for w in splitter.workloads for term in w.zone_anti_affinity}
        self.load: Counter[Zone] = Counter()

    def allowed(self, workload: Workload, choices: ZoneChoices) -> list[Zone]:
        spreads = list(zip(workload.zone_spreads, choices.domains, strict=True))
        return [
            zone
            for zone in choices.usable
            if not any(self.matching[term, zone] for term in workload.zone_anti_affinity)
            and not any((term, zone) in self.forbidden for term in self.matched_by[workload])
            and all(self._is_within_skew(workload, zone, *spread) for spread in spreads)
        ]

    def crowding(self, workload: Workload, zone: Zone) -> tuple[int, ...]:
        """Pods spread evenly, but those that shut others out of a zone keep together."""
        selectors = self.matched_by[workload]
        spread = sum(self.matching[s, zone] for s in selectors if s in self.spread_selectors)
        shuts_out = workload.zone_anti_affinity or self.repelling.intersection(selectors)
        own = self.split[workload][zone]
        return spread, -own if shuts_out else own, self.load[zone]

    def add(self, workload: Workload, zone: Zone) -> None:
        self.split[workload][zone] += 1
        self.load[zone] += 1 + workload.cpu + (workload.memory >> 22)  # a core weighs about 4 GiB
        self.matching.update((selector, zone) for selector in self.matched_by[workload])
        self.forbidden.update((term, zone) for term in workload.zone_anti_affinity)

    def _is_within_skew(
        self, workload: Workload, zone: Zone, spread: Spread, domains: Sequence[Zone]
    ) -> bool:
        counts = [self.matching[spread.pods, domain] for domain in domains]
        emptiest = min(counts) if len(counts) >= spread.min_domains else 0
        itself = spread.pods in self.matched_by[workload]
        return self.matching[spread.pods, zone] + itself - emptiest <= spread.max_skew
