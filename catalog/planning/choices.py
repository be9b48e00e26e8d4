"""A market's plan as it is offered: with room to grow, and within the user's address ranges."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from catalog.planning.bill.addresses import Network, addresses
from catalog.planning.bill.quotas import quotas
from catalog.planning.cpu_speed import Choice, SpeedPlanner
from catalog.planning.model import Workload
from catalog.planning.offers.markets import Market
from catalog.planning.search.request import NoPlan


@dataclass(frozen=True)
class Chooser:
    by_speed: SpeedPlanner
    workloads: Sequence[Workload]
    network: Network
    at_minimum: Sequence[Workload] | None = None
    """The workloads at that end of their autoscalers' range, if the plan is for the other."""
    at_maximum: Sequence[Workload] | None = None

    def cheapest(self, market: Market) -> Choice:
        """Raises NoPlan. Fewer and larger nodes often take fewer addresses, so it tries those."""
        choice = self.by_speed.plan(self.workloads, market)
        if not self.network.has_ranges:
            return choice
        choice = self.with_needs(choice)
        if not (shortage := self.network.shortage(choice.plan.addresses)):
            return choice
        planner = self.by_speed.planner
        least = planner.request.min_vcpus
        while choice.plan.addresses:
            smallest = min(pool.offer.vcpus for pool in choice.plan.pools)
            if smallest < least:  # The user named the type, or the pods select it.
                break
            least, taken = 2 * smallest, _addresses(choice)
            larger = replace(planner, request=replace(planner.request, min_vcpus=least))
            try:
                choice = replace(self.by_speed, planner=larger).plan(self.workloads, market)
            except NoPlan:
                break
            choice = self.with_needs(choice)
            if not self.network.shortage(choice.plan.addresses):
                return choice
            if _addresses(choice) >= taken:
                break
        raise NoPlan(shortage)

    def with_needs(self, choice: Choice) -> Choice:
        """Adds how far its pools grow, and the addresses and quotas that they then need."""
        plan, planner, peak = choice.plan, self.by_speed.planner, self.workloads
        if plan.addresses:
            return choice
        if self.at_maximum:
            peak = self.at_maximum
            now, most = choice.workloads(self.workloads), choice.workloads(peak)
            plan = planner.with_peak(plan, now, most, choice.market)
        plan = replace(
            plan,
            addresses=addresses(plan.pools, peak, planner.prices, self.network.cni),
            quotas=quotas(plan.pools, planner.prices),
        )
        return choice._replace(plan=plan)

    def with_what_ifs(self, choice: Choice) -> Choice:
        """Adds what Arm, slower CPUs and the autoscalers' minimum would cost."""
        planner, workloads = self.by_speed.planner, choice.workloads(self.workloads)
        plan = planner.with_arm_saving(choice.plan, workloads, choice.market)
        if self.at_minimum:
            least = choice.workloads(self.at_minimum)
            plan = planner.with_minimum(plan, workloads, least, choice.market)
        return self.by_speed.with_slower_saving(choice._replace(plan=plan), self.workloads)


def _addresses(choice: Choice) -> int:
    return sum(each.addresses for each in choice.plan.addresses)
