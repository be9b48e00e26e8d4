"""The labels that a node would carry, as far as any selector looks at them."""

from collections.abc import Iterable, Mapping

from catalog.planning.constraints import (
    REGION,
    UNKNOWN,
    Labels,
    LabelValue,
    Requirement,
)
from catalog.planning.filters.node_affinity import assumed_to_match, may_hold
from catalog.planning.model import Offer, Workload
from catalog.planning.notes import Notes
from catalog.platforms.labels import (
    LABEL_ALIASES,
    TYPE_LABELS,
    ZONE_LABELS,
    is_users_label,
    type_label,
    zone_label,
)


class NodeLabels:
    """A node carries its type's and zone's labels, and those that the user gives.

    Any other label that a workload selects is assumed to be there, since the workload could not
    run otherwise. No label is assumed for a DaemonSet: it runs only where it matches already.
    """

    def __init__(self, workloads: Iterable[Workload], given: Mapping[str, str]):
        self.given = {LABEL_ALIASES.get(key, key): value for key, value in given.items()}
        self.workloads = list(workloads)
        asked = [(w, r) for w in self.workloads for term in w.selector for r in term]
        keys = {requirement.key for _, requirement in asked}
        self.zone_keys = sorted(keys.intersection(ZONE_LABELS) - self.given.keys())
        self.keys = sorted(keys.difference(self.zone_keys))
        self.assumed: dict[str, dict[str | None, None]] = {}
        for workload, requirement in asked:
            if not workload.is_daemon and not requirement.holds(None):
                self.assumed.setdefault(requirement.key, {})[requirement.example()] = None

    def of(self, offer: Offer) -> tuple[LabelValue, ...]:
        """The values that any selector looks at, in the order of `keys`."""
        return tuple(
            self.given[key] if key in self.given else type_label(key, offer) for key in self.keys
        )

    def in_zone(self, offer: Offer, zone: str | None) -> Labels:
        labels = dict(zip(self.keys, self.of(offer), strict=True))
        labels |= {key: zone_label(key, offer, zone) for key in self.zone_keys}
        return {REGION: type_label(REGION, offer)} | labels

    def to_set(self, offer: Offer) -> dict[str, str]:
        """What a pool of such nodes must carry for the selectors to work as planned."""
        labels = {}
        for key, value in zip(self.keys, self.of(offer), strict=True):
            if value is UNKNOWN and is_users_label(key):
                value = next(iter(self.assumed.get(key, ())), None)
            if isinstance(value, str):
                labels[key] = value
        return labels | self.given

    def runs(self, daemon: Workload, labels: Labels) -> bool:
        return any(all(self._daemon_may(r, labels) for r in term) for term in daemon.selector)

    def add_notes(self, notes: Notes, *, gives_labels: bool = False) -> None:
        """Notes the labels that no node is known to carry.

        With `gives_labels`, custom labels need no note, because the plan sets them on its pools.
        """
        known = {*TYPE_LABELS, *ZONE_LABELS, *self.given}
        for workload in self.workloads:
            strange = [[r for r in term if r.key not in known] for term in workload.selector]
            if not workload.is_daemon:
                needed = min(([r for r in term if not r.holds(None)] for term in strange), key=len)
                for requirement in needed:
                    if not (gives_labels and is_users_label(requirement.key)):
                        notes.not_honoured(assumed_to_match(requirement), workload.title)
                continue
            unmet = [[r for r in term if not self._is_assumed(r)] for term in strange]
            if all(unmet):
                cause = f"Not counted, as no node matches {unmet[0][0]} (see `node_label=`)"
                notes.add(cause, workload.title)

    def _daemon_may(self, requirement: Requirement, labels: Labels) -> bool:
        is_well_known = requirement.key in TYPE_LABELS or requirement.key in ZONE_LABELS
        if labels[requirement.key] is UNKNOWN and not is_well_known:
            return self._is_assumed(requirement)
        return may_hold(requirement, labels)

    def _is_assumed(self, requirement: Requirement) -> bool:
        return any(map(requirement.holds, self.assumed.get(requirement.key, [None])))
