"""Looks up the names that a user types among those of a release."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any

from duckdb import DuckDBPyConnection

from catalog.common.database import literal
from catalog.common.errors import InputError
from catalog.nodes.coverage import absent_clouds_hint, cloud_of_type, regions_with_unknown_zones
from catalog.nodes.lookup import suggestions
from catalog.planning.offers.node_filter import KARPENTER_PROFILES, Names

Owners = dict[str, set[str | None]]
"""Maps each name to the clouds that have it. None stands for any cloud."""

MOST_LISTED = 30
GCP_REGION = re.compile(r"[a-z]+-[a-z]+\d")
AWS_ZONE_NAME = re.compile(r"([a-z]{2}(?:-[a-z]+)+-\d+)[a-z]")

DEFAULT_REGIONS = "select distinct cloud, fit_default_region(cloud) from instance_types"
DEFAULT_PROFILES = "select cloud, profile from profiles where is_default"


@dataclass(frozen=True)
class ReleaseNames:
    connection: DuckDBPyConnection

    def known(self, column: str, table: str) -> Owners:
        owners: Owners = {}
        query = f"select distinct {column} as name, cloud from {table} where name is not null"
        for name, cloud in self.connection.execute(f"{query} order by name").fetchall():
            owners.setdefault(name, set()).add(cloud)
        return owners

    def find(self, option: str, column: str, table: str, names: Names) -> Owners:
        known = self.known(column, table) if names else {}
        found: Owners = {}
        for name in names:
            if not (matches := _matches(name, known)):
                if absent := self._absent_cloud_hint(column, name):
                    raise InputError(f"Cannot use {name[:100]!r}.{absent}")
                hint = _hint(column, name, known)
                raise InputError(f"{option}: this release has no {name[:100]!r}. {hint}")
            found |= {match: known[match] for match in matches}
        return found

    def check_has_any(self, clouds: Collection[str | None], why: str) -> None:
        """Raises if the release has none of the clouds. None stands for any cloud."""
        hints = [absent_clouds_hint(self.connection, [cloud]) if cloud else "" for cloud in clouds]
        if hints and all(hints):
            raise InputError(why + hints[0])

    def _absent_cloud_hint(self, column: str, name: str) -> str:
        if column == "cloud":
            return absent_clouds_hint(self.connection, [name.lower()])
        if column == "instance_type":
            return absent_clouds_hint(self.connection, [cloud_of_type(name)])
        if column in ("region", "zone") and GCP_REGION.match(name.lower()):
            return absent_clouds_hint(self.connection, ["gcp"])
        return ""

    def zones(self, names: Names, regions: Names) -> Owners:
        """As `find`, but it says so where the release does not know the zones."""
        unknown = regions_with_unknown_zones(self.connection) if names else set()
        places = [f"{cloud} {region}" for cloud, region in sorted(unknown) if region in regions]
        if unknown and not places:
            known = self.known("zone", "offerings")
            if not all(_matches(name, known) or GCP_REGION.match(name.lower()) for name in names):
                places = sorted({cloud for cloud, _ in unknown})
        if places:
            raise InputError(
                f"`zone=`: this release does not know the zones of {' or '.join(places)}, because "
                "public sources name none. Leave `zone=` out (`catalog plan --zones N` sizes for a "
                "number of zones), or sign in to the cloud and run `catalog run`."
            )
        return self.find("`zone=`", "zone", "offerings", names)

    def excluded(self, names: Names) -> tuple[Names, list[str]]:
        """An unknown name is an error, while a pattern that matches nothing gets only a remark."""
        if not names:
            return (), []
        known = self.known("instance_type", "instance_types")
        known |= self.known("family", "instance_types")
        matches = {name: _matches(name, known) for name in names}
        unmatched = [name for name in names if not matches[name]]
        for name in unmatched:
            if not is_pattern(name):
                hint = suggestions(name, known)
                raise InputError(f"`exclude=`: no type or family is named {name[:100]!r}.{hint}")
        remarks = [f"`exclude={name}` matches no type or family." for name in unmatched]
        return tuple(match for each in matches.values() for match in each), remarks

    def with_gpus(self, models: Names) -> Names:
        """The types with those GPUs, by the provider's name for them or by the common one."""
        if not models:
            return ()
        cards = "(select *, unnest([accelerator_model, gpu_model]) as model from instance_types)"
        found = ", ".join(map(literal, self.find("`gpu_model=`", "model", cards, models)))
        query = f"select distinct instance_type from {cards} where model in ({found})"
        return tuple(name for (name,) in self.connection.execute(query).fetchall())

    def with_defaults(
        self, given: Mapping[str, set[str | None]], named: set[Any], defaults: str
    ) -> Names:
        """Adds the default for each named cloud that none of the given values belongs to."""
        covered = set[str | None]().union(*given.values())
        if not given or None in covered or named <= covered:
            return tuple(given)
        rows = self.connection.execute(defaults).fetchall()
        return (*given, *(name for cloud, name in rows if name and cloud in named - covered))

    def defaults_beside(self, region: str) -> Names:
        """The given region, and each other cloud's nearest one, or else its default."""
        owners = self.known("region", "offerings").get(region, set())
        nearest = (
            f"select to_cloud, to_region from nearest_regions() where region = {literal(region)}"
        )
        chosen = dict(self.connection.execute(DEFAULT_REGIONS).fetchall())
        chosen |= dict(self.connection.execute(nearest).fetchall())
        return (region, *(name for cloud, name in chosen.items() if name and cloud not in owners))

    def karpenter_profiles(self) -> Names:
        """Each cloud's profile for Karpenter, or else its default. Empty if no cloud has one."""
        owners = self.known("profile", "profiles")
        chosen = {cloud: name for name in KARPENTER_PROFILES for cloud in owners.get(name, ())}
        defaults = dict(self.connection.execute(DEFAULT_PROFILES).fetchall())
        return tuple((defaults | chosen).values()) if chosen else ()

    def absent_defaults(self, named: set[Any]) -> list[str]:
        """A remark for each cloud whose default region the release lacks."""
        rows = self.connection.execute(
            """
            select cloud, default_region, min(region) from prices inner join clouds using (cloud)
            group by all having not bool_or(region = default_region) order by cloud
            """
        ).fetchall()
        return [
            f"This release lacks {wanted}, the default region of {cloud}. Try `region={other}`."
            for cloud, wanted, other in rows
            if not named or cloud in named
        ]


