"""Google Cloud."""

import re
from collections.abc import Mapping
from typing import ClassVar

from catalog.planning.constraints import ZONE, Taint
from catalog.planning.model import Offer
from catalog.platforms.generic import (
    ROUND_DISK_SIZES_GIB,
    Platform,
    TypeLabels,
    hyphenated,
    prefixed,
)

TPU = "google.com/tpu"

_TPU_CHIPS = re.compile(r"(?:ct|tpu)\w+-.*-(\d+)t(?:-|$)")
_CARDS = {
    **{model: f"nvidia-tesla-{model.lower()}" for model in ("T4", "P4", "P100", "V100", "A100")},
    "H100": "nvidia-h100-80gb",
    "H200": "nvidia-h200-141gb",
}
_CARDS_BY_TYPE = {"a2-ultragpu": "nvidia-a100-80gb", "a3-megagpu": "nvidia-h100-mega-80gb"}
_TPUS = {
    "ct5l": "tpu-v5-lite-device",
    "ct5lp": "tpu-v5-lite-podslice",
    "ct5p": "tpu-v5p-slice",
    "ct6e": "tpu-v6e-slice",
    "tpu7x": "tpu7x",
}


def accelerator_name(offer: Offer) -> str | None:
    """GKE's name for the node's GPUs."""
    if not (model := offer.gpu_model):
        return None
    by_type = _CARDS_BY_TYPE.get("-".join(offer.instance_type.split("-")[:2]))
    return by_type or _CARDS.get(model, f"nvidia-{hyphenated(model)}")


def is_ubuntu(offer: Offer) -> bool:
    return "ubuntu" in (offer.image or "")


def _tpu_chips(offer: Offer) -> int:
    return int(name[1]) if (name := _TPU_CHIPS.match(offer.instance_type)) else 0


_LABELS: TypeLabels = {
    "machine-family": lambda o: o.family,
    "gke-spot": lambda o: "true" if o.is_spot else None,
    "gke-preemptible": lambda o: None,
    "gke-provisioning": lambda o: "spot" if o.is_spot else "standard",
    "gke-accelerator": accelerator_name,
    "gke-tpu-accelerator": lambda o: _TPUS.get(o.family),
    "gke-os-distribution": lambda o: "ubuntu" if is_ubuntu(o) else "cos",
}


class ComputeEngine(Platform):
    cloud = "gcp"
    type_labels: ClassVar[TypeLabels] = {
        **Platform.type_labels,
        **prefixed("cloud.google.com/", _LABELS),
    }
    label_domains = "google.com", "gke.io"
    label_aliases: ClassVar[Mapping[str, str]] = {"topology.gke.io/zone": ZONE}
    pool_name_labels = ("cloud.google.com/gke-nodepool",)
    spot_labels = (
        ("cloud.google.com/gke-spot", "true"),
        ("cloud.google.com/gke-preemptible", "true"),
        ("cloud.google.com/gke-provisioning", "spot"),
    )
    accelerator_resources = (TPU,)
    has_gpu_quotas = True
    disk_sizes_gib = ROUND_DISK_SIZES_GIB

    def devices(self, offer: Offer) -> dict[str, int]:
        return {TPU: _tpu_chips(offer)}

    def has_accelerator(self, offer: Offer) -> bool:
        return super().has_accelerator(offer) or bool(_tpu_chips(offer))


class Gke(ComputeEngine):
    name = "gke"
    title = "GKE"
    has_equal_zones = True
    pod_limits = range(8, 513)
    boot_disks_gib = range(12, 65_537)
    profile_steps: ClassVar[Mapping[str, str | None]] = {
        "gke-136": None,  # Later versions reserve no more.
        **dict.fromkeys(
            ("gke-137-cos", "gke-137-ubuntu"),
            "Upgrade the control plane to 1.37 or later first. A new pool takes its version, "
            "and earlier versions leave pods less.",
        ),
    }

    def accelerator_taints(self, offer: Offer) -> tuple[Taint, ...]:
        resource = "nvidia.com/gpu" if offer.gpus else TPU if _tpu_chips(offer) else None
        return (Taint(resource, "present"),) if resource else ()

    def running_type(self, instance_type: str, labels: Mapping[str, str]) -> str | None:
        """An N1's label leaves out its GPUs."""
        card = labels.get("cloud.google.com/gke-accelerator", "").rpartition("-")[2]
        if not card or not instance_type.startswith(("n1-", "custom-")):
            return None
        return f"{instance_type}+{labels.get('cloud.google.com/gke-accelerator-count', '?')}x{card}"
