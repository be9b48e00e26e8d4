"""What a platform decides, with the answers for a self-managed cluster on any machines."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple, TypeVar

from msgspec.structs import replace

from catalog.common.errors import InputError
from catalog.nodes.lookup import OWN_CLOUD
from catalog.planning.constraints import (
    ARCH,
    INSTANCE_TYPE,
    OS,
    REGION,
    UNKNOWN,
    ZONE,
    LabelValue,
    Taint,
    Zone,
)
from catalog.planning.model import Offer, Pool

Value = TypeVar("Value")
TypeLabels = Mapping[str, Callable[[Offer], object]]
"""How each label's value follows from an offer. None leaves the label out."""

ROUND_DISK_SIZES_GIB = (*range(30, 200, 10), *range(200, 1000, 50), *range(1000, 16_001, 500))
GAUDI = "habana.ai/gaudi"
# Where a source names no maker, the model does, and for Azure's NVv4 sizes only the type's name.
_AMD = re.compile(r"AMD|Radeon|\bMI\d|\bV[5-7][12]0\b|_NV\d+a\w*s_v4$")


class UnknownFactError(Exception):
    """The release lacks the fact behind a label."""


class SystemPool(NamedTuple):
    """A platform's rules for a pool that it needs for its own pods."""

    least_nodes: int
    takes: Callable[[Offer], bool]
    label: tuple[str, str]
    """The label by which pods select it."""
    taint: Taint
    """For a system pool that takes none of the user's pods."""

    def among(self, pools: Sequence[Pool]) -> Pool | None:
        return next((p for p in pools if p.nodes >= self.least_nodes and self.takes(p.offer)), None)


