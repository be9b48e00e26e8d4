"""AWS. The labels of Karpenter and eksctl count under every profile, as `emit` can set them."""

import re
from collections.abc import Mapping
from typing import ClassVar

from catalog.planning.constraints import UNKNOWN, ZONE, LabelValue, Zone
from catalog.planning.model import Offer
from catalog.platforms.generic import (
    ROUND_DISK_SIZES_GIB,
    Platform,
    TypeLabels,
    hyphenated,
    in_name,
    known,
    prefixed,
)

ZONE_ID = "topology.k8s.aws/zone-id"
AUTO_MODE = "eks-auto"
NEURON = "aws.amazon.com/neuron"
NEURON_DEVICE, NEURON_CORE = f"{NEURON}device", f"{NEURON}core"
EFA = "vpc.amazonaws.com/efa"
POD_ENI = "vpc.amazonaws.com/pod-eni"

_SET_IN_CNI = "kubectl set env daemonset aws-node --namespace kube-system"
# Karpenter's published allocatable: neuroncore ÷ neuron.
_NEURON_CORES = {"inf1": 4, "inf2": 2, "trn1": 2, "trn1n": 2, "trn2": 8, "trn2u": 8}
_NAME = re.compile(r"(?P<category>[a-z]+)(?:-\d+tb)?(?P<generation>\d+)")


def _scaled(amount: float | None, factor: float) -> int | None:
    return round(amount * factor) if amount else None


def _local_nvme_gb(offer: Offer) -> int | None:
    gib = known(offer, offer.local_disk_gib)
    is_nvme = gib and known(offer, offer.local_disk_kind) == "nvme"
    return _scaled(gib, 2**30 / 1e9) if is_nvme else None


def _neurons(offer: Offer) -> int:
    return int(known(offer, offer.accelerators) or 0) if offer.accelerator_kind == "neuron" else 0


_INSTANCE: TypeLabels = {
    "category": in_name(_NAME, "category"),
    "generation": in_name(_NAME, "generation"),
    "family": lambda o: o.family,
    "size": lambda o: o.instance_type.partition(".")[2],
    "cpu": lambda o: o.vcpus,
    "memory": lambda o: o.memory_mib,
    "cpu-manufacturer": lambda o: known(o, o.cpu_manufacturer),
    "hypervisor": lambda o: known(o, o.hypervisor) or "",
    "capability-flex": lambda o: str(o.family.endswith("-flex")).lower(),
    "local-nvme": _local_nvme_gb,
    "network-bandwidth": lambda o: _scaled(known(o, o.network_baseline_gbps), 1000),
    "gpu-name": lambda o: hyphenated(known(o, o.gpu_model) if o.gpus else o.gpu_model),
    "gpu-manufacturer": lambda o: o.gpu_maker,
    "gpu-count": lambda o: int(o.gpus) if o.gpus else None,
    "gpu-memory": lambda o: _scaled(o.gpus and known(o, o.accelerator_memory_gib), 1024),
    "accelerator-name": lambda o: hyphenated(o.accelerator_model) if _neurons(o) else None,
    "accelerator-manufacturer": lambda o: (
        known(o, o.accelerator_manufacturer) if o.accelerator_kind == "neuron" else None
    ),
    "accelerator-count": lambda o: _neurons(o) or None,
}


class Ec2(Platform):
    cloud = "aws"
    type_labels: ClassVar[TypeLabels] = {
        **Platform.type_labels,
        **prefixed("karpenter.k8s.aws/instance-", _INSTANCE),
        **prefixed("eks.amazonaws.com/instance-", _INSTANCE),
        "eks.amazonaws.com/capacityType": lambda o: "SPOT" if o.is_spot else "ON_DEMAND",
        "eks.amazonaws.com/compute-type": lambda o: "auto" if o.profile == AUTO_MODE else None,
    }
    label_domains = "amazonaws.com", "k8s.aws"
    zone_labels = ZONE, ZONE_ID
    label_aliases: ClassVar[Mapping[str, str]] = {"topology.ebs.csi.aws.com/zone": ZONE}
    pool_name_labels = "eks.amazonaws.com/nodegroup", "alpha.eksctl.io/nodegroup-name"
    spot_labels = (("eks.amazonaws.com/capacityType", "SPOT"),)
    zone_names_caveat = f"only {ZONE_ID} is the same in every account"
    accelerator_resources = NEURON, NEURON_DEVICE, NEURON_CORE
    other_devices = EFA, POD_ENI
    device_columns: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(accelerator_resources, "accelerators"),
        EFA: "efa_interfaces",
        POD_ENI: "branch_enis",
    }
    disk_sizes_gib = ROUND_DISK_SIZES_GIB

    def devices(self, offer: Offer) -> dict[str, int]:
        neurons = int(offer.accelerators or 0) if offer.accelerator_kind == "neuron" else 0
        return super().devices(offer) | {
            NEURON: neurons,
            NEURON_DEVICE: neurons,
            NEURON_CORE: neurons * _NEURON_CORES.get(offer.family, 0),
            EFA: offer.efa_interfaces or 0,
            POD_ENI: offer.branch_enis or 0,
        }

    def has_accelerator(self, offer: Offer) -> bool:
        return super().has_accelerator(offer) or offer.family in _NEURON_CORES

    def zone_label(self, key: str, offer: Offer, zone: Zone) -> LabelValue:
        """We know the zones by id, and their names differ between accounts."""
        return zone if zone and key == ZONE_ID else UNKNOWN


class Eks(Ec2):
    name = "eks"
    title = "EKS"
    profiles_with_node_fees = (AUTO_MODE,)
    boot_disks_gib = range(20, 65_537)  # Its images take 20 GiB.
    profile_steps: ClassVar[Mapping[str, str | None]] = {
        **dict.fromkeys(("eks-al2023", "eks-al2023-managed")),
        **dict.fromkeys(("eks-bottlerocket", "eks-bottlerocket-managed")),
        **dict.fromkeys(
            ("eks-al2023-prefix", "eks-bottlerocket-prefix"),
            "Unless the cluster uses IPv6, switch prefix delegation on first: "
            f"`{_SET_IN_CNI} ENABLE_PREFIX_DELEGATION=true`",
        ),
        "eks-al2023-custom-net": "Create an ENIConfig for each zone, and switch custom networking "
        f"on first: `{_SET_IN_CNI} AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG=true "
        f"ENI_CONFIG_LABEL_DEF={ZONE}`",
        "eks-karpenter": "Install Karpenter, on nodes that it does not manage.",
        AUTO_MODE: "Switch EKS Auto Mode on for the cluster.",
    }

    def is_karpenter(self, offer: Offer) -> bool:
        return super().is_karpenter(offer) or offer.profile == AUTO_MODE

    def running_profile(self, labels: Mapping[str, str]) -> str | None:
        return AUTO_MODE if labels.get("eks.amazonaws.com/compute-type") == "auto" else None
