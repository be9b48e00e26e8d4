"""A pod's requests must fit what its node has left."""

from collections.abc import Iterator, Sequence

from catalog.common.quantity import MIB, format_cpu
from catalog.planning.filters.base import NO_LIMIT, PodIndex
from catalog.planning.filters.inter_pod_affinity import affinity_peers
from catalog.planning.filters.node_volume_limits import attachable
from catalog.planning.model import Offer, Workload
from catalog.planning.refusals import SHORTAGES, SUMMARIES, ReasonCode, Refusal
from catalog.planning.resources import (
    ADDRESSES,
    CPU,
    EPHEMERAL_STORAGE,
    HUGEPAGES,
    MEMORY,
    PODS,
    RESOURCES,
    VOLUMES,
    Resources,
    ceil_div,
    fits,
)
from catalog.planning.rules import PoolRules


class NodeResourcesFit:
    """Gives pods' requests and nodes' capacities as amounts in one order, that of `names`."""

    def __init__(self, workloads: Sequence[Workload], rules: PoolRules) -> None:
        """Where nodes have no hugepages set aside, they count as memory."""
        self.rules = rules
        pods = [workload for workload in workloads if not workload.is_daemon]
        asked = {name for workload in pods for name in workload.other_requests}
        if rules.has_own_max_pods:  # Any other pod limit is within the node's addresses.
            asked.add(ADDRESSES)
        self.others = sorted(asked if rules.hugepages_bytes else asked - {HUGEPAGES})
        self.names = (*RESOURCES, *self.others)
        self.requests = {workload: self._requests(workload) for workload in workloads}
        self._largest = [
            max(pods, key=lambda w: self.requests[w][resource], default=None)
            for resource in range(len(self.names))
        ]
        self._most = [self.requests[w][r] if w else 0 for r, w in enumerate(self._largest)]
        self._makers = {w.gpu_maker: w for w in pods if w.gpu_maker}
        self._companies = dict(self._smallest_companies(workloads))

    def available(self, offer: Offer, taken: Sequence[int], *, is_named: bool) -> Resources:
        """What a node with its largest disk has left, once DaemonSets have `taken` their part.

        Devices never go below 0: a DaemonSet that asks for a missing one just stays Pending.
        """
        whole = (
            offer.available_cpu_millicores,
            offer.available_memory_bytes,
            offer.available_pods,
            self._gpus(offer, is_named),
            *(self._capacity(name, offer) for name in self.others),
        )
        left = [has - used for has, used in zip(whole, taken, strict=True)]
        for resource in (CPU, MEMORY) if self.rules.headroom_percent else ():
            left[resource] = int(left[resource] * (100 - self.rules.headroom_percent) // 100)
        return Resources(*left[: PODS + 1], *(max(0, amount) for amount in left[PODS + 1 :]))

    def shortage(self, available: Resources, offer: Offer) -> Refusal | None:
        """Why some pod does not fit, in the scheduler's words and with the largest such pod."""
        short = [resource for resource, free in enumerate(available) if free < self._most[resource]]
        if not short:
            for maker, workload in self._makers.items():
                if maker != offer.gpu_maker:
                    need = f"{workload.title} needs those of {maker}"
                    return Refusal.because(ReasonCode.OTHER_GPUS, need)
            for workload, choices in self._companies.items():
                if not any(fits(requests, available) for requests in choices):
                    need = f"a node cannot hold {workload.title} with the pods that it must join"
                    return Refusal.because(ReasonCode.POD_AFFINITY, need)
            return None
        summary = ", ".join(
            SUMMARIES[SHORTAGES[r]] if r < len(SHORTAGES) else f"Insufficient {self.names[r]}"
            for r in short
        )
        code = SHORTAGES[short[0]] if short[0] < len(SHORTAGES) else ReasonCode.INSUFFICIENT_OTHER
        for resource in short:
            if (pod := self._largest[resource]) and resource != PODS and available[resource] >= 0:
                name = self.names[resource]
                asked, has = _shown(name, self._most[resource]), _shown(name, available[resource])
                return Refusal(code, summary, f"{pod.title} requests {asked}, and a node has {has}")
        return Refusal(code, summary, "DaemonSets fill the node")

    def not_honoured(self, workload: Workload) -> Iterator[str]:
        if HUGEPAGES in workload.other_requests and HUGEPAGES not in self.others:
            yield "hugepages, counted as memory because the nodes set none aside"

    def _smallest_companies(
        self, workloads: Sequence[Workload]
    ) -> Iterator[tuple[Workload, list[list[int]]]]:
        """For pods with affinity by host, the sums of which some node must hold one.

        The peers may be on as many nodes as they have pods, and those nodes share the followers.
        """
        index = PodIndex(workloads)
        for workload in (each for each in workloads if each.host_affinity and not each.is_daemon):
            peers, own = affinity_peers(workload, index), self.requests[workload]
            if peers == {workload}:
                yield workload, [[workload.replicas * amount for amount in own]]
            elif peers and workload not in peers and not any(peer.is_daemon for peer in peers):
                pods = ceil_div(workload.replicas, sum(peer.replicas for peer in peers))
                pairs = (zip(own, self.requests[peer], strict=True) for peer in peers)
                yield workload, [[pods * ours + its for ours, its in pair] for pair in pairs]

    def _requests(self, workload: Workload) -> Resources:
        others = {**workload.other_requests, ADDRESSES: int(not workload.has_host_network)}
        memory = workload.memory - (others.get(HUGEPAGES, 0) if self.rules.hugepages_bytes else 0)
        further = (others.get(name, 0) for name in self.others)
        return Resources(workload.cpu, memory, 1, workload.gpus, *further)

    def _gpus(self, offer: Offer, is_named: bool) -> int:
        """A fraction of a GPU counts as one GPU only if the user asked for that type by name."""
        cards = 1 if is_named and offer.is_part_of_a_card else offer.available_gpus
        return cards * (self.rules.gpu_slices if offer.gpu_maker == "nvidia" else 1)

    def _capacity(self, resource: str, offer: Offer) -> int:
        if resource == EPHEMERAL_STORAGE:
            return offer.disks[-1].allocatable_bytes
        if resource == ADDRESSES:
            agents = offer.max_pods - offer.available_pods
            return NO_LIMIT if offer.pod_addresses is None else offer.pod_addresses - agents
        if resource == HUGEPAGES:
            return self.rules.hugepages_bytes
        return attachable(offer) if resource == VOLUMES else offer.devices.get(resource, 0)


def _shown(resource: str, amount: int) -> str:
    if resource in ("memory", EPHEMERAL_STORAGE, HUGEPAGES):
        return f"{amount / MIB:.1f}".removesuffix(".0") + "Mi"
    return format_cpu(amount) if resource == "cpu" else str(amount)
