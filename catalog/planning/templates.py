"""Turns each offer into a NodeTemplate: an empty node, as one set of workloads finds it."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from catalog.common.quantity import MIB
from catalog.planning import filters
from catalog.planning.constraints import UNNAMED_ZONES, Taint, Zone
from catalog.planning.filters.base import Apart, Node, PodIndex
from catalog.planning.filters.inter_pod_affinity import needed_daemons
from catalog.planning.filters.node_affinity import first_unmet
from catalog.planning.filters.node_resources_fit import NodeResourcesFit
from catalog.planning.model import NodeTemplate, Offer, Workload
from catalog.planning.node_labels import NodeLabels
from catalog.planning.refusals import ReasonCode, Refusal
from catalog.planning.rules import PoolRules

USUAL_ZONES = 3
NAMING_LABELS = ("/instance-type", "/instance-family", "/sku-name", "/sku-series")


class _Verdict(NamedTuple):
    """What follows from a node's labels, taints and zones. Many types share one verdict."""

    taken: list[int]
    """How much of each resource the DaemonSets take."""
    zones: tuple[Zone, ...]
    excluded_zones: frozenset[tuple[Workload, Zone]]
    labels: dict[str, str]
    refusal: Refusal | None
    not_honoured: tuple[tuple[str, Workload], ...]


