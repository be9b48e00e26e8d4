"""The vCPU and GPU quotas that a plan's pools need at `max_nodes`."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from catalog.nodes.lookup import OWN_CLOUD
from catalog.planning.bill.prices import Prices, TypeQuotas
from catalog.planning.line_items import Quota
from catalog.planning.model import Offer, Pool
from catalog.platforms import platform_of

Counted = tuple[str, str]
"""A quota's name, and `vcpus` or `gpus`."""


def quotas(pools: Sequence[Pool], prices: Prices) -> tuple[Quota, ...]:
    needed, types = Counter[Counted](), defaultdict[Counted, dict[str, None]](dict)
    for pool in pools:
        # Any of a spot pool's types may be the one that is launched.
        most = Counter[Counted]()
        for offer in pool.offers:
            known = prices.quotas(offer)
            if offer.instance_type != pool.offer.instance_type and not known.spot_quota:
                continue  # The first type's series stands for a quota whose name is unknown.
            for quota, amount in _of_one_node(offer, known):
                most[quota] = max(most[quota], amount)
                types[quota][offer.instance_type] = None
        needed.update({quota: amount * pool.max_nodes for quota, amount in most.items()})
    return tuple(
        Quota(
            name,
            amount if unit == "vcpus" else None,
            amount if unit == "gpus" else None,
            tuple(types[name, unit]),
        )
        for (name, unit), amount in needed.items()
    )


def _of_one_node(offer: Offer, known: TypeQuotas) -> Iterator[tuple[Counted, int]]:
    """Where the release lacks a quota's name, the series stands for it."""
    if offer.cloud == OWN_CLOUD:
        return
    for_vcpus = known.spot_quota if offer.is_spot else known.quota
    for_gpus = known.spot_gpu_quota if offer.is_spot else known.gpu_quota
    series = f"the {offer.family} series{' on spot' * offer.is_spot}"
    counts_gpus = bool(offer.gpus) and platform_of(offer).has_gpu_quotas
    if for_vcpus or not counts_gpus or "+" in offer.instance_type:
        yield (for_vcpus or series, "vcpus"), known.parent_vcpus or offer.vcpus
    if counts_gpus:
        yield (for_gpus or f"{offer.gpu_model} of {series}", "gpus"), math.ceil(offer.gpus or 0)
