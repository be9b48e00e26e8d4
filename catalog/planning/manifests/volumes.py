"""A pod's volumes: which are disks that attach to its node, and to which nodes they tie it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from catalog.common import quantity
from catalog.planning.claims import VolumeClaim
from catalog.planning.constraints import ANY_NODE, NodeSelector, Storage
from catalog.planning.manifests import api, placement_rules
from catalog.planning.manifests.objects import ManifestObject, Objects
from catalog.planning.model import Key

# The drivers, and the classes that clouds install, for file shares, buckets and local disks.
UNATTACHED = re.compile(r"\b(efs|fsx|nfs|smb|s3|blob|local|file|filestore|azurefile|gcsfuse|rwx)\b")
DEFAULT_MARKS = (
    "storageclass.kubernetes.io/is-default-class",
    "storageclass.beta.kubernetes.io/is-default-class",
)


class Volume(NamedTuple):
    storage: Storage
    size_bytes: int | None = None
    nodes: NodeSelector = ANY_NODE
    """Those that can reach it."""


class PodVolumes(NamedTuple):
    own: tuple[Volume, ...] = ()
    """Made from a template, for each pod."""
    existing: tuple[Volume, ...] = ()
    """The input has their claims, or the pod names them."""
    has_named_claim: bool = False
    """One of them is the same disk for every replica."""

    @property
    def disks(self) -> tuple[Storage, ...]:
        return tuple(v.storage for v in (*self.own, *self.existing) if v.storage.is_attached)

    @property
    def nodes(self) -> tuple[NodeSelector, ...]:
        selectors = (volume.nodes for volume in (*self.own, *self.existing))
        return tuple(sorted(set(selectors) - {ANY_NODE}))


class Volumes:
    """A claim that is not in the input counts as a disk, as default storage classes give disks."""

    def __init__(self, objects: Objects) -> None:
        self.objects = objects
        self.absent: dict[Key, None] = {}
        """The claims that pods name and the input lacks."""
        self._claims = [found for found in objects.values() if isinstance(found.body, api.Claim)]
        self._default_class: str | None = None
        self._bound: dict[tuple[str, str], str] = {}
        for found in objects.values():
            marks = (api.text((found.metadata.annotations or {}).get(k)) for k in DEFAULT_MARKS)
            if isinstance(found.body, api.StorageClass) and "true" in marks:
                self._default_class = found.name
            elif isinstance(found.body, api.PersistentVolume) and (to := found.body.spec.claim_ref):
                self._bound[to.namespace or "", to.name or ""] = found.name

    def of_pod(self, spec: api.PodSpec, found: ManifestObject) -> PodVolumes:
        own, existing, has_named = [], {}, False
        for volume in spec.volumes or ():
            if volume.persistent_volume_claim:
                name = api.text(volume.persistent_volume_claim.claim_name)
                if not (named := self._named(found.namespace, name)):
                    self.absent["PersistentVolumeClaim", found.namespace, name] = None
                existing[name] = named or Volume(Storage(is_known=False))
                has_named |= existing[name].storage.is_attached
            elif volume.ephemeral:
                name = f"{found.name}-{api.text(volume.name)}"
                if found.kind == "Pod" and (made := self._named(found.namespace, name)):
                    existing[name] = made
                else:
                    template = volume.ephemeral.volume_claim_template or api.ClaimTemplate()
                    own.append(self._volume(template.spec, found))
        return PodVolumes(tuple(own), tuple(existing.values()), has_named)

    def of_replicas(
        self, spec: api.ControllerSpec, found: ManifestObject, replicas: int
    ) -> Counter[PodVolumes]:
        """A StatefulSet's pods differ where the input has the claims that some of them made."""
        shared, templates = (
            self.of_pod(spec.template.spec, found),
            spec.volume_claim_templates or (),
        )
        fresh = [self._volume(template.spec, found) for template in templates]
        stems = [
            f"{api.text((t.metadata or api.Metadata()).name)}-{found.name}-" for t in templates
        ]
        endings = {c.name.removeprefix(stem) for stem in stems for c in self._claims}
        ordinals = sorted(int(end) for end in endings if re.fullmatch(r"[0-9]{1,9}", end))
        forms = Counter[PodVolumes]()
        for ordinal in (each for each in ordinals if each < replicas):
            made = [self._named(found.namespace, f"{stem}{ordinal}") for stem in stems]
            own = (new for new, old in zip(fresh, made, strict=True) if not old)
            existing = *shared.existing, *filter(None, made)
            forms[shared._replace(own=(*shared.own, *own), existing=existing)] += 1
        if (others := replicas - forms.total()) or not forms:
            forms[shared._replace(own=(*shared.own, *fresh))] += others
        return forms

    def claims(self, pods: Iterable[tuple[Key, int, PodVolumes]]) -> Iterator[VolumeClaim]:
        """Every volume once. `pods` has each workload with its replicas."""
        for key, replicas, volumes in pods:
            for storage, size, _ in volumes.own:
                yield VolumeClaim(key, size, replicas, storage, key[0] == "DaemonSet")
        for found in self._claims:
            if volume := self._named(found.namespace, found.name):
                yield VolumeClaim(found.key, volume.size_bytes, 1, volume.storage)
        yield from (VolumeClaim(key, None, 1, Storage(is_known=False)) for key in self.absent)

    def _named(self, namespace: str, name: str) -> Volume | None:
        found = self.objects.find("PersistentVolumeClaim", namespace, name)
        if not (found and isinstance(found.body, api.Claim)):
            return None
        spec = found.body.spec or api.ClaimSpec()
        volume = self._volume(spec, found)
        bound_to = spec.volume_name or self._bound.get((namespace, name), "")
        bound = self.objects.find("PersistentVolume", "", bound_to)
        if not (bound and isinstance(bound.body, api.PersistentVolume)):
            return volume
        real, storage = bound.body.spec, volume.storage
        if real.csi and not storage.provisioner:
            is_attached = storage.is_attached and not UNATTACHED.search(real.csi.driver or "")
            storage = storage._replace(is_attached=is_attached)
        if real.nfs or real.local or real.host_path:
            storage = storage._replace(is_attached=False)
        required = real.node_affinity and real.node_affinity.required
        nodes = placement_rules.terms(required.node_selector_terms if required else (), bound.where)
        return Volume(storage, volume.size_bytes, nodes)

    def _volume(self, claim: api.ClaimSpec | None, owner: ManifestObject) -> Volume:
        claim = claim or api.ClaimSpec()
        size = ((claim.resources and claim.resources.requests) or {}).get("storage")
        if size is not None:
            size = quantity.byte_count(size, f"{owner.where}: resources.requests.storage")
        name = self._default_class if claim.storage_class_name is None else claim.storage_class_name
        # An empty name asks for no class: someone has made the volume by hand.
        storage, nodes = Storage(name or None, is_known=name != ""), ANY_NODE
        found = self.objects.find("StorageClass", "", name or "")
        if found and isinstance(body := found.body, api.StorageClass):
            parameters = {key.lower(): value for key, value in api.labels(body.parameters).items()}
            storage = Storage(name, body.provisioner, tuple(sorted(parameters.items())))
            nodes = placement_rules.topologies(body.allowed_topologies, found.where)
        driver = (storage.provisioner or name or "").replace("no-provisioner", "local")
        is_attached = "ReadWriteMany" not in (claim.access_modes or ())
        is_attached = is_attached and not UNATTACHED.search(driver)
        return Volume(storage._replace(is_attached=is_attached), size, nodes)
