"""The offers of one cloud, region and profile, and which of them a production cluster takes."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from duckdb import DuckDBPyConnection
from msgspec import structs

from catalog.planning.model import Offer, Workload
from catalog.planning.offers.disks import with_larger_disks
from catalog.planning.offers.node_filter import NodeFilter
from catalog.planning.offers.query import read_offers
from catalog.planning.refusals import ReasonCode
from catalog.planning.resources import VOLUMES
from catalog.platforms import platform_of
from catalog.platforms.generic import Platform

ACCELERATOR_DISK_GIB = 100
"""The smallest disk for a node with accelerators, whose drivers and images fill EKS's 20 GiB."""

Place = tuple[str, str, str]
"""Cloud, region and profile."""


class OfferCache:
    """Reads and caches offers. Most plans need only those of the user's own filter."""

    def __init__(
        self, connection: DuckDBPyConnection, node_filter: NodeFilter, workloads: Sequence[Workload]
    ) -> None:
        self.connection, self.node_filter = connection, node_filter
        self.sizes_disks = not node_filter.disk_gib and any(
            w.gpus or w.other_requests.keys() - {VOLUMES} for w in workloads
        )
        self._read: dict[NodeFilter, dict[Place, list[Offer]]] = {}

    def markets(self) -> list["Market"]:
        places = self.by_place(self.node_filter)
        self.node_filter.check_answered([offer for each in places.values() for offer in each])
        return [Market(self, *place) for place in places]

    def by_place(self, node_filter: NodeFilter) -> dict[Place, list[Offer]]:
        if node_filter not in self._read:
            offers = read_offers(self.connection, node_filter)
            if self.sizes_disks:
                offers = with_larger_disks(self.connection, offers, ACCELERATOR_DISK_GIB)
            places = self._read[node_filter] = defaultdict(list)
            for offer in offers:
                # Unlike `fit`, a plan can put a pool in just the zones that offer its type.
                if offer.reason_code == ReasonCode.NOT_IN_ZONE:
                    offer = structs.replace(offer, reason=None, reason_code=None)
                places[offer.cloud, offer.region, offer.profile].append(offer)
        return self._read[node_filter]


@dataclass(frozen=True)
class Market:
    """One cloud, region and profile. Each market gets its own plan."""

    cache: OfferCache
    cloud: str
    region: str
    profile: str
    conditions: tuple[Callable[[Offer], bool], ...] = ()
    """What every pool's type must meet, a system pool's too."""

    def narrowed(self, condition: Callable[[Offer], bool]) -> "Market":
        return replace(self, conditions=(*self.conditions, condition))

    @property
    def whole(self) -> "Market":
        return replace(self, conditions=())

    @property
    def listed(self) -> list[Offer]:
        """Every offer that the filter lets through, on sale or not."""
        return self.cache.by_place(self.cache.node_filter)[self.cloud, self.region, self.profile]

    @property
    def platform(self) -> Platform:
        return platform_of(self.listed[0])

    def offers(self, *, is_spot: bool, ignores_accelerators: bool = False) -> list[Offer]:
        asked = self.cache.node_filter.with_capacity(is_spot=is_spot)
        return self._on_sale(replace(asked, ignores_accelerators=ignores_accelerators))

    def system_offers(self) -> list[Offer]:
        """The offers for a system pool, to which the user's choice of types does not apply."""
        asked = self.cache.node_filter.with_capacity(is_spot=False)
        unfiltered = replace(
            asked,
            types=(),
            named_types=(),
            families=(),
            gpu_types=(),
            where=None,
            architectures=(),
            include=(),
        )
        return self._on_sale(unfiltered)

    def _on_sale(self, node_filter: NodeFilter) -> list[Offer]:
        return [
            offer
            for offer in self.cache.by_place(node_filter)[self.cloud, self.region, self.profile]
            if not offer.reason
            and offer.usd_per_hour is not None
            and all(condition(offer) for condition in self.conditions)
        ]


def is_for_production(offer: Offer, node_filter: NodeFilter, min_vcpus: int) -> bool:
    """Applies the defaults of `fit`, and also leaves out small and confidential types."""
    if offer.instance_type in node_filter.named_types:
        return True
    is_confidential = offer.is_confidential_only and "confidential" not in node_filter.include
    return (
        not node_filter.leaves_out(offer)
        and offer.vcpus >= min_vcpus
        and (not is_confidential or offer.family in node_filter.named_families)
    )
