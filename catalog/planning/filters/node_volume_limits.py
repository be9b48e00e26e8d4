"""A node attaches only so many volumes. Where the limit is known, they count as a resource."""

from collections.abc import Hashable, Iterator

from catalog.nodes.lookup import OWN_CLOUD
from catalog.planning.filters.base import NO_LIMIT, Filter, Node
from catalog.planning.model import Offer, Workload
from catalog.planning.refusals import ReasonCode, Refusal
from catalog.planning.resources import VOLUMES


def attachable(offer: Offer) -> int:
    return NO_LIMIT if offer.max_volumes is None else offer.max_volumes


class NodeVolumeLimits(Filter):
    """A type with an unknown limit takes volumes only if the user named it, or owns it."""

    def refusal(self, workload: Workload, node: Node) -> Refusal | None:
        if _is_unchecked(workload, node) and not node.is_named and node.offer.cloud != OWN_CLOUD:
            return Refusal.because(ReasonCode.UNKNOWN_VOLUME_LIMIT, f"{workload.title} has volumes")
        return None

    def not_honoured(self, workload: Workload, node: Node) -> Iterator[str]:
        if _is_unchecked(workload, node):
            yield "the limit on attached volumes, which is not known for this node"

    def reads(self, offer: Offer) -> Hashable:
        return offer.max_volumes is None


def _is_unchecked(workload: Workload, node: Node) -> bool:
    return node.offer.max_volumes is None and VOLUMES in workload.other_requests
