"""The labels and devices of all the platforms together, since a manifest may be written for any.

docs/reference/inputs.md lists them.
"""

from collections.abc import Mapping
from functools import cache

from catalog.planning.constraints import UNKNOWN, UNNAMED_ZONES, LabelValue, Zone
from catalog.planning.model import Offer
from catalog.planning.resources import GPU_MAKERS
from catalog.platforms import PLATFORMS, platform_of
from catalog.platforms.generic import UnknownFactError

TYPE_LABELS = frozenset(key for each in PLATFORMS for key in each.type_labels)
ZONE_LABELS = frozenset(key for each in PLATFORMS for key in each.zone_labels)
LABEL_ALIASES = {old: new for each in PLATFORMS for old, new in each.label_aliases.items()}
POOL_NAME_LABELS = tuple({key: None for each in PLATFORMS for key in each.pool_name_labels})
POOL_LABELS = (*POOL_NAME_LABELS, *(p.system_pool.label[0] for p in PLATFORMS if p.system_pool))
"""Each of these selects a single pool."""
ACCELERATORS = frozenset(GPU_MAKERS).union(*(each.accelerator_resources for each in PLATFORMS))
DEVICES = ACCELERATORS.union(*(each.other_devices for each in PLATFORMS))

_CLOUD_DOMAINS = {domain: each.cloud for each in PLATFORMS for domain in each.label_domains}
_OTHER_RESERVED_DOMAINS = ("kubernetes.io", "k8s.io", "karpenter.sh", "nvidia.com", "amd.com")


def type_label(key: str, offer: Offer) -> LabelValue:
    """The value of any label but a zone's."""
    if key not in POOL_NAME_LABELS and _cloud_of(key) not in (None, offer.cloud):
        return None
    if not (rule := platform_of(offer).type_labels.get(key)):
        return UNKNOWN
    try:
        value = rule(offer)
    except UnknownFactError:
        return UNKNOWN
    return value if value is None or value is UNKNOWN else str(value)


def zone_label(key: str, offer: Offer, zone: Zone) -> LabelValue:
    platform = platform_of(offer)
    if key not in platform.zone_labels:
        return None
    if zone in UNNAMED_ZONES or offer.has_unknown_zones:
        return UNKNOWN
    return platform.zone_label(key, offer, zone)


@cache
def is_users_label(key: str) -> bool:
    """Whether whoever creates a pool chooses the label's value."""
    is_reserved = any(_is_in(key, domain) for domain in (*_CLOUD_DOMAINS, *_OTHER_RESERVED_DOMAINS))
    return not is_reserved or key in POOL_LABELS


def is_spot_node(labels: Mapping[str, str]) -> bool:
    """In any letter case, since people set some of these labels by hand."""
    marks = (pair for each in PLATFORMS for pair in each.spot_labels)
    return any(labels.get(key, "").lower() == value.lower() for key, value in marks)


@cache
def _cloud_of(key: str) -> str | None:
    return next((cloud for domain, cloud in _CLOUD_DOMAINS.items() if _is_in(key, domain)), None)


def _is_in(key: str, domain: str) -> bool:
    return f".{key.rpartition('/')[0]}".endswith(f".{domain}")
