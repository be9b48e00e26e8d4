"""A pod's `nodeSelector` and required node affinity must match the node's labels."""

import re
from collections.abc import Hashable, Iterator

from catalog.planning.constraints import (
    REGION,
    UNKNOWN,
    ZONE,
    Labels,
    NodeSelector,
    Requirement,
    Term,
)
from catalog.planning.filters.base import Filter, Node
from catalog.planning.model import Offer, Workload
from catalog.planning.refusals import ReasonCode, Refusal
from catalog.platforms import platform_of
from catalog.platforms.labels import TYPE_LABELS, ZONE_LABELS


class NodeAffinity(Filter):
    def refusal(self, workload: Workload, node: Node) -> Refusal | None:
        if unmet := first_unmet(workload.selector, node.labels):
            return Refusal.because(ReasonCode.NODE_SELECTOR, f"{workload.title} needs {unmet}")
        return None

    def not_honoured(self, workload: Workload, node: Node) -> Iterator[str]:
        for requirement in _unevaluated(workload.selector, node.labels):
            why = ""
            if requirement.key in ZONE_LABELS and not node.offer.zones:
                why = ", as the zones are unknown"
            elif requirement.key in ZONE_LABELS and platform_of(node.offer).zone_names_caveat:
                why = f" ({platform_of(node.offer).zone_names_caveat})"
            yield assumed_to_match(requirement) + why

    def reads(self, offer: Offer) -> Hashable:
        return bool(offer.zones)


def first_unmet(selector: NodeSelector, labels: Labels) -> Requirement | None:
    """A requirement that keeps a workload off such a node."""
    if not all(selector):
        return None
    unmet = [next((r for r in term if not may_hold(r, labels)), None) for term in selector]
    return unmet[0] if all(unmet) else None


def assumed_to_match(requirement: Requirement) -> str:
    return f"every node is assumed to match {requirement}"


def may_hold(requirement: Requirement, labels: Labels) -> bool:
    value, region = labels[requirement.key], labels[REGION]
    if value is not UNKNOWN:
        return requirement.holds(value)
    if requirement.key == ZONE and requirement.operator == "In" and isinstance(region, str):
        # A zone's name is its region's and then a letter or a dash: eastus2-1 is not in eastus.
        return any(re.match(rf"{re.escape(region)}\D", name) for name in requirement.values)
    return True


def _unevaluated(selector: NodeSelector, labels: Labels) -> Term:
    """The requirements that we cannot check, and must assume, for a workload to run there."""

    def is_assumed(requirement: Requirement) -> bool:
        if labels[requirement.key] is not UNKNOWN:
            return False
        if requirement.key in ZONE_LABELS:
            return requirement.operator != "Exists"
        return requirement.key in TYPE_LABELS or not requirement.holds(None)

    possible = [term for term in selector if all(may_hold(r, labels) for r in term)]
    return min((tuple(filter(is_assumed, term)) for term in possible), key=len, default=())
