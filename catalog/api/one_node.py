"""What `show` and `kubelet_config` share: their arguments, and where profiles come from."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass

from duckdb import DuckDBPyConnection

from catalog.api.reading import FilePath, Names, add_own, as_list, read
from catalog.common import locations
from catalog.common.errors import InputError
from catalog.common.notes import Note
from catalog.nodes.amounts import MAX_PODS
from catalog.nodes.kubelet.settings import pairs
from catalog.nodes.lookup import Row
from catalog.nodes.question import NodeQuestion
from catalog.releases.store import ReleaseStore

Pairs = Mapping[str, str] | Names
"""Such as `{"cpu": "100m", "memory": "1Gi"}` or `"cpu=100m,memory=1Gi"`."""


@dataclass(frozen=True)
class NodeRequest:
    instance_type: str | None = None
    _: KW_ONLY
    profile: str | None = None
    max_pods: int | None = None
    disk: str | None = None
    kube_reserved: Pairs | None = None
    system_reserved: Pairs | None = None
    eviction_hard: Pairs | None = None
    capacity_cpu: str | None = None
    capacity_memory: str | None = None
    machines: FilePath | None = None
    profiles: FilePath | None = None
    release: str | None = None

    def question(self) -> NodeQuestion:
        return NodeQuestion(
            self.instance_type,
            self.profile,
            self.capacity_cpu,
            self.capacity_memory,
            disk=self.disk,
            settings=self._overrides(),
        )

    def _overrides(self) -> Row:
        """As fields of a KubeletConfiguration."""
        if self.max_pods is not None and not 1 <= self.max_pods <= MAX_PODS:
            raise InputError(f"`max_pods=`: expected a whole number from 1 to {MAX_PODS:,}.")
        found: Row = {} if self.max_pods is None else {"maxPods": self.max_pods}
        for field, parameter, given in (
            ("kubeReserved", "`kube_reserved=`", self.kube_reserved),
            ("systemReserved", "`system_reserved=`", self.system_reserved),
            ("evictionHard", "`eviction_hard=`", self.eviction_hard),
        ):
            if given:
                spelt = given if isinstance(given, Mapping) else ",".join(as_list(given))
                found[field] = pairs(spelt, parameter)
        return found


def connect(request: NodeRequest, notes: list[Note]) -> tuple[DuckDBPyConnection, str | None]:
    """With the release's version. A question that names no type needs no release."""
    needs_release = (request.instance_type, request.release) != (None, None)
    if needs_release or ReleaseStore(locations.releases()).current():
        reading = read(notes, request.release, request.machines, request.profiles)
        return reading.connection, reading.release.version
    from catalog.nodes import installed_profiles

    text = "There is no release yet, so the profiles that came with this installation are used."
    notes.append(Note(text, "release"))
    connection = installed_profiles.connect()
    add_own(connection, request.machines, request.profiles)
    return connection, None
