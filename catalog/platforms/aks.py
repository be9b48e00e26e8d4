"""Azure."""

import re
from collections.abc import Mapping
from typing import ClassVar

from catalog.planning.constraints import ZONE, LabelValue, Taint, Zone
from catalog.planning.model import Offer
from catalog.platforms.generic import Platform, SystemPool, TypeLabels, in_name

SPOT_TAINT = Taint("kubernetes.azure.com/scalesetpriority", "spot")

_OVERLAY = "Use a cluster with Azure CNI Overlay."
_NAME = re.compile(
    r"[A-Za-z]+_(?P<family>[A-Z])(?P<subfamily>[A-Z]*)[\d-]+(?P<features>[a-z]*)"
    r"(?:.*?_(?P<card>[A-Z]+\d+[A-Z]*)(?=_))?.*?(?:_v(?P<version>\d+))?(?:_Promo)?$"
)


def _series(offer: Offer) -> str | None:
    if not (name := _NAME.match(offer.instance_type)):
        return None
    version = f"_v{name['version']}" if name["version"] else ""
    return f"{name['family']}{name['subfamily']}{name['features']}{version}"


def _scale_set_priority(offer: Offer) -> str | None:
    return "spot" if offer.is_spot else "regular" if offer.is_karpenter else None


def _is_system_type(offer: Offer) -> bool:
    """By use-system-pools.md in AKS's documentation."""
    is_large_enough = offer.vcpus >= 4 and offer.memory_mib >= 4096 and offer.max_pods >= 30
    return is_large_enough and not offer.is_spot and not offer.is_burstable


class AzureVms(Platform):
    cloud = "azure"
    type_labels: ClassVar[TypeLabels] = {
        **Platform.type_labels,
        "kubernetes.azure.com/priority": lambda o: "spot" if o.is_spot else "regular",
        "kubernetes.azure.com/scalesetpriority": _scale_set_priority,
        "kubernetes.azure.com/accelerator": lambda o: "nvidia" if o.gpu_maker == "nvidia" else None,
        "kubernetes.azure.com/sku-cpu": lambda o: o.vcpus,
        "kubernetes.azure.com/sku-memory": lambda o: o.memory_mib,
        "karpenter.azure.com/sku-name": lambda o: o.instance_type,
        "karpenter.azure.com/sku-family": in_name(_NAME, "family"),
        "karpenter.azure.com/sku-series": _series,
        "karpenter.azure.com/sku-version": lambda o: in_name(_NAME, "version")(o) or 1,
        "karpenter.azure.com/sku-cpu": lambda o: o.vcpus,
        "karpenter.azure.com/sku-memory": lambda o: o.memory_mib,
        "karpenter.azure.com/sku-gpu-count": lambda o: int(o.gpus or 0),
        "karpenter.azure.com/sku-gpu-manufacturer": lambda o: o.gpu_maker,
        "karpenter.azure.com/sku-gpu-name": in_name(_NAME, "card"),
    }
    label_domains = ("azure.com",)
    label_aliases: ClassVar[Mapping[str, str]] = {"topology.disk.csi.azure.com/zone": ZONE}
    pool_name_labels = "kubernetes.azure.com/agentpool", "agentpool"
    spot_labels = (("kubernetes.azure.com/priority", "spot"), SPOT_TAINT)
    disk_sizes_gib = 128, 256, 512, 1024, 2048  # A managed disk costs as much as its whole tier.
    sells_outside_zones = True

    def zone_label(self, key: str, offer: Offer, zone: Zone) -> LabelValue:
        return f"{offer.region}-{zone}" if zone else "0"


class Aks(AzureVms):
    name = "aks"
    title = "AKS"
    spot_taints = (SPOT_TAINT,)
    pod_limits = range(10, 251)
    boot_disks_gib = range(30, 2049)
    profile_steps: ClassVar[Mapping[str, str | None]] = {
        "aks-overlay": _OVERLAY,
        "aks-pod-subnet": "Use a cluster with kubenet or Azure CNI Pod Subnet. "
        "With the latter, give each pool its node subnet and its pod subnet.",
        "aks-node-subnet": "Use a cluster with Azure CNI Node Subnet.",
        "aks-hardened": f"{_OVERLAY} Switch Node Hardening on, which needs the extension "
        "aks-preview and the feature CustomNodeConfigPreview: `az aks update --resource-group "
        '"$RESOURCE_GROUP" --name "$CLUSTER" --enable-node-hardening`',
        "aks-128": "Use a cluster of Kubernetes 1.28 or earlier.",
        "aks-karpenter": "Use a cluster with Azure CNI Overlay and node auto-provisioning.",
    }
    system_pool = SystemPool(
        least_nodes=2,
        takes=_is_system_type,
        label=("kubernetes.azure.com/mode", "system"),
        taint=Taint("CriticalAddonsOnly", "true"),
    )
