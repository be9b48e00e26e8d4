"""Plans that allow for CPU speed: that of today's nodes, and that which requests assume."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from catalog.common.wording import dollars
from catalog.planning.cpu_scale import CpuScale
from catalog.planning.model import ClusterPlan, Offer, Workload
from catalog.planning.offers.markets import Market
from catalog.planning.planner import ESTIMATE_EFFORT, Planner, saved_by
from catalog.planning.search.pools import AS_CHEAP
from catalog.planning.search.request import NoPlan

AS_FAST = 0.9
"""A vCPU with this share of another's score can replace it. The scores' own error is about that."""
NONE_AS_FAST = "No type that can run the pods is known to be within 10% of today's CPU speed"


class Choice(NamedTuple):
    """A plan, with what the speed of its CPUs means for a buyer."""

    plan: ClusterPlan
    market: Market
    """Narrowed to the types that the plan could choose from."""
    scale: CpuScale | None = None
    caveat: str | None = None
    """Why it may be slower than today's nodes, so that it claims no saving."""
    slower_saving_usd_per_month: float | None = None

    def workloads(self, given: Sequence[Workload]) -> Sequence[Workload]:
        return self.scale.of_workloads(given) if self.scale else given

    def remarks(self) -> Iterator[str]:
        if self.scale and self.scale.percent != 100:
            yield self.scale.step
            for offer in (pool.offer for pool in self.plan.pools):
                if offer.cpu_score_source == "inferred":
                    yield f"The CPU score of {offer.instance_type} is inferred, not measured."
        if self.caveat:
            yield f"{self.caveat}, so this plan may be slower than today."
        if saving := self.slower_saving_usd_per_month:
            yield (
                "No type here is over 10% slower for each vCPU than today's. Slower ones would "
                f"save {dollars(saving)} a month: leave out `current=` to see them."
            )


@dataclass(frozen=True)
class SpeedPlanner:
    planner: Planner
    sized_on: float | None = None
    """The score of the type that the CPU requests were sized on. None leaves them as they are."""
    today: Sequence[Offer | None] = ()
    """Of each running node. None where the release does not know or price it."""

    def plan(self, workloads: Sequence[Workload], market: Market) -> Choice:
        """Raises NoPlan only where no type at all, however slow, can run the pods."""
        caveat = None
        if any(offer is None or offer.cpu_score is None for offer in self.today):
            caveat = "The CPU score of some of today's nodes is unknown"
        if not any(offer and offer.cpu_score for offer in self.today):
            return self._cheapest(workloads, market)._replace(caveat=caveat)
        try:
            fast = market.narrowed(self._is_as_fast_as_today)
            return self._cheapest(workloads, fast)._replace(caveat=caveat)
        except NoPlan:
            return self._cheapest(workloads, market)._replace(caveat=NONE_AS_FAST)

    def with_slower_saving(self, choice: Choice, workloads: Sequence[Workload]) -> Choice:
        if choice.caveat or not self.today:
            return choice
        quick = replace(self.planner, request=replace(self.planner.request, effort=ESTIMATE_EFFORT))
        try:
            other = replace(self, planner=quick)._cheapest(workloads, choice.market.whole).plan
        except NoPlan:
            return choice
        saving = saved_by(other, choice.plan)
        is_slower = not all(self._is_as_fast_as_today(pool.offer) for pool in other.pools)
        return choice._replace(slower_saving_usd_per_month=saving if is_slower else 0)

    def _is_as_fast_as_today(self, offer: Offer) -> bool:
        """A type replaces the nodes that are most like it, and must match the fastest of them."""
        alike = [
            each
            for each in self.today
            if each and each.cpu_score and each.has_accelerator == offer.has_accelerator
        ]
        replaced = [each for each in alike if each.architecture == offer.architecture] or alike
        least = AS_FAST * max((each.cpu_score or 0 for each in replaced), default=0)
        return (offer.cpu_score or 0) >= least - 1e-9

    def _cheapest(self, workloads: Sequence[Workload], market: Market) -> Choice:
        """A pod has one request wherever it lands, so a plan is sized for its slowest type."""
        if self.sized_on is None:
            return Choice(self.planner.plan(workloads, market), market)
        found: list[Choice] = []
        refusal = NoPlan("No type that has a CPU score, as `cpu_like=` needs, can run the pods.")
        scores = {offer.cpu_score for offer in market.listed if offer.cpu_score}
        for score in sorted(scores, reverse=True):
            scale, fast = CpuScale.between(self.sized_on, score), _at_least(market, score)
            scaled = scale.of_workloads(workloads)
            to_beat = min((each.plan.compute_usd_per_month for each in found), default=math.inf)
            if _least_cost(scaled, fast) >= to_beat:
                continue
            try:
                plan = self.planner.plan(scaled, fast)
            except NoPlan:
                continue
            if scale.percent != 100:
                plan = replace(plan, steps=(scale.step, *plan.steps))
            found.append(Choice(plan, fast, scale))
        if not found:
            raise refusal
        return in_order(found)[0]


def in_order(choices: Sequence[Choice]) -> list[Choice]:
    """Cheapest first. Among plans within 1% of the cheapest that is left, the faster CPU wins.

    A plan that is too slow to replace today's nodes comes after those that are not.
    """
    left, ordered = sorted(choices, key=lambda each: each.plan.ranking_usd_per_month), []
    while left:
        ceiling = left[0].plan.ranking_usd_per_month * AS_CHEAP
        as_cheap = range(sum(each.plan.ranking_usd_per_month <= ceiling for each in left))
        ordered.append(left.pop(max(as_cheap, key=lambda at: _mean_score(left[at].plan))))
    return sorted(ordered, key=lambda each: each.caveat == NONE_AS_FAST)


def _mean_score(plan: ClusterPlan) -> float:
    """Of its vCPUs. An unknown score counts as none."""
    vcpus = sum(pool.nodes * pool.offer.vcpus for pool in plan.pools)
    work = sum(pool.nodes * pool.offer.vcpus * (pool.offer.cpu_score or 0) for pool in plan.pools)
    return round(work / vcpus, 9)


def _at_least(market: Market, score: float) -> Market:
    return market.narrowed(lambda offer: (offer.cpu_score or 0) >= score)


def _least_cost(workloads: Sequence[Workload], market: Market) -> float:
    """What the pods' CPU alone, or their memory alone, costs a month on the best type for it."""
    pods = [each for each in workloads if not each.is_daemon]
    cpu = sum(each.cpu * each.replicas for each in pods) / 1000
    mib = sum(each.memory * each.replicas for each in pods) / 2**20
    offers = market.offers(is_spot=market.cache.node_filter.spot)
    return max(
        min((cpu / each.vcpus * each.usd_per_month for each in offers), default=0),
        min((mib / each.memory_mib * each.usd_per_month for each in offers), default=0),
    )
