"""Searches for a market's plan and prices it, with what some other choices would cost."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from catalog.common.errors import InputError
from catalog.planning.bill.peak import grown
from catalog.planning.bill.plans import priced
from catalog.planning.bill.prices import Prices
from catalog.planning.bill.volumes import rescaled
from catalog.planning.claims import Claimed
from catalog.planning.model import ClusterPlan, Workload
from catalog.planning.notes import by_cause
from catalog.planning.offers.markets import Market
from catalog.planning.search.plans import cheapest_plan
from catalog.planning.search.platform_pods import plan_with_platform_pods
from catalog.planning.search.request import ClusterRequest, NoPlan
from catalog.planning.search.stray_volumes import VolumeUsers

ESTIMATE_EFFORT = 0.2
"""Planning again in full only to say what Arm would save would double the time."""


def saved_by(other: ClusterPlan, plan: ClusterPlan) -> float:
    """A month's saving, less any discount for sustained use that `other` gives up."""
    lost = plan.sustained_use_discount_usd_per_month - other.sustained_use_discount_usd_per_month
    return max(0, plan.ranking_usd_per_month - other.ranking_usd_per_month - max(0, lost))


class RefusedSetting(NoPlan):
    """The platform would not create nodes with a setting that the user gave."""


@dataclass(frozen=True)
class Planner:
    request: ClusterRequest
    prices: Prices
    claimed: Claimed = field(default_factory=Claimed)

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
        for pool in chosen.pools:
            try:
                market.platform.check_settings(pool.offer, pool.disk_gib)
            except InputError as error:
                raise RefusedSetting(str(error)) from None
        strays = VolumeUsers(workloads).not_honoured(chosen.pools)
        causes = by_cause((cause, workload.path) for cause, workload in strays)
        chosen = replace(chosen, not_honoured=(*chosen.not_honoured, *causes))
        return priced(chosen, self.claimed, self.prices)

    def with_arm_saving(
        self, plan: ClusterPlan, workloads: Sequence[Workload], market: Market
    ) -> ClusterPlan:
        if self.request.node_filter.architectures or self.request.node_filter.named_types:
            return plan
        # Other x86 types and further splits have lost to this plan already.
        types = {offer.instance_type for offer in market.listed if offer.architecture == "arm64"}
        with_arm = replace(
            self.request,
            allows_arm=True,
            effort=ESTIMATE_EFFORT,
            only_types=frozenset(types | {pool.offer.instance_type for pool in plan.pools}),
            max_pools=len(plan.pools),
        )
        other = self._plan_for(with_arm, workloads, market)
        if other and all(pool.offer.architecture != "arm64" for pool in other.pools):
            other = plan
        return replace(plan, arm_saving_usd_per_month=saved_by(other, plan) if other else None)

    def with_peak(
        self, plan: ClusterPlan, now: Sequence[Workload], peak: Sequence[Workload], market: Market
    ) -> ClusterPlan:
        """Adds the pools' size and cost with every autoscaler at its maximum."""
        planner = replace(self, claimed=rescaled(self.claimed, now, peak))

        def search(pods: Sequence[Workload], types: frozenset[str] | None) -> ClusterPlan | None:
            request = replace(self.request, only_types=types, lists_placement=False)
            return planner._plan_for(request, pods, market)

        return grown(plan, peak, search)

    def with_minimum(
        self, plan: ClusterPlan, now: Sequence[Workload], least: Sequence[Workload], market: Market
    ) -> ClusterPlan:
        """Adds the cost with every autoscaler at its minimum, on the same types if they will do."""
        planner = replace(self, claimed=rescaled(self.claimed, now, least))
        types = frozenset(pool.offer.instance_type for pool in plan.pools)
        other = planner._plan_for(replace(self.request, only_types=types), least, market)
        other = other or planner._plan_for(self.request, least, market)
        cost = other.usd_per_month if other else None
        return replace(plan, autoscaled_usd_per_month=(cost, plan.usd_per_month))

    def _plan_for(
        self, request: ClusterRequest, workloads: Sequence[Workload], market: Market
    ) -> ClusterPlan | None:
        try:
            return replace(self, request=request).plan(workloads, market)
        except NoPlan:
            return None
