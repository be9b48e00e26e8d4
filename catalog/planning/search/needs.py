"""What a workload needs of a pool, whatever its size: labels, devices, types and zones."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from catalog.nodes.lookup import OWN_CLOUD
from catalog.planning.constraints import ARCH, OS, UNNAMED_ZONES
from catalog.planning.model import NodeTemplate, Offer, Survive, Workload
from catalog.planning.offers.markets import Market, is_for_production
from catalog.planning.refusals import ReasonCode
from catalog.planning.search.request import ClusterRequest, NoPlan
from catalog.planning.search.stray_volumes import VolumeUsers
from catalog.planning.templates import Templates
from catalog.platforms.labels import ACCELERATORS, is_users_label


@dataclass(frozen=True)
class PoolNeeds:
    """The needs of workloads that ask the same of a pool."""

    workloads: list[Workload]
    labels: dict[str, str]
    """The custom labels that the pool must be given."""
    accelerators: frozenset[str]
    offers: list[Offer]
    """The types that they can run on, all of one capacity type."""
    types_by_zone: Counter[str]
    excluded_zones: frozenset[str]


def pool_needs(
    pods: Sequence[Workload], market: Market, request: ClusterRequest
) -> list[PoolNeeds]:
    alike: dict[Hashable, list[Workload]] = {}
    for workload in pods:
        devices = workload.gpus, *workload.extended_resources
        takes_spot = all(map(workload.tolerates, market.platform.spot_taints))
        alike.setdefault((workload.selector, devices, takes_spot, workload.disks), []).append(
            workload
        )
    users, has_accelerators = VolumeUsers(pods), any(map(_accelerators, pods))
    return [_needs(each, users, has_accelerators, market, request) for each in alike.values()]


def choose_zones(
    needs: Sequence[PoolNeeds], market: Market, request: ClusterRequest
) -> tuple[str, ...]:
    """The zones that the user named, if any.

    Otherwise it takes a zone for each workload that needs one, and then those that offer the most
    types. Where the zones are unknown, it returns as many placeholders as were asked for.
    """
    known = {zone for offer in market.listed for zone in offer.zones}
    if request.node_filter.zones and known:
        return tuple(zone for zone in request.node_filter.zones if zone in known)
    if not known:
        has_none = market.listed[0].is_outside_zones or (
            market.cloud == OWN_CLOUD and request.rules.survive is not Survive.zone
        )
        return () if has_none else UNNAMED_ZONES[: request.zones]

    def merit(zone: str) -> float:
        return sum(each.types_by_zone[zone] / len(each.offers) for each in needs)

    ranked = sorted(sorted(known), key=merit, reverse=True)
    chosen: list[str] = []
    for each in sorted(needs, key=lambda each: len(each.types_by_zone)):
        if not any(zone in each.types_by_zone for zone in chosen):
            chosen += [zone for zone in ranked if zone in each.types_by_zone][:1]
    if request.rules.survive is not Survive.zone:  # A zone that no pod can use gets no node.
        ranked = [zone for zone in ranked if merit(zone)] or ranked
    chosen += [zone for zone in ranked if zone not in chosen][: max(0, request.zones - len(chosen))]
    return tuple(sorted(chosen))


def _accelerators(workload: Workload) -> frozenset[str]:
    """`gpus` alone does not say whose GPUs."""
    named = frozenset(workload.extended_resources) & ACCELERATORS
    return named or frozenset(["gpu"] if workload.gpus else [])


def _needs(
    workloads: list[Workload],
    volume_users: VolumeUsers,
    cluster_has_accelerators: bool,
    market: Market,
    request: ClusterRequest,
) -> PoolNeeds:
    first = workloads[0]
    labels = _own_labels(first) | dict(request.rules.node_labels)
    devices = {name: first.other_requests[name] for name in first.other_requests if "/" in name}
    probe = Workload(
        first.key, 1, 0, 0, first.gpus, first.gpu_maker, devices,
        selector=first.selector, tolerations=first.tolerations, disks=first.disks,
    )  # fmt: skip
    maker = Templates([probe], replace(request.rules, node_labels=labels, platform_daemons=()))
    accelerators = _accelerators(first)
    takes_accelerator = bool(accelerators) or request.shares_accelerators
    refused: list[NodeTemplate] = []
    for offers in _offers_in_turn(
        first, takes_accelerator, cluster_has_accelerators, market, request
    ):
        judged = [maker.of(offer) for offer in offers]
        if able := [each for each in judged if not (each.refusal or each.shortage)]:
            if not accelerators:  # A taint keeps other pods off those.
                able = [c for c in able if volume_users.are_safe_on(c.offer, labels)] or able
            usable = [z for c in able for z in c.offer.zones if (probe, z) not in c.excluded_zones]
            excluded = {str(zone) for c in able for _, zone in c.excluded_zones}.difference(usable)
            return PoolNeeds(
                workloads,
                _own_labels(first),
                accelerators,
                [template.offer for template in able],
                Counter(usable),
                frozenset(excluded),
            )
        refused = refused or judged
    raise NoPlan(why_none(refused))


def why_none(templates: Sequence[NodeTemplate]) -> str:
    """Why the closest type was refused: one that lacks only zones, or else is too small."""
    if not templates:
        return (
            "No type with a price matches the options. "
            "`include=` and `min_vcpus=` widen the choice."
        )

    def nearness(template: NodeTemplate) -> tuple[int, ...]:
        refusal, room = template.refusal, template.available
        is_zones = refusal is not None and refusal.code is ReasonCode.TOPOLOGY
        return is_zones, not refusal, is_zones * len(template.zones), room.cpu * room.memory

    nearest = max(templates, key=nearness)
    return f"{nearest.refusal or nearest.shortage}."


def _offers_in_turn(
    workload: Workload,
    takes_accelerator: bool,
    cluster_has_accelerators: bool,
    market: Market,
    request: ClusterRequest,
) -> Iterator[list[Offer]]:
    """Ever wider lists of offers, for a node selector that no usual type matches.

    What the options ask of accelerators is given up first, as it is meant for the pods that have
    one. Then goes the choice between spot and on-demand, and then the default filters.
    """
    node_filter = request.node_filter
    asked = [requirement for term in workload.selector for requirement in term]
    allows_arm = (
        request.allows_arm
        or bool(node_filter.architectures)
        or any(r.key == ARCH and r.operator == "In" and "arm64" in r.values for r in asked)
    )
    architectures = ("amd64", "arm64") if allows_arm else ("amd64",)

    def is_usual(offer: Offer) -> bool:
        is_named = (
            offer.instance_type in node_filter.named_types
            or offer.family in node_filter.named_families
        )
        is_suited = offer.architecture in architectures and (
            takes_accelerator or not offer.has_accelerator
        )
        return (is_named or is_suited) and is_for_production(offer, node_filter, request.min_vcpus)

    def is_supported(offer: Offer) -> bool:
        return not (offer.unsupported_reason or offer.is_retired)

    is_selective = any(r.key != OS and not is_users_label(r.key) for r in asked)
    capacities = [node_filter.spot]
    if node_filter.spot or is_selective:
        capacities.append(not node_filter.spot)
    is_filtered = bool(node_filter.gpu_types or node_filter.where)
    may_ignore = is_filtered and cluster_has_accelerators and not takes_accelerator
    for is_wanted in (is_usual, is_supported) if is_selective else (is_usual,):
        for is_spot, ignores in product(capacities, (False, True) if may_ignore else (False,)):
            offers = filter(is_wanted, market.offers(is_spot=is_spot, ignores_accelerators=ignores))
            only = request.only_types
            yield [offer for offer in offers if only is None or offer.instance_type in only]


def _own_labels(workload: Workload) -> dict[str, str]:
    """The fewest custom labels that meet the selector."""
    choices = [
        {r.key: value for r in term if is_users_label(r.key) and (value := r.example()) is not None}
        for term in workload.selector
    ]
    return min(choices, key=len)
