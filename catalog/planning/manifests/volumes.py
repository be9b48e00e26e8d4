"""Which of a pod's volumes are disks that attach to its node."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from catalog.planning.manifests import api
from catalog.planning.manifests.objects import ManifestObject
from catalog.planning.model import Key

# The drivers, and the classes that clouds install, for file shares, buckets and local disks.
UNATTACHED = re.compile(r"\b(efs|fsx|nfs|smb|s3|blob|local|file|filestore|azurefile|gcsfuse|rwx)\b")


class PodVolumes(NamedTuple):
    attached: int = 0
    has_named_claim: bool = False
    """One of them is the same disk for every replica."""


class Storage:
    """A claim that is not in the input counts as a disk, as default storage classes give disks."""

    def __init__(self, objects: Mapping[Key, ManifestObject]) -> None:
        self.objects = objects

    def volumes(
        self, spec: api.PodSpec, namespace: str, templates: Iterable[api.ClaimTemplate] | None = ()
    ) -> PodVolumes:
        own = [template.spec for template in templates or ()]
        names = set()
        for volume in spec.volumes or ():
            if volume.persistent_volume_claim:
                names.add(api.text(volume.persistent_volume_claim.claim_name))
            elif volume.ephemeral:
                own.append((volume.ephemeral.volume_claim_template or api.ClaimTemplate()).spec)
        named = sum(self._attaches(self._claim(namespace, name)) for name in names)
        return PodVolumes(named + sum(map(self._attaches, own)), bool(named))

    def _claim(self, namespace: str, name: str) -> api.ClaimSpec | None:
        found = self.objects.get(("PersistentVolumeClaim", namespace, name))
        return found.body.spec if found and isinstance(found.body, api.Claim) else None

    def _attaches(self, claim: api.ClaimSpec | None) -> bool:
        if claim is None:
            return True
        driver = claim.storage_class_name or ""
        found = self.objects.get(("StorageClass", "", driver))
        if found and isinstance(found.body, api.StorageClass):
            driver = (found.body.provisioner or "").replace("no-provisioner", "local")
        return "ReadWriteMany" not in (claim.access_modes or ()) and not UNATTACHED.search(driver)
