"""Which disk a StorageClass gives on each cloud, and which types can attach it.

The classes and parameters are as the clouds' CSI drivers document them. What attaches where is from
Compute Engine's pages on Persistent Disk and Hyperdisk, and from Azure's naming of sizes.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from catalog.planning.constraints import Storage
from catalog.planning.model import Offer


class Disk(NamedTuple):
    type: str
    """As in disk_prices."""
    is_regional: bool = False
    """It is a GCP disk with a replica in a second zone, which costs double."""
    is_assumed: bool = False
    """Its class is not known, or is another cloud's, so the cloud's usual disk stands in."""
    takes_any_node: bool = False
    """Its driver chooses a type of disk to suit the node."""


class _Driver(NamedTuple):
    provisioners: Mapping[str, str]
    """Each with the disk that it makes if the class names none."""
    type_parameters: tuple[str, ...]
    usual_disk: str
    """That of the default class."""
    classes: Mapping[str, str]
    """Those that come with a managed cluster."""


_DRIVERS = {
    "aws": _Driver(
        {
            "ebs.csi.aws.com": "gp3",
            "ebs.csi.eks.amazonaws.com": "gp3",
            "kubernetes.io/aws-ebs": "gp2",
        },
        ("type",),
        "gp3",
        {"gp2": "gp2"},
    ),
    "gcp": _Driver(
        {"pd.csi.storage.gke.io": "pd-standard", "kubernetes.io/gce-pd": "pd-standard"},
        ("type",),
        "pd-balanced",
        {"standard-rwo": "pd-balanced", "premium-rwo": "pd-ssd", "standard": "pd-standard"},
    ),
    "azure": _Driver(
        {"disk.csi.azure.com": "StandardSSD_LRS", "kubernetes.io/azure-disk": "StandardSSD_LRS"},
        ("skuname", "storageaccounttype"),
        "StandardSSD_LRS",
        {
            **dict.fromkeys(("default", "managed", "managed-csi"), "StandardSSD_LRS"),
            **dict.fromkeys(("managed-premium", "managed-csi-premium"), "Premium_LRS"),
        },
    ),
}
_AZURE_SPELLINGS = {
    name.lower(): name
    for kind in ("Standard", "StandardSSD", "Premium", "PremiumV2", "UltraSSD")
    for name in (f"{kind}_LRS", f"{kind}_ZRS")
}
_HAS_PREMIUM_STORAGE = re.compile(r"Standard_([DG]S|[A-Z]+[0-9-]+[a-z]*s)")

# The machine types that attach each of GCP's disks, by how their names start.
_PD_STANDARD = "a2|c2|c2d|e2|m1|m2|n1|n2|n2d|t2a|t2d|custom|f1|g1"
_PD_SSD = f"{_PD_STANDARD}|a3(?!-ultragpu)|c3|c3d|g2|m3|z3"
_OLDER_TPUS = "ct3p?|ct4p|ct5l|ct5lp|ct5p"
_ATTACHED_BY = {
    "pd-standard": _PD_STANDARD,
    "pd-ssd": _PD_SSD,
    "pd-balanced": f"{_PD_SSD}|h3|{_OLDER_TPUS}",
    "pd-extreme": "m1|m2|m3|n2",
    "hyperdisk-balanced": rf"(?!({_PD_STANDARD}|g2|{_OLDER_TPUS})-)\w+|m1|m2",
    "hyperdisk-balanced-high-availability": r"a3|c3|c3d|c4\w*|g4|m3|m4n|n4\w*|z3",
    "hyperdisk-throughput": r"a3(?!-ultragpu)|c3|c3d|c4\w*|g2|g4|h3|m3|m4n|n2|n2d|n4\w*|t2d|z3",
    "hyperdisk-extreme": "a4|a4x|c4n|m2|m4n|x4|z3|c3d|c4a|c4d|m3|m4|m1|n2|c3|c4|g4|a3",
    "hyperdisk-ml": r"a2|a3|a4|a4x|c3|c3d|c4\w*|g2|g4|m4n|n4\w*|ct5\w+|ct6e|tpu\w+",
}
_LEAST_VCPUS_FOR_EXTREME = {
    **dict.fromkeys(("c4a", "c4d", "m3", "m4"), 64),
    **{"c3d": 60, "m1": 80, "n2": 80, "c3": 88, "c4": 96, "g4": 96, "a3": 104},
}
_PREMIUM = "Premium"
_ONLY_ON_SOME = ("pd-extreme", "PremiumV2_LRS", "UltraSSD_LRS")
"""These need certain sizes or zones, which we do not know."""


@cache
def disk_of(storage: Storage, cloud: str, zones: int = 1) -> Disk | None:
    """None for a volume that is no disk of a cloud's: a file share, or another driver's."""
    driver = _DRIVERS.get(cloud)
    if driver is None or not storage.is_attached:
        return None
    if storage.provisioner and storage.provisioner in driver.provisioners:
        parameters = dict(storage.parameters)
        named = next((parameters[key] for key in driver.type_parameters if key in parameters), "")
        name = named.lower() or driver.provisioners[storage.provisioner]
        is_regional = parameters.get("replication-type", "").lower() == "regional-pd"
        if name == "dynamic":
            return Disk(driver.usual_disk, is_regional, takes_any_node=True)
        return Disk(_AZURE_SPELLINGS.get(name, name), is_regional)
    if storage.provisioner and not cloud_of_driver(storage):
        return None
    is_default = storage.class_name is None and storage.is_known
    is_built_in = not storage.provisioner and (is_default or storage.class_name in driver.classes)
    name = driver.classes.get(storage.class_name or "", "") if is_built_in else ""
    name = name or driver.usual_disk
    # AKS's own classes are zone-redundant in a cluster of several zones.
    return Disk(name.replace("_LRS", "_ZRS") if zones > 1 else name, is_assumed=not is_built_in)


def cloud_of_driver(storage: Storage) -> str | None:
    """The one cloud on which the class can make volumes, if its provisioner is a cloud's."""
    return next(
        (c for c, each in _DRIVERS.items() if storage.provisioner in each.provisioners), None
    )