class Templates:
    def __init__(self, workloads: Sequence[Workload], rules: PoolRules) -> None:
        self.rules = rules
        self.pods = [workload for workload in workloads if not workload.is_daemon]
        self.daemons = [workload for workload in workloads if workload.is_daemon]
        self.labels = NodeLabels(workloads, rules.node_labels)
        self.resources = NodeResourcesFit(workloads, rules)
        self.peer_rules = filters.peer_rules(workloads)
        self._named = rules.named.union(
            *(
                requirement.values
                for workload in self.pods
                for term in workload.selector
                for requirement in term
                if requirement.operator == "In" and requirement.key.endswith(NAMING_LABELS)
            )
        )
        index = PodIndex(self.pods)
        self._zones_wanted = {w: _zones_wanted(w, index) for w in self.pods}
        self._has_zone_rules = any(self._zones_wanted.values())
        self._needed_daemons = needed_daemons(workloads)
        self._reading = [each for each in filters.FILTERS if any(map(each.applies_to, self.pods))]
        self._verdicts: dict[Hashable, _Verdict] = {}

    def of(self, offer: Offer) -> NodeTemplate:
        is_zonal = self.rules.zones or self._has_zone_rules or self.labels.zone_keys
        taints, is_named = self._taints(offer), self._is_named(offer)
        key = (
            (offer.cloud, offer.profile, taints, is_named, self.labels.of(offer)),
            (offer.region, offer.zones) if is_zonal else None,
            *[each.reads(offer) for each in self._reading],
        )
        if key not in self._verdicts:
            self._verdicts[key] = self._judge(offer)
        verdict = self._verdicts[key]
        available = self.resources.available(offer, verdict.taken, is_named=is_named)
        refusal = verdict.refusal
        if offer.reason and offer.reason_code:
            refusal = Refusal(ReasonCode(offer.reason_code), offer.reason)
        return NodeTemplate(
            offer,
            available,
            offer.disks[0].gib,
            verdict.zones,
            verdict.excluded_zones,
            verdict.labels,
            taints,
            refusal,
            self.resources.shortage(available, offer),
            verdict.not_honoured,
            self.resources.names,
        )

    def node(self, offer: Offer, zone: Zone) -> Node:
        labels = self.labels.in_zone(offer, zone)
        return Node(offer, zone, labels, self._taints(offer), self._is_named(offer))

    def _is_named(self, offer: Offer) -> bool:
        return offer.instance_type in self._named or offer.family in self._named

    def _taints(self, offer: Offer) -> tuple[Taint, ...]:
        added = offer.accelerator_taints if self.rules.has_other_pools else ()
        return tuple(dict.fromkeys((*self.rules.taints, *offer.taints, *added)))

    def _judge(self, offer: Offer) -> _Verdict:
        offered: Sequence[Zone] = (
            (None,) if offer.is_outside_zones else offer.zones or UNNAMED_ZONES
        )
        nodes = {z: self.node(offer, z) for z in (*offered, *self.rules.zones, None)}
        excluded = frozenset(
            (workload, zone)
            for workload in (self.pods if self.labels.zone_keys else ())
            for zone, node in nodes.items()
            if zone and first_unmet(workload.selector, node.labels)
        )
        zones = self._zones(offered, excluded)
        here = [nodes[zone] for zone in zones]
        daemons = [daemon for daemon in self.daemons if any(self._runs(daemon, n) for n in here)]
        daemons, platform_requests = self._with_platform_daemons(daemons, offer)
        taken = [0] * len(self.resources.names)
        for requests in (*(self.resources.requests[each] for each in daemons), *platform_requests):
            for resource, amount in enumerate(requests):
                taken[resource] += amount
        refusal = next(self._refusals(here, daemons), None)
        not_honoured = () if refusal else tuple(dict.fromkeys(self._not_honoured(here)))
        labels = self.labels.to_set(offer)
        return _Verdict(taken, zones or (None,), excluded, labels, refusal, not_honoured)

    def _runs(self, daemon: Workload, node: Node) -> bool:
        return all(map(daemon.tolerates, node.taints)) and self.labels.runs(daemon, node.labels)

    def _zones(
        self, offered: Sequence[Zone], excluded: frozenset[tuple[Workload, Zone]]
    ) -> tuple[Zone, ...]:
        """The zones of the rules, or else the fewest that the pods' own rules call for."""
        if self.rules.zones:
            return tuple(zone for zone in self.rules.zones if zone in offered)
        chosen: list[Zone] = []
        for workload in self.pods if excluded or self._has_zone_rules else ():
            allowed = [zone for zone in offered if (workload, zone) not in excluded]
            wanted = max(self._zones_wanted[workload], len(allowed) < len(offered))
            missing = wanted - len(set(chosen).intersection(allowed))
            chosen += [zone for zone in allowed if zone not in chosen][: max(0, missing)]
        return tuple(sorted(chosen, key=str)) or (
            (offered[0],) if self.labels.zone_keys else (None,)
        )

    def _with_platform_daemons(
        self, daemons: list[Workload], offer: Offer
    ) -> tuple[list[Workload], list[tuple[int, ...]]]:
        """Returns the input's DaemonSets that run here, and the requests of the platform's own.

        If the input has one of a platform's DaemonSets, that copy replaces our estimate on that
        platform, and is left out on the others.
        """
        every = self.rules.platform_daemons
        listed = [pod for pod in every if pod.platform == offer.platform]
        native = {pod.name: pod for pod in listed if pod.except_profile != offer.profile}
        foreign = {pod.name for pod in every if listed} - native.keys()
        running = [d for d in daemons if d.key[1] != "kube-system" or d.key[2] not in foreign]
        replaced = {daemon.key[2] for daemon in running if daemon.key[1] == "kube-system"}
        return running, [
            (pod.cpu_millicores, pod.memory_mib * MIB, 1)
            for name, pod in native.items()
            if name not in replaced
        ]

    def _refusals(self, nodes: list[Node], daemons: list[Workload]) -> Iterator[Refusal]:
        if not nodes:
            yield Refusal.because(ReasonCode.NOT_IN_ZONE, ", ".join(self.rules.zones))
        if self.rules.may_lack_tolerations:
            nodes = [node._replace(taints=()) for node in nodes]
        for workload in self.pods:
            if all(filters.refusal(workload, node) for node in nodes):
                yield from filter(None, [filters.refusal(workload, nodes[0])])
            if (needed := self._needed_daemons.get(workload)) and needed.isdisjoint(daemons):
                lack = f"{workload.title} must join a DaemonSet that does not run here"
                yield Refusal.because(ReasonCode.POD_AFFINITY, lack)
            for rule in self.peer_rules[workload]:
                if isinstance(rule, Apart) and not rule.by_zone:
                    for daemon in filter(rule.peers.__contains__, daemons):
                        pair = f"{workload.title} against {daemon.title}"
                        yield Refusal.because(ReasonCode.DAEMONSET_CONFLICT, pair)

    def _not_honoured(self, nodes: list[Node]) -> Iterator[tuple[str, Workload]]:
        yield from self.rules.left_out
        for workload in self.pods:
            causes = [*workload.not_honoured, *self.resources.not_honoured(workload)]
            for each in filters.FILTERS:
                for node in nodes:
                    causes += each.not_honoured(workload, node)
            yield from ((cause, workload) for cause in causes)


def _zones_wanted(workload: Workload, index: PodIndex) -> int:
    """The number of zones that a workload's own rules call for."""
    wanted = [
        min(workload.replicas, max(USUAL_ZONES, spread.min_domains))
        for spread in workload.zone_spreads
    ]
    for term in workload.zone_anti_affinity:
        matched = index.matching(term)
        apart = [each.replicas for each in matched if term in each.zone_anti_affinity]
        others = len(apart) < len(matched)
        wanted.append(sum(apart) + others + (workload not in matched))
    return max(wanted, default=0)
