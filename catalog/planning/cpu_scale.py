"""CPU requests that were sized on one type, as they must be on a faster or slower one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from catalog.planning.model import Workload
from catalog.planning.resources import ceil_div
from catalog.planning.single_pod import SinglePod


@dataclass(frozen=True)
class CpuScale:
    """A whole percentage, so that a user who applies it gets the requests that were planned for."""

    percent: int

    @classmethod
    def between(cls, sized_on: float, runs_on: float) -> "CpuScale":
        """From two CPU scores."""
        return cls(ceil_div(100 * round(100 * sized_on), round(100 * runs_on)))

    @property
    def factor(self) -> float:
        return self.percent / 100

    @property
    def step(self) -> str:
        """What the user must do for the answer to hold."""
        return (
            f"Multiply each pod's CPU request and limit by {self.factor:.2f}, as the nodes are "
            "sized for that. Leave DaemonSets as they are."
        )

    def of_workloads(self, workloads: Sequence[Workload]) -> list[Workload]:
        return [
            each
            if each.is_daemon
            else replace(each, cpu=self._of(each.cpu), cpu_limit=self._of(each.cpu_limit))
            for each in workloads
        ]

    def of_pod(self, pod: SinglePod) -> SinglePod:
        return replace(pod, cpu=self._of(pod.cpu), cpu_limit=self._of(pod.cpu_limit))

    def _of(self, millicores: int) -> int:
        return ceil_div(millicores * self.percent, 100)
