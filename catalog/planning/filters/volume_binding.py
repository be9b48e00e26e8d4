"""A node must be able to attach the disks that a pod's volumes are made of.

kube-scheduler does not check this: it binds the pod, and the volume then never attaches. The zones
that a volume allows are part of its pod's node selector.
"""

from collections.abc import Hashable, Iterator

from catalog.planning.filters.base import Filter, Node
from catalog.planning.model import Offer, Workload
from catalog.planning.refusals import ReasonCode, Refusal
from catalog.platforms import volumes


class VolumeBinding(Filter):
    def refusal(self, workload: Workload, node: Node) -> Refusal | None:
        for storage in workload.disks:
            disk = volumes.disk_of(storage, node.offer.cloud)
            if disk and volumes.attaches(node.offer, disk) is False:
                need = f"{workload.title} {volumes.described(disk, node.offer)}"
                return Refusal.because(ReasonCode.DISK_TYPE, need)
        return None

    def not_honoured(self, workload: Workload, node: Node) -> Iterator[str]:
        for storage in workload.disks:
            disk = volumes.disk_of(storage, node.offer.cloud)
            if (cloud := volumes.cloud_of_driver(storage)) not in (None, node.offer.cloud):
                yield f"the StorageClass {storage.class_name}, which makes disks only on {cloud}"
            elif disk and volumes.attaches(node.offer, disk) is None:
                if disk.is_assumed:
                    lacked = "claim" if storage.class_name is None else "StorageClass"
                    yield f"a volume's disk, taken for {disk.type}: the input lacks its {lacked}"
                else:
                    yield f"whether the nodes can attach a {disk.type} volume"

    def applies_to(self, workload: Workload) -> bool:
        return bool(workload.disks)

    def reads(self, offer: Offer) -> Hashable:
        return volumes.attached_disks(offer.cloud, offer.instance_type, offer.vcpus)
