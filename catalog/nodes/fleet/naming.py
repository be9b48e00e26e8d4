"""Gives a fleet's types and regions the names that a release has for them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from duckdb import DuckDBPyConnection

from catalog.nodes import named_types
from catalog.nodes.coverage import absent_clouds_hint, cloud_of_type
from catalog.nodes.fleet.machine import Machine
from catalog.nodes.lookup import suggestions
from catalog.nodes.places import Regions

# Finding near misses takes 30 ms a name.
MOST_SUGGESTIONS = 20


def in_release(connection: DuckDBPyConnection, fleet: Sequence[Machine]) -> list[Machine]:
    """A machine whose type or region is unknown stays, with the reason."""
    spelt = {name: _spelt(name) for name in {each.instance_type or "" for each in fleet}}
    impossible = named_types.attach_possible(connection, spelt.values())
    listed = connection.execute("select cloud, instance_type from instance_types").fetchall()
    types = {name.lower(): (cloud, name) for cloud, name in listed}
    region_code = cache(Regions(connection).code)

    @cache
    def absent_cloud(cloud: str) -> str:
        return absent_clouds_hint(connection, [cloud])

    reasons: dict[str, str] = {}

    def why_unknown(name: str) -> str:
        if name in impossible:
            return f"It cannot exist: {impossible[name]}."
        if name not in reasons:
            hint = absent_cloud(cloud_of_type(name))
            if not hint and len(reasons) < MOST_SUGGESTIONS:
                hint = suggestions(name, (each for _, each in listed))
            reasons[name] = f"This release has no such type: it is misspelt or withdrawn.{hint}"
        return reasons[name]

    def named(machine: Machine) -> Machine:
        name = spelt[machine.instance_type or ""]
        if not (found := types.get(name) or types.get(f"standard_{name}")):
            why = why_unknown(name) if name else "No type is given."
            return replace(machine, reason=machine.reason or why)
        cloud, instance_type = found
        region, reason = region_code(cloud, machine.region or ""), machine.reason
        if not machine.region:
            reason = reason or "No region is given."
        elif not region:
            reason = reason or f"This release has no {cloud} region {machine.region[:60]!r}."
        region = region or machine.region
        return Machine(
            machine.name, instance_type, region, machine.os, machine.count, reason, cloud
        )

    return list(map(named, fleet))


def _spelt(name: str) -> str:
    """Consoles write "Standard D2s v3 (2 vcpus, 8 GiB memory)"."""
    return "_".join(re.sub(r"\(.*", "", name[:200]).lower().split())
