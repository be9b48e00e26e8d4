"""The scheduler does not know disk types, so a pod may land in any pool that it selects."""

from collections.abc import Iterator, Mapping, Sequence

from catalog.planning.constraints import UNKNOWN
from catalog.planning.filters.node_affinity import first_unmet
from catalog.planning.model import Offer, Pool, Workload
from catalog.planning.node_labels import NodeLabels
from catalog.platforms import volumes
from catalog.platforms.labels import is_users_label


class VolumeUsers:
    def __init__(self, workloads: Sequence[Workload]) -> None:
        self._labels = {each: NodeLabels([each], {}) for each in workloads if each.disks}
        self._unlike = list({(each.selector, each.disks): each for each in self._labels}.values())

    def are_safe_on(self, offer: Offer, labels: Mapping[str, str]) -> bool:
        """Whether a pool with those custom labels attaches the disks of all that select it."""
        return not any(self._is_stuck_on(each, offer, labels) for each in self._unlike)

    def not_honoured(self, pools: Sequence[Pool]) -> Iterator[tuple[str, Workload]]:
        for pool in pools:
            for workload in self._labels:
                if (
                    self._is_stuck_on(workload, pool.offer, pool.labels)
                    and all(map(workload.tolerates, pool.template.taints))
                    and (pool.offer.has_accelerator or not workload.gpus)
                ):
                    cause = f"no selector keeps these off the pool {pool.name}"
                    yield f"{cause}, which cannot attach their disks", workload

    def _is_stuck_on(self, workload: Workload, offer: Offer, given: Mapping[str, str]) -> bool:
        disks = filter(None, (volumes.disk_of(storage, offer.cloud) for storage in workload.disks))
        if all(volumes.attaches(offer, disk) is not False for disk in disks):
            return False
        labels = {
            key: given.get(key) if value is UNKNOWN and is_users_label(key) else value
            for key, value in self._labels[workload].in_zone(offer, None).items()
        }
        return not first_unmet(workload.selector, labels)
