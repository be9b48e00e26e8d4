"""Searches for a market's plan and prices it, with what some other choices would cost."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from catalog.planning.bill.plans import priced
from catalog.planning.bill.prices import Prices
from catalog.planning.model import ClusterPlan, Workload
from catalog.planning.offers.markets import Market
from catalog.planning.search.plans import cheapest_plan
from catalog.planning.search.platform_pods import plan_with_platform_pods
from catalog.planning.search.request import ClusterRequest, NoPlan

ESTIMATE_EFFORT = 0.15
"""Planning again in full only to say what Arm would save would double the time."""


@dataclass(frozen=True)
class Planner:
    request: ClusterRequest
    prices: Prices

    def plan(self, workloads: Sequence[Workload], market: Market) -> ClusterPlan:
        """Raises NoPlan where the market cannot run the pods."""

        def search(pods: Sequence[Workload]) -> ClusterPlan:
            return cheapest_plan(pods, market, self.request, self.prices.node_cost)

        if self.request.node_filter.platform_pods:
            chosen = plan_with_platform_pods(
                workloads, market.listed[0], self.request.zones, search
            )
        else:
            chosen = search(workloads)
        return priced(chosen, self.prices)

    def with_arm_saving(
        self, plan: ClusterPlan, workloads: Sequence[Workload], market: Market
    ) -> ClusterPlan:
        if self.request.node_filter.architectures or self.request.node_filter.named_types:
            return plan
        with_arm = replace(self.request, allows_arm=True, effort=ESTIMATE_EFFORT)
        other = self._plan_for(with_arm, workloads, market)
        if other and all(pool.offer.architecture != "arm64" for pool in other.pools):
            other = plan
        saving = max(0, plan.ranking_usd_per_month - other.ranking_usd_per_month) if other else None
        return replace(plan, arm_saving_usd_per_month=saving)

    def with_other_end(
        self, plan: ClusterPlan, workloads: Sequence[Workload], market: Market, *, is_maximum: bool
    ) -> ClusterPlan:
        """Adds the cost at the autoscalers' other limit, on the same types if they will do."""
        types = frozenset(pool.offer.instance_type for pool in plan.pools)
        other = self._plan_for(replace(self.request, only_types=types), workloads, market)
        other = other or self._plan_for(self.request, workloads, market)
        cost = other.usd_per_month if other else None
        ends = (plan.usd_per_month, cost) if is_maximum else (cost, plan.usd_per_month)
        return replace(plan, autoscaled_usd_per_month=ends)

    def _plan_for(
        self, request: ClusterRequest, workloads: Sequence[Workload], market: Market
    ) -> ClusterPlan | None:
        try:
            return replace(self, request=request).plan(workloads, market)
        except NoPlan:
            return None
