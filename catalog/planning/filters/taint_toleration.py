"""A pod must tolerate each of a node's taints."""

from collections.abc import Hashable, Iterator

from catalog.planning.filters.base import Filter, Node
from catalog.planning.model import Offer, Workload
from catalog.planning.refusals import ReasonCode, Refusal
from catalog.platforms import platform_of


class TaintToleration(Filter):
    def refusal(self, workload: Workload, node: Node) -> Refusal | None:
        for taint in node.taints:
            if not workload.tolerates(taint):
                lack = f"{workload.title} does not tolerate {taint}"
                return Refusal.because(ReasonCode.TAINT, lack)
        return None

    def not_honoured(self, workload: Workload, node: Node) -> Iterator[str]:
        for taint in node.offer.accelerator_taints:
            if taint not in node.taints and not workload.tolerates(taint):
                yield (
                    f"the taint {taint}, which {platform_of(node.offer).title} adds if the cluster "
                    "has a pool without accelerators"
                )

    def reads(self, offer: Offer) -> Hashable:
        return offer.accelerator_taints
