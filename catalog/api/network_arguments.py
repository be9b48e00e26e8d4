"""The arguments of `plan` that describe the user's network."""

import re
from collections.abc import Mapping
from ipaddress import IPv4Network

from catalog.api.pod_arguments import names
from catalog.api.requests import Names, PlanRequest
from catalog.common.errors import InputError
from catalog.planning.bill.addresses import Network
from catalog.platforms.addresses import CniSettings

TARGETS = "WARM_ENI_TARGET", "WARM_PREFIX_TARGET", "WARM_IP_TARGET", "MINIMUM_IP_TARGET"
ALLOCATION_MODE = "POD_IP_ALLOCATION_MODE"
HAS_STATIC_BLOCKS = {"staticblock": True, "dynamicindividual": False}


def network(request: PlanRequest) -> Network:
    return Network(
        _longest_prefix(request.subnet, "subnet"),
        _longest_prefix(request.pod_range, "pod_range"),
        _cni(request.cni),
    )


def _longest_prefix(given: Names | int, keyword: str) -> int | None:
    """Of several ranges the smallest counts, as a pool may be given any of them."""
    lengths = []
    for text in names(str(given) if isinstance(given, int) else given):
        address, _, length = text.rpartition("/")
        try:
            lengths.append(IPv4Network(f"{address or '0.0.0.0'}/{int(length)}", False).prefixlen)
        except ValueError:
            raise InputError(
                f"`{keyword}=`: {text[:100]!r} is not an IPv4 range, such as 10.0.0.0/22 or /22."
            ) from None
    return max(lengths, default=None)


def _cni(given: Names | Mapping[str, object]) -> CniSettings:
    pairs = [f"{k}={v}" for k, v in given.items()] if isinstance(given, Mapping) else names(given)
    targets, has_static_blocks = {}, False
    for pair in pairs:
        key, _, value = (part.strip() for part in pair.partition("="))
        key = key.upper().replace("-", "_")
        if key in TARGETS and re.fullmatch("[0-9]{1,5}", value):
            targets[key.lower()] = int(value)
        elif key == ALLOCATION_MODE and value.lower() in HAS_STATIC_BLOCKS:
            has_static_blocks = HAS_STATIC_BLOCKS[value.lower()]
        else:
            raise InputError(
                f"`cni=`: {pair[:100]!r} is not known. Give a whole number for one of "
                f"{', '.join(TARGETS)}, as in WARM_IP_TARGET=5, or {ALLOCATION_MODE}=StaticBlock."
            )
    return CniSettings(**targets, has_static_blocks=has_static_blocks)
