"""What `show` and `kubelet_config` share: a node's overrides, and where its profile comes from."""

from collections.abc import Mapping

from duckdb import DuckDBPyConnection

from catalog.api.reading import FilePath, Names, add_own, as_list, read
from catalog.common import locations
from catalog.common.errors import InputError
from catalog.common.notes import Note
from catalog.nodes.amounts import MAX_PODS
from catalog.nodes.kubelet.settings import pairs
from catalog.nodes.lookup import Row
from catalog.releases.store import ReleaseStore

Pairs = Mapping[str, str] | Names
"""Such as `{"cpu": "100m", "memory": "1Gi"}` or `"cpu=100m,memory=1Gi"`."""


def overrides(
    max_pods: int | None,
    kube_reserved: Pairs | None,
    system_reserved: Pairs | None,
    eviction_hard: Pairs | None,
) -> Row:
    """As fields of a KubeletConfiguration."""
    if max_pods is not None and not 1 <= max_pods <= MAX_PODS:
        raise InputError(f"`max_pods=`: expected a whole number from 1 to {MAX_PODS:,}.")
    found: Row = {} if max_pods is None else {"maxPods": max_pods}
    for field, parameter, given in (
        ("kubeReserved", "`kube_reserved=`", kube_reserved),
        ("systemReserved", "`system_reserved=`", system_reserved),
        ("evictionHard", "`eviction_hard=`", eviction_hard),
    ):
        if given:
            spelt = given if isinstance(given, Mapping) else ",".join(as_list(given))
            found[field] = pairs(spelt, parameter)
    return found


def connect(
    notes: list[Note],
    instance_type: str | None,
    release: str | None,
    machines: FilePath | None,
    profiles: FilePath | None,
) -> tuple[DuckDBPyConnection, str | None]:
    """With the release's version. A question that names no type needs no release."""
    if (instance_type, release) != (None, None) or ReleaseStore(locations.releases()).current():
        reading = read(notes, release, machines, profiles)
        return reading.connection, reading.release.version
    from catalog.nodes import installed_profiles

    text = "There is no release yet, so the profiles that came with this installation are used."
    notes.append(Note(text, "release"))
    connection = installed_profiles.connect()
    add_own(connection, machines, profiles)
    return connection, None
