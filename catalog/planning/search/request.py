"""What the user asks of a cluster, and the errors for a request that cannot be met."""

from dataclasses import dataclass

from catalog.common.errors import CatalogError
from catalog.planning.offers.node_filter import NodeFilter
from catalog.planning.rules import PoolRules


@dataclass(frozen=True)
class ClusterRequest:
    node_filter: NodeFilter
    rules: PoolRules
    """The rules that all pools share."""
    zones: int = 3
    max_pools: int = 4
    min_vcpus: int = 2
    allows_arm: bool = False
    shares_accelerators: bool = False
    """Pods that request no accelerator may run on nodes that have one."""
    effort: float = 1
    """Under 1, the plan is only an estimate: its trials get that share of the usual work."""
    lists_placement: bool = False
    only_types: frozenset[str] | None = None
    """Set to vary a plan, as for another number of pods."""


class NoPlan(CatalogError):
    """No set of pools in one market runs the pods. The message says why."""

    code = "no_plan"


class TooManyPools(NoPlan):
    pass