def needs_default_class(storage: Storage, offer: Offer) -> bool:
    """Whether it counts on a default class that the platform lacks, as EKS has since 1.30."""
    is_default = storage.is_known and not (storage.class_name or storage.provisioner)
    return is_default and storage.is_attached and offer.platform not in ("gke", "aks")


def described(disk: Disk, offer: Offer) -> str:
    """What to say of a workload whose disk the offer cannot attach."""
    if not disk.is_assumed:
        return f"has a {disk.type} volume"
    return f"may have a {'premium' if offer.cloud == 'azure' else disk.type} volume"


def attaches(offer: Offer, disk: Disk) -> bool | None:
    """None if that is not known."""
    attached = attached_disks(offer.cloud, offer.instance_type, offer.vcpus)
    if offer.cloud == "azure":  # A class that is not known may be a premium one.
        if _PREMIUM not in attached and (disk.is_assumed or not disk.type.startswith("Standard")):
            return False
    elif offer.cloud == "gcp" and not disk.takes_any_node:
        if disk.type in _ATTACHED_BY and disk.type not in attached:
            return False
        if disk.is_assumed or disk.type not in _ATTACHED_BY:
            return None
    return None if disk.type in _ONLY_ON_SOME else True


@cache
def attached_disks(cloud: str, instance_type: str, vcpus: int) -> frozenset[str]:
    """Of the disks that not every type of the cloud attaches, those that this one does."""
    if cloud == "azure":
        return frozenset([_PREMIUM] if _HAS_PREMIUM_STORAGE.match(instance_type) else [])
    series = instance_type.partition("-")[0]
    return frozenset(
        disk
        for disk, types in (_ATTACHED_BY.items() if cloud == "gcp" else ())
        if re.match(f"({types})-", instance_type)
        and (disk != "hyperdisk-extreme" or vcpus >= _LEAST_VCPUS_FOR_EXTREME.get(series, 0))
        and not (disk.startswith("pd-") and instance_type.endswith("-metal"))
    )
