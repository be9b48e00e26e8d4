"""A pod spec's selectors, affinities, spreads, tolerations and ports, as constraints."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from catalog.common.errors import InputError
from catalog.planning.constraints import (
    ANY_NODE,
    EVERY_ADDRESS,
    HOSTNAME,
    OS,
    REGION,
    HostPort,
    NodeSelector,
    PodSelector,
    Preference,
    Requirement,
    Spread,
    Term,
    Toleration,
    is_number,
)
from catalog.planning.manifests import api
from catalog.platforms.labels import LABEL_ALIASES, ZONE_LABELS

OPERATORS = ("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt")
NO_PODS = PodSelector(("no such namespace",), ())
MOST_TERMS = 1000


@dataclass(frozen=True)
class TopologyRules:
    """Reads the rules that place a pod by where other pods are."""

    spec: api.PodSpec
    namespace: str
    labels: Mapping[str, str]
    where: str
    namespace_labels: Mapping[str, Mapping[str, str]]
    """Of every namespace that the input has or uses."""

    def affinity(self, *, by_zone: bool) -> tuple[PodSelector, ...]:
        """A key other than a zone's or a region's is treated as the host name, which meets it."""
        return tuple(
            self._term_pods(term)
            for term in self._affinity_terms()
            if _is_zone(term.topology_key) == by_zone
        )

    def anti_affinity(self, *, by_zone: bool) -> tuple[PodSelector, ...]:
        """A key other than a zone's, such as a rack's, is treated as the host name."""
        return tuple(
            self._pods(
                term.label_selector,
                () if term.namespace_selector else tuple(term.namespaces or [self.namespace]),
                self._label_keys(term),
            )
            for term in self._anti_affinity_terms()
            if term.label_selector and _is_zone(term.topology_key) == by_zone
        )

    def spreads(self, *, by_zone: bool) -> tuple[Spread, ...]:
        return tuple(
            Spread(
                self._spread_pods(rule),
                rule.max_skew,
                rule.min_domains or 1,
                counts_unselected_nodes=rule.node_affinity_policy == "Ignore",
                counts_tainted_nodes=rule.node_taints_policy != "Honor",
            )
            for rule in self._hard_spreads()
            if rule.label_selector
            and (_is_zone(rule.topology_key) if by_zone else rule.topology_key == HOSTNAME)
        )

    def soft_spreads(self) -> tuple[Preference, ...]:
        return tuple(
            Preference(self._spread_pods(rule), _is_zone(rule.topology_key), rule.max_skew)
            for rule in self._soft_spreads()
            if _is_host_or_zone(rule.topology_key)
        )

    def preferred_affinity(self) -> tuple[Preference, ...]:
        return tuple(
            Preference(self._term_pods(term), _is_zone(term.topology_key), weight)
            for term, weight in self._preferred_terms()
            if _is_host_or_zone(term.topology_key)
        )

    def has_unknown_preferences(self) -> bool:
        nodes = self.spec.affinity and self.spec.affinity.node_affinity
        keys = [rule.topology_key for rule in self._soft_spreads()]
        keys += [term.topology_key for term, _ in self._preferred_terms()]
        prefers_nodes = nodes and nodes.preferred_during_scheduling_ignored_during_execution
        return bool(prefers_nodes) or not all(map(_is_host_or_zone, keys))

    def not_honoured(self) -> Iterator[str]:
        for term in self._affinity_terms():
            if not _is_host_or_zone(term.topology_key):
                yield f"pod affinity by {term.topology_key} (the pods only get room on one node)"
        for term in self._anti_affinity_terms():
            if not _is_host_or_zone(term.topology_key):
                yield f"anti-affinity by {term.topology_key} (the pods only get different nodes)"
        for rule in self._hard_spreads():
            if not _is_host_or_zone(rule.topology_key):
                yield f"topology spread by {rule.topology_key}"

    def remarks(self) -> Iterator[str]:
        if self.has_unknown_preferences():
            yield "Preferred nodes and unknown topologies are ignored, as they never block a pod"
        for term in self._anti_affinity_terms():
            if term.namespace_selector not in (None, api.LabelSelector()):
                yield "Anti-affinity with a namespaceSelector is applied to every namespace"

    def _affinity_terms(self) -> list[api.PodTerm]:
        """A cluster is in one region, so a term by region always holds."""
        affinity = self.spec.affinity and self.spec.affinity.pod_affinity
        terms = (affinity and affinity.required_during_scheduling_ignored_during_execution) or []
        return [t for t in terms if LABEL_ALIASES.get(t.topology_key, t.topology_key) != REGION]

    def _namespaces(self, term: api.PodTerm) -> tuple[str, ...]:
        if term.namespace_selector is None:
            return tuple(term.namespaces or [self.namespace])
        wanted = self._pods(term.namespace_selector, (), ())
        selected = [name for name, its in self.namespace_labels.items() if wanted.matches("", its)]
        return (*(term.namespaces or ()), *selected) or NO_PODS.namespaces

    def _label_keys(self, term: api.PodTerm) -> Term:
        matching = self._own_labels("In", term.match_label_keys)
        return matching + self._own_labels("NotIn", term.mismatch_label_keys)

    def _anti_affinity_terms(self) -> list[api.PodTerm]:
        affinity = self.spec.affinity and self.spec.affinity.pod_anti_affinity
        return (affinity and affinity.required_during_scheduling_ignored_during_execution) or []

    def _hard_spreads(self) -> list[api.SpreadConstraint]:
        rules = self.spec.topology_spread_constraints or ()
        return [rule for rule in rules if rule.when_unsatisfiable != "ScheduleAnyway"]

    def _soft_spreads(self) -> list[api.SpreadConstraint]:
        rules = self.spec.topology_spread_constraints or ()
        return [rule for rule in rules if rule.when_unsatisfiable == "ScheduleAnyway"]

    def _preferred_terms(self) -> Iterator[tuple[api.PodTerm, int]]:
        affinity = self.spec.affinity or api.Affinity()
        for rules, sign in ((affinity.pod_affinity, 1), (affinity.pod_anti_affinity, -1)):
            listed = rules and rules.preferred_during_scheduling_ignored_during_execution
            for each in listed or ():
                if each.pod_affinity_term:
                    yield each.pod_affinity_term, sign * each.weight

    def _term_pods(self, term: api.PodTerm) -> PodSelector:
        if not term.label_selector:
            return NO_PODS
        return self._pods(term.label_selector, self._namespaces(term), self._label_keys(term))

    def _spread_pods(self, rule: api.SpreadConstraint) -> PodSelector:
        if not rule.label_selector:
            return NO_PODS
        more = self._own_labels("In", rule.match_label_keys)
        return self._pods(rule.label_selector, (self.namespace,), more)

    def _own_labels(self, operator: str, keys: Iterable[str] | None) -> Term:
        return tuple(
            Requirement(key, operator, (self.labels[key],))
            for key in keys or ()
            if key in self.labels
        )

    def _pods(
        self, selector: api.LabelSelector, namespaces: tuple[str, ...], more: Term
    ) -> PodSelector:
        requirements = {
            *_equalities(api.labels(selector.match_labels)),
            *_expressions(selector.match_expressions, f"{self.where}: labelSelector"),
            *more,
        }
        return PodSelector(namespaces, tuple(sorted(requirements)))


def _is_zone(topology_key: str) -> bool:
    return LABEL_ALIASES.get(topology_key, topology_key) in ZONE_LABELS


def _is_host_or_zone(topology_key: str) -> bool:
    return topology_key == HOSTNAME or _is_zone(topology_key)


def tolerations(given: Iterable[api.PodToleration] | None) -> tuple[Toleration, ...]:
    return tuple(
        Toleration(each.key or None, None if each.operator == "Exists" else api.text(each.value))
        for each in given or ()
        if each.effect in (None, "", "NoSchedule")
    )


def node_terms(spec: api.PodSpec) -> list[api.NodeTerm]:
    affinity = spec.affinity and spec.affinity.node_affinity
    required = affinity and affinity.required_during_scheduling_ignored_during_execution
    return (required and required.node_selector_terms) or []


def node_selector(spec: api.PodSpec, more: Mapping[str, str], where: str) -> NodeSelector:
    """`nodeSelector`, a RuntimeClass's selector and the required node affinity, as one."""
    wanted = {**api.labels(spec.node_selector), **more}
    if spec.os and spec.os.name:
        wanted[OS] = spec.os.name
    required = terms(node_terms(spec), f"{where}.affinity.nodeAffinity")
    return all_of([(_aliased(_equalities(wanted)),), required], where)


