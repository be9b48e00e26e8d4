"""What a filter is asked, and the forms of its answers."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from catalog.planning.constraints import Labels, PodSelector, Taint, Zone
from catalog.planning.model import Offer, Workload
from catalog.planning.refusals import Refusal

NO_LIMIT = 2**40


class Node(NamedTuple):
    """An empty node in one zone."""

    offer: Offer
    zone: Zone
    labels: Labels
    """The value of each label that some selector looks at."""
    taints: tuple[Taint, ...]
    is_named: bool = False
    """The user asked for its type or family by name."""


@dataclass(frozen=True, eq=False)
class PeerRule:
    """Limits how many of certain pods a node's *domain*, its host or its zone, may already hold.

    Every rule between pods has this form. The scheduler's replay keeps the counts.
    """

    peers: frozenset[Workload]
    by_zone: bool

    def counts_on(self, node: Node) -> bool:
        """Whether the node is part of a domain, so that its pods are counted."""
        return True

    def allowed(self, counts: Sequence[int]) -> range:
        """Given the peers in every domain, the numbers with which a domain can take the pod."""
        raise NotImplementedError


@dataclass(frozen=True)
class Apart(PeerRule):
    """The pod shares no domain with its peers. That binds them too, whichever is placed first."""

    def allowed(self, counts: Sequence[int]) -> range:
        return range(1)


class PodIndex:
    """Finds the workloads that a selector matches, without trying each."""

    def __init__(self, workloads: Sequence[Workload]) -> None:
        self.workloads = workloads
        self.with_host_ports = [workload for workload in workloads if workload.host_ports]
        self._labelled: dict[tuple[str, str], list[Workload]] = {}
        self._matching: dict[PodSelector, frozenset[Workload]] = {}
        for workload in workloads:
            for label in workload.labels.items():
                self._labelled.setdefault(label, []).append(workload)

    def matching(self, selector: PodSelector) -> frozenset[Workload]:
        if selector not in self._matching:
            shortlists: list[Sequence[Workload]] = [
                [each for value in values for each in self._labelled.get((key, value), ())]
                for key, operator, values in selector.term
                if operator == "In"
            ]
            self._matching[selector] = frozenset(
                workload
                for workload in min(shortlists, key=len, default=self.workloads)
                if selector.matches(workload.key[1], workload.labels)
            )
        return self._matching[selector]


class Filter:
    """One of kube-scheduler's filters. Each overrides only the methods that it needs."""

    def refusal(self, workload: Workload, node: Node) -> Refusal | None:
        """Why the pods cannot run on the node, even when it is empty."""
        return None

    def not_honoured(self, workload: Workload, node: Node) -> Iterable[str]:
        """What had to be assumed to let the pods run there."""
        return ()

    def applies_to(self, workload: Workload) -> bool:
        """False where it passes these pods on any node, so that nothing need be read for them."""
        return True

    def reads(self, offer: Offer) -> Hashable:
        """What those two read of `node.offer` beside its cloud and profile.

        Types that agree on this, and on their labels and taints, share one verdict.
        """
        return None

    def peer_rules(self, workload: Workload, index: PodIndex) -> Iterable[PeerRule]:
        """How other pods limit where these may go."""
        return ()
