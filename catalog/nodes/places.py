"""Regions as people write them: a code, a display name, or one of its zones."""

import re
import unicodedata
from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from catalog.common.database import literal

# us-east-1a, us-central1-a, and an Azure region with its zone: eastus-1, "East US (Zone 1)".
_ZONE = re.compile(r"(.*\d)-?[a-z]|(\w+)-[123]|(.*?)[ (-]+zones? ?[123, ]+\)?")


def _bare(name: str) -> str:
    """AWS's price list says `EU (Ireland)` where its console says `Europe (Ireland)`."""
    without_accents = unicodedata.normalize("NFKD", name.lower())
    return re.sub(r"[^a-z0-9]", "", re.sub(r"^eu \(", "europe (", without_accents))


class Regions:
    """A release's regions, under each of their spellings."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self._spelt: dict[tuple[str, str], set[str]] = {}
        for cloud, region, *names in connection.execute("""
            select cloud, region, any_value(name), any_value(city), list(distinct zone)
            from offerings left join regions using (cloud, region) group by all""").fetchall():
            name, city, zones = names
            # The portal writes "(US) East US", and AWS "US East (N. Virginia)" for "N. Virginia".
            inside = re.findall(r"\((.*)\)$", name or "")
            for spelling in filter(None, [name, city, *inside, *zones]):
                self._spelt.setdefault((cloud, _bare(spelling)), set()).add(region)
            self._spelt[cloud, region] = {region}
            self._spelt.setdefault((cloud, _bare(region)), set()).add(region)

    def code(self, cloud: str, typed: str) -> str | None:
        """None unless exactly one of the cloud's regions is written so."""
        name = typed[:100].strip().lower()
        zone = _ZONE.fullmatch(name)
        spellings = [
            name,
            _bare(name),
            _bare(re.sub(r"^\(.*?\)", "", name)),
            _bare(re.sub(r" *\(.*\)$", "", name)),
            _bare(zone[1] or zone[2] or zone[3]) if zone else "",
        ]
        for spelling in spellings:
            if len(found := self._spelt.get((cloud, spelling), set())) == 1:
                return next(iter(found))
        return None


def is_known(connection: DuckDBPyConnection, region: str) -> bool:
    query = f"from prices where region = {literal(region)} limit 1"
    return region.isprintable() and bool(connection.execute(query).fetchall())


def region_codes(connection: DuckDBPyConnection, cloud: str, typed: Sequence[str]) -> list[str]:
    """Each name as the cloud's code for it, or else in lower case."""
    names = [name.strip().lower() for name in typed]
    if all(name == "all" or is_known(connection, name) for name in names):
        return names
    regions = Regions(connection)
    return [regions.code(cloud, name) or name for name in names]