def terms(given: Iterable[api.NodeTerm] | None, where: str) -> NodeSelector:
    listed = tuple(
        _aliased(_expressions(term.match_expressions, where))
        for term in given or ()
        if term.match_expressions or term.match_fields
    )
    return listed or ANY_NODE


def topologies(given: Iterable[api.Topology] | None, where: str) -> NodeSelector:
    """A StorageClass's `allowedTopologies`."""
    as_terms = (
        api.NodeTerm(
            match_expressions=[
                api.Expression(key=label.key, operator="In", values=label.values)
                for label in topology.match_label_expressions or ()
            ]
        )
        for topology in given or ()
    )
    return terms(as_terms, f"{where}: allowedTopologies")


def all_of(selectors: Iterable[NodeSelector], where: str) -> NodeSelector:
    """The nodes that match every one of the selectors."""
    both = ANY_NODE
    for selector in selectors:
        if len(both) > 1 and len(both) * len(selector) > MOST_TERMS:
            raise InputError(f"{where}: its volumes allow over {MOST_TERMS:,} sets of labels.")
        both = tuple(first + second for first in both for second in selector)
    return both


def _aliased(term: Term) -> Term:
    return tuple(each._replace(key=LABEL_ALIASES.get(each.key, each.key)) for each in term)


def host_ports(spec: api.PodSpec) -> tuple[HostPort, ...]:
    sidecars = [init for init in spec.init_containers or () if init.restart_policy == "Always"]
    ports = {
        HostPort(number, port.protocol or "TCP", port.host_ip or EVERY_ADDRESS)
        for container in (*sidecars, *spec.containers)
        for port in container.ports or ()
        if isinstance(number := port.host_port or (spec.host_network and port.container_port), int)
        and number
    }
    return tuple(sorted(ports))


def _equalities(labels: Mapping[str, str]) -> Term:
    return tuple(Requirement(key, "In", (value,)) for key, value in sorted(labels.items()))


def _expressions(given: Iterable[api.Expression] | None, where: str) -> Term:
    term = tuple(
        Requirement(e.key, e.operator, tuple(map(api.text, e.values or ()))) for e in given or ()
    )
    for key, operator, values in term:
        if operator not in OPERATORS:
            raise InputError(f"{where}: operator {operator!r} is none of {', '.join(OPERATORS)}.")
        if operator in ("In", "NotIn") and not values:
            raise InputError(f"{where}: {key} {operator} has no values.")
        if operator in ("Gt", "Lt") and not (len(values) == 1 and is_number(values[0])):
            raise InputError(f"{where}: {key} {operator} takes one whole number.")
    return term
