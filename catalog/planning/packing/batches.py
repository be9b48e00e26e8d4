"""The pieces that placement works with: batches of identical pods and groups of identical nodes."""

from typing import NamedTuple

from catalog.planning.constraints import Zone
from catalog.planning.model import NodeTemplate, Workload
from catalog.planning.packing.bin_packing import Layout, Shape
from catalog.planning.resources import fits


class Batch(NamedTuple):
    """Some of a workload's pods."""

    workload: Workload
    shape: Shape
    pods: int
    zone: Zone = None
    """None lets them go to any zone."""
    is_stranded: bool = False
    """Their zone has no node left for them. Resources is kept for them all the same."""


class NodeGroup(NamedTuple):
    """A pool's nodes in one zone, or all of them where zones do not matter."""

    template: NodeTemplate
    zone: Zone
    nodes: int

    def admits(self, batch: Batch) -> bool:
        return (
            batch.zone in (None, self.zone)
            and (batch.workload, self.zone) not in self.template.excluded_zones
            and fits(batch.shape.needs, self.template.available)
        )


class FilledGroup(NamedTuple):
    group: NodeGroup
    layouts: list[Layout]
    batches: list[Batch]
    """The batches that the layouts' pods came from."""
