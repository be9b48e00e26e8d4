"""Turns a spread over hosts into one-per-node rules, which the packer knows.

The pods are divided into layers, and no node takes two of one layer. A layer with as many pods as
there are nodes puts one on each. With `maxSkew` further layers on top of the full ones, no node
has more than `maxSkew` above the emptiest.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count

from catalog.planning.constraints import PodSelector, Spread, Zone
from catalog.planning.model import Workload
from catalog.planning.packing.batches import Batch, NodeGroup
from catalog.planning.packing.shapes import PodShapes
from catalog.planning.resources import ceil_div


class HostSpreads:
    def __init__(self, shapes: PodShapes) -> None:
        self.first_bit = shapes.first_free_bit
        self.rules: dict[PodSelector, list[tuple[Workload, Spread]]] = {}
        for workload in shapes.pods:
            for spread in workload.host_spreads:
                self.rules.setdefault(spread.pods, []).append((workload, spread))
        self.members = {
            selector: {*shapes.index.matching(selector), *(workload for workload, _ in holders)}
            for selector, holders in self.rules.items()
            if shapes.index.matching(selector)
        }

    def layered(self, batches: list[Batch], groups: Sequence[NodeGroup]) -> list[Batch] | None:
        """The batches split into layers. None if some zone has too few pods to meet `maxSkew`."""
        bits = (1 << position for position in count(self.first_bit))
        for selector, members in self.members.items():
            inside = [b for b in batches if b.workload in members and not b.is_stranded]
            layered = self._in_layers(inside, self.rules[selector], groups, bits)
            if layered is None:
                return None
            batches = [
                batch for batch in batches if batch.workload not in members or batch.is_stranded
            ] + layered
        return batches

    def _in_layers(
        self,
        batches: list[Batch],
        holders: list[tuple[Workload, Spread]],
        groups: Sequence[NodeGroup],
        bits: Iterator[int],
    ) -> list[Batch] | None:
        skew = min(spread.max_skew for _, spread in holders)
        hosts: Counter[Zone] = Counter()
        for group in groups:
            if any(
                spread.counts_unselected_nodes
                or (workload, group.zone) not in group.template.excluded_zones
                for workload, spread in holders
            ):
                hosts[group.zone] += group.nodes
        has_empty_host = any(hosts.total() < spread.min_domains for _, spread in holders)
        pods = sum(batch.pods for batch in batches)
        if pods <= skew or (hosts.total() == 1 and not has_empty_host):
            return batches

        batches = sorted(batches, key=lambda batch: (batch.zone is None, str(batch.zone)))
        left, layered = [batch.pods for batch in batches], []
        for _ in range(0 if has_empty_host else ceil_div(pods, hosts.total()) - skew):
            bit = next(bits)
            for zone, wanted in hosts.items():
                for at, batch in enumerate(batches):
                    if batch.zone in (zone, None) and (taken := min(wanted, left[at])):
                        layered.append(_in_layer(batch._replace(zone=zone), taken, bit))
                        left[at] -= taken
                        wanted -= taken
                if wanted:
                    return None

        top_layers, turn = [next(bits) for _ in range(skew)], 0
        for batch, remaining in zip(batches, left, strict=True):
            for offset in range(min(skew, remaining)):
                share = ceil_div(remaining - offset, skew)
                layered.append(_in_layer(batch, share, top_layers[(turn + offset) % skew]))
            turn += remaining
        return layered


def _in_layer(batch: Batch, pods: int, bit: int) -> Batch:
    shape = batch.shape._replace(marks=batch.shape.marks | bit, avoids=batch.shape.avoids | bit)
    return batch._replace(shape=shape, pods=pods)
