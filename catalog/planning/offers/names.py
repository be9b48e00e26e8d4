"""Checks the names in a filter against a release, and spells them as it does."""

from collections.abc import Mapping
from dataclasses import replace

from duckdb import DuckDBPyConnection

from catalog.common.database import literal
from catalog.common.errors import InputError
from catalog.nodes import pricing
from catalog.nodes.lookup import ARCHITECTURES
from catalog.planning.model import Offer
from catalog.planning.offers.node_filter import Names, NodeFilter
from catalog.planning.offers.release_names import (
    DEFAULT_PROFILES,
    DEFAULT_REGIONS,
    ReleaseNames,
    is_pattern,
    named_in_full,
)

CLOUDS = {"amazon": "aws", "eks": "aws", "google": "gcp", "gke": "gcp", "aks": "azure"}


def resolve(connection: DuckDBPyConnection, asked: NodeFilter) -> tuple[NodeFilter, list[str]]:
    """Returns the filter with every name spelt as in the release, and remarks for the user."""
    release, asked = ReleaseNames(connection), _with_checked_pricing(connection, asked)
    wanted_regions = tuple("*" if name.lower() == "all" else name for name in asked.regions)
    clouds = release.find("`cloud=`", "cloud", "instance_types", _renamed(asked.clouds, CLOUDS))
    types = release.find("`type=`", "instance_type", "instance_types", asked.types)
    families = release.find("`family=`", "family", "instance_types", asked.families)
    regions = release.find("`region=`", "region", "offerings", wanted_regions)
    zones = release.zones(asked.zones, named_in_full(regions, wanted_regions))
    profiles = release.find("`profile=`", "profile", "profiles", asked.profiles)
    arches = _renamed(asked.architectures, ARCHITECTURES)

    named = set(clouds).union(*types.values())
    for option, found, typed in (
        ("`region=`", regions, wanted_regions),
        ("`zone=`", zones, asked.zones),
        ("`profile=`", profiles, asked.profiles),
    ):
        for name in named_in_full(found, typed):
            if named and not found[name] & {None, *named}:
                theirs, ours = (", ".join(sorted(map(str, each))) for each in (found[name], named))
                raise InputError(f"{option}: {name} belongs to {theirs}, not to {ours}.")

    release.check_has_any(asked.launcher_clouds, "Cannot use that `emit=`.")
    for name in named_in_full(profiles, asked.profiles):
        release.check_has_any(profiles[name], f"Cannot use the profile {name}.")

    excluded, remarks = release.excluded(asked.excluded)
    if asked.launcher_clouds and not named and not (regions or zones or profiles):
        clouds = {cloud: set() for cloud in asked.launcher_clouds}
    chosen_regions = release.with_defaults(regions, named, DEFAULT_REGIONS)
    if asked.home_region and not (regions or zones):
        chosen_regions = release.defaults_beside(asked.home_region)
    chosen_profiles = release.with_defaults(profiles, named, DEFAULT_PROFILES)
    if asked.for_karpenter and not profiles:
        chosen_profiles = release.karpenter_profiles()
        if not chosen_profiles:
            remarks.append(
                "This release lacks Karpenter's own estimates, so it may choose larger nodes."
            )
    node_filter = replace(
        asked,
        clouds=tuple(clouds),
        types=tuple(types),
        named_types=named_in_full(types, asked.types),
        families=tuple(families),
        named_families=named_in_full(families, asked.families),
        excluded=excluded,
        zones=tuple(zones),
        regions=chosen_regions,
        only_where_offered=any(map(is_pattern, wanted_regions)),
        profiles=chosen_profiles,
        architectures=tuple(release.find("`arch=`", "architecture", "instance_types", arches)),
        gpu_types=release.with_gpus(asked.gpu_models),
    )
    return node_filter, remarks + ([] if regions or zones else release.absent_defaults(named))


def _with_checked_pricing(connection: DuckDBPyConnection, asked: NodeFilter) -> NodeFilter:
    if asked.pricing is None:
        return asked
    chosen = pricing.checked(connection, asked.pricing)
    if asked.spot and chosen != pricing.SPOT:
        raise InputError(f"`spot=True` and `pricing={chosen}` contradict each other.")
    if chosen in (pricing.ON_DEMAND, pricing.SPOT):
        return replace(asked, spot=chosen == pricing.SPOT, pricing=None)
    return replace(asked, pricing=chosen)


def where_offered(connection: DuckDBPyConnection, offer: Offer, column: str) -> list[str]:
    """The regions that offer an offer's type, or the zones of its region that do."""
    keys = ("cloud", "instance_type", "region") if column == "zone" else ("cloud", "instance_type")
    same = " and ".join(f"{key} = {literal(getattr(offer, key))}" for key in keys)
    query = f"select distinct {column} from offerings where {same} order by 1"
    return [name for (name,) in connection.execute(query).fetchall() if name]


def _renamed(names: Names, spellings: Mapping[str, str]) -> Names:
    return tuple(spellings.get(name.lower(), name) for name in names)
