"""What `fit` and `plan` return beside their rows."""

from dataclasses import dataclass, field

from catalog.api.pods import PlacementRow, Pods, WorkloadRow, workload_rows
from catalog.api.results import Results, Row
from catalog.planning.offers.node_filter import NodeFilter


@dataclass(frozen=True, kw_only=True)
class PodResults(Results[Row]):
    pods: Pods = field(repr=False, compare=False)
    node_filter: NodeFilter = field(repr=False, compare=False)
    """The types and prices that were considered."""
    placement: tuple[PlacementRow, ...] | None = None
    """With `placement=True`, the first row's pods, node by node."""
    emitted: str | None = None
    """With `emit`, the text that creates the first row's nodes."""

    @property
    def workloads(self) -> tuple[WorkloadRow, ...]:
        """The pods that were found. With `workloads=True` there are no rows, and no release."""
        return workload_rows(self.pods.workloads)
