"""What a set of pools must meet, beyond holding its pods."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from catalog.planning.constraints import Taint
from catalog.planning.model import Pool, Survive, Workload


class PlatformDaemon(NamedTuple):
    """A row of platform_daemonsets."""

    platform: str
    name: str
    cpu_millicores: int
    memory_mib: int
    except_profile: str | None = None


@dataclass(frozen=True)
class PoolRules:
    """The defaults are those of `fit`: one pool, alone, with nothing to spare."""

    platform_daemons: Sequence[PlatformDaemon] = ()
    node_labels: Mapping[str, str] = field(default_factory=dict)
    taints: tuple[Taint, ...] = ()
    min_nodes: int = 1
    zones: tuple[str, ...] = ()
    """If empty, the pools get the zones that the pods' own rules call for."""
    fills_every_zone: bool = True
    survive: Survive = Survive.none
    headroom_percent: float = 0
    gpu_slices: int = 1
    hugepages_bytes: int = 0
    """The hugepages that each node has set aside."""
    has_own_max_pods: bool = False
    named: frozenset[str] = frozenset()
    """The types and families that the user asked for by name."""
    has_other_pools: bool = False
    left_out: tuple[tuple[str, Workload], ...] = ()
    """The objects whose pods are not counted, each after its cause."""
    may_lack_tolerations: bool = False
    """The pod was given by options, so the user can still add whatever tolerations it needs."""

    def applied_to(self, pool: Pool) -> Pool:
        """The pool with the settings that it must be created with."""
        return replace(
            pool,
            taints=self.taints,
            gpu_slices=self.gpu_slices,
            hugepages_bytes=self.hugepages_bytes,
            has_own_max_pods=self.has_own_max_pods,
        )
