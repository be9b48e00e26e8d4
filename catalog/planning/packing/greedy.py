"""Fills a pool's nodes zone after zone with the packer."""

from collections.abc import Mapping, Sequence

from catalog.planning.packing.batches import Batch, FilledGroup, NodeGroup
from catalog.planning.packing.bin_packing import Demand, Layout, top_up


def fill_greedily(
    groups: Sequence[NodeGroup], batches: Sequence[Batch], others: Sequence[str]
) -> list[FilledGroup] | None:
    """Each group takes first the pods that no later one can, and then as many others as fit."""
    admitted = [[at for at, batch in enumerate(batches) if g.admits(batch)] for g in groups]
    left = [batch.pods for batch in batches]
    later_nodes, later_cpu = [0] * len(batches), [0] * len(batches)
    for group, indexes in zip(groups, admitted, strict=True):
        for at in indexes:
            later_nodes[at] += group.nodes
            later_cpu[at] += _cpu(group)
    if not all(later_nodes):
        return None

    def demand(counts: Mapping[int, int]) -> Demand:
        return Demand(((batches[at].shape, pods) for at, pods in counts.items() if pods), others)

    filled = []
    for group, indexes in zip(groups, admitted, strict=True):
        required, fair, carried = {}, {}, 0.0
        for at in indexes:
            carried += left[at] * _cpu(group) / later_cpu[at]
            later_nodes[at] -= group.nodes
            later_cpu[at] -= _cpu(group)
            later_places = later_nodes[at] * (1 if batches[at].shape.is_one_per_node else left[at])
            required[at] = max(0, left[at] - later_places)
            fair[at] = min(left[at], max(required[at], int(carried)))
            carried = max(0, carried - fair[at])

        # Packing the required pods alone would leave gaps that the rest cannot fill. So the first
        # try also takes this group's share of every other batch, in proportion to its CPUs.
        room, empty = group.template.available, [Layout(group.nodes, {})]
        for first in (
            (fair, required) if any(required.values()) and fair != required else (required,)
        ):
            layouts, unplaced = top_up(demand(first), room, empty)
            if not unplaced:
                break
        else:
            return None
        rest = {at: left[at] - first[at] for at in indexes}
        layouts, unplaced = top_up(demand(rest), room, layouts)

        taken = []
        for at in sorted(indexes, key=lambda at: -later_nodes[at]):
            stays = min(rest[at], unplaced[batches[at].shape])
            unplaced[batches[at].shape] -= stays
            if left[at] > stays:
                taken.append(batches[at]._replace(pods=left[at] - stays))
            left[at] = stays
        filled.append(FilledGroup(group, layouts, taken))
    return filled


def _cpu(group: NodeGroup) -> int:
    return group.nodes * max(1, group.template.available.cpu)