class Platform:
    cloud: ClassVar[str | None] = None
    name: ClassVar[str | None] = None
    """Its value in `profiles.platform`. None for a self-managed cluster, which pays no fee."""
    title: ClassVar[str] = "the platform"

    type_labels: ClassVar[TypeLabels] = {
        OS: lambda o: "linux",
        ARCH: lambda o: o.architecture or UNKNOWN,
        INSTANCE_TYPE: lambda o: o.instance_type.partition("+")[0],  # without its added cards
        REGION: lambda o: UNKNOWN if o.cloud == OWN_CLOUD else o.region,
        "nvidia.com/gpu.present": lambda o: "true" if o.gpu_maker == "nvidia" else None,
        "karpenter.sh/capacity-type": lambda o: "spot" if o.is_spot else "on-demand",
        "karpenter.sh/registered": lambda o: "true" if o.is_karpenter else None,
        "karpenter.sh/initialized": lambda o: "true" if o.is_karpenter else None,
    }
    label_domains: ClassVar[tuple[str, ...]] = ()
    """No other cloud's nodes have labels under these."""
    zone_labels: ClassVar[tuple[str, ...]] = (ZONE,)
    label_aliases: ClassVar[Mapping[str, str]] = {
        "beta.kubernetes.io/arch": ARCH,
        "beta.kubernetes.io/os": OS,
        "beta.kubernetes.io/instance-type": INSTANCE_TYPE,
        "failure-domain.beta.kubernetes.io/region": REGION,
        "failure-domain.beta.kubernetes.io/zone": ZONE,
    }
    pool_name_labels: ClassVar[tuple[str, ...]] = ("karpenter.sh/nodepool",)
    spot_labels: ClassVar[tuple[tuple[str, str], ...]] = (
        ("karpenter.sh/capacity-type", "spot"),
        ("node.kubernetes.io/lifecycle", "spot"),
        ("node-lifecycle", "spot"),
        ("lifecycle", "spot"),
        ("lifecycle", "ec2spot"),
    )
    """The labels that mark a running node as spot."""
    zone_names_caveat: ClassVar[str] = ""
    """Why a selector of zones may not be checked, even where they are known."""

    accelerator_resources: ClassVar[tuple[str, ...]] = (GAUDI,)
    other_devices: ClassVar[tuple[str, ...]] = ()
    """The extended resources that `devices` counts and that need no pool of their own."""
    device_columns: ClassVar[Mapping[str, str]] = {}
    """The column of instance_types behind each device that public sources cannot count."""
    profiles_with_node_fees: ClassVar[tuple[str, ...]] = ()
    disk_sizes_gib: ClassVar[tuple[int, ...]] = ()
    """The sizes of boot disk that are worth trying."""
    spot_taints: ClassVar[tuple[Taint, ...]] = ()
    has_gpu_quotas: ClassVar[bool] = False
    """GPUs have quotas of their own, and a series with built-in GPUs needs no other."""
    has_equal_zones: ClassVar[bool] = False
    sells_outside_zones: ClassVar[bool] = False
    """Otherwise a type without zones is one whose zones are unknown."""
    system_pool: ClassVar[SystemPool | None] = None
    pod_limits: ClassVar[range | None] = None
    """The values of maxPods with which it creates a pool, if not any."""
    boot_disks_gib: ClassVar[range | None] = None
    profile_steps: ClassVar[Mapping[str, str | None]] = {}
    """For each of its profiles, what the cluster needs that no pool's own settings give."""

    def check_settings(self, offer: Offer, disk_gib: int) -> None:
        """Raises if the platform would refuse to create such nodes."""
        for keyword, given, allowed in (
            ("max_pods", offer.max_pods, self.pod_limits),
            ("disk", disk_gib, self.boot_disks_gib),
        ):
            if allowed and given not in allowed:
                raise InputError(
                    f"`{keyword}=`: {self.title} takes {allowed[0]:,} to {allowed[-1]:,}, "
                    f"not {given:,}."
                )

    def profile_step(self, offer: Offer) -> str | None:
        """What the user must do for the nodes to be as their profile says."""
        command = f"catalog kubelet-config {offer.instance_type} --profile {offer.profile}"
        own = f"Give the nodes the kubelet settings of your profile. `{command}` writes them."
        return self.profile_steps.get(offer.profile, own)

    def completed(self, offer: Offer) -> Offer:
        """The offer with the fields that depend on its platform."""
        is_karpenter, has_zones = self.is_karpenter(offer), offer.zones or offer.has_unknown_zones
        return replace(
            offer,
            taints=self.spot_taints if offer.is_spot and not is_karpenter else (),
            accelerator_taints=self.accelerator_taints(offer),
            gpu_maker=_gpu_maker(offer),
            devices=self.devices(offer),
            has_accelerator=self.has_accelerator(offer),
            is_outside_zones=self.sells_outside_zones and not has_zones,
            has_equal_zones=self.has_equal_zones,
            is_karpenter=is_karpenter,
        )

    def is_karpenter(self, offer: Offer) -> bool:
        return offer.launcher_memory_kib is not None

    def devices(self, offer: Offer) -> dict[str, int]:
        return {GAUDI: int(offer.gpus or 0)} if "Gaudi" in (offer.gpu_model or "") else {}

    def has_accelerator(self, offer: Offer) -> bool:
        return bool(offer.gpus or offer.gpu_model or offer.accelerator_kind)

    def accelerator_taints(self, offer: Offer) -> tuple[Taint, ...]:
        return ()

    def zone_label(self, key: str, offer: Offer, zone: Zone) -> LabelValue:
        """The value of one of `zone_labels`, in a region whose zones are known."""
        return zone or UNKNOWN

    def running_type(self, instance_type: str, labels: Mapping[str, str]) -> str | None:
        """The catalogue's name for a running node's type, where its own label does not give it."""
        return None

    def running_profile(self, labels: Mapping[str, str]) -> str | None:
        """A running node's profile, if it is one that changes what the machine costs."""
        return None


def _gpu_maker(offer: Offer) -> str | None:
    if not offer.gpus:
        return None
    if offer.accelerator_manufacturer:
        return offer.accelerator_manufacturer.lower()
    names = f"{offer.gpu_model} {offer.instance_type}"
    return "habana" if "Gaudi" in names else "amd" if _AMD.search(names) else "nvidia"


def known(offer: Offer, fact: Value) -> Value:
    """Raises for a null that stands for "unknown", as it does in a public source."""
    if fact is None and offer.unknown_reason:
        raise UnknownFactError
    return fact


def prefixed(prefix: str, labels: TypeLabels) -> TypeLabels:
    return {prefix + name: value for name, value in labels.items()}


def hyphenated(name: str | None) -> str | None:
    return name and name.lower().replace(" ", "-")


def in_name(pattern: re.Pattern[str], part: str) -> Callable[[Offer], str | None]:
    return lambda offer: (found := pattern.match(offer.instance_type)) and found[part]