def is_pattern(name: str) -> bool:
    return "*" in name or "?" in name


def _matches(name: str, known: Owners) -> list[str]:
    """Ignores letter case, and lets Azure's `Standard_` be left off."""
    spellings = name.lower(), f"standard_{name.lower()}"
    if is_pattern(name):
        return [each for each in known if any(fnmatchcase(each.lower(), s) for s in spellings)]
    as_typed, prefixed = ([each for each in known if each.lower() == s] for s in spellings)
    return as_typed or prefixed


def named_in_full(found: Owners, typed: Names) -> Names:
    """The names that the user typed in full, as opposed to those that a pattern matched."""
    return tuple(each for name in typed if not is_pattern(name) for each in _matches(name, found))


def _hint(column: str, name: str, known: Owners) -> str:
    if column == "zone" and (zone := AWS_ZONE_NAME.fullmatch(name.lower())):
        return (
            "An AWS zone's name differs between accounts, so give its id, such as use1-az1. "
            f"To find it: aws ec2 describe-availability-zones --region {zone[1]} "
            f"--zone-names {zone[0]} --query 'AvailabilityZones[].ZoneId'"
        )
    if column == "zone":
        return "Give an id on AWS (use1-az1), a name on GCP (us-east1-b), a number on Azure."
    if len(known) <= MOST_LISTED:
        return f"It has {', '.join(known)}."
    return suggestions(name, known).strip() or f"`catalog sql` can list each {column}."
