"""Compares a cluster's real nodes with the catalogue."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from duckdb import DuckDBPyConnection

from catalog.common.database import literal, records
from catalog.common.errors import InputError
from catalog.nodes import lookup, named_types
from catalog.nodes.cluster_nodes import RealNode, why_not_comparable
from catalog.nodes.coverage import UNKNOWN_POD_LIMIT, cloud_of_type, lacks_pod_limit
from catalog.nodes.lookup import Row
from catalog.nodes.verify import differences, platforms
from catalog.nodes.verify.differences import Difference, Prediction


@dataclass(frozen=True)
class NodeVerdict:
    real: RealNode
    machine: Row | None = None
    """Its row of instance_types, where the release has one."""
    expected: Prediction | None = None
    skipped: str | None = None
    differences: list[Difference] = field(default_factory=list)
    off_defaults: list[Difference] = field(default_factory=list)

    @property
    def status(self) -> str:
        return "skipped" if self.skipped else "differs" if self.differences else "matches"


def verify(
    connection: DuckDBPyConnection,
    nodes: Sequence[RealNode],
    configz: dict[str, Row],
    profile: str | None = None,
    own_profiles: Sequence[str] = (),
) -> list[NodeVerdict]:
    profiles = lookup.all_profiles(connection)
    forced = lookup.pick_profile(profiles, profile) if profile else None
    named_types.attach_possible(connection, (node.instance_type or "" for node in nodes))
    types = _types(connection, nodes)
    verdicts, choices = [], []
    for node in nodes:
        machine = types.get((node.instance_type or "").lower()) or types.get(node.name.lower())
        allowed = [forced] if forced else _allowed(node, profiles, own_profiles)
        skipped = why_not_comparable(node) or _why_no_prediction(node, machine, allowed[0])
        verdicts.append(NodeVerdict(node, machine, skipped=skipped))
        choices.append([] if skipped else allowed)
    asked = [
        [_inputs(verdict, row["profile"]) for row in allowed]
        for verdict, allowed in zip(verdicts, choices, strict=True)
    ]
    distinct = {_key(each): each for node in asked for pair in node for each in pair}
    results = lookup.compute(connection, list(distinct.values()), list(profiles.values()))
    computed = dict(zip(distinct, results, strict=True))
    judged = [
        _judge(
            verdict,
            [
                Prediction(
                    profiles[listed["profile"]], computed[_key(listed)], computed[_key(real)]
                )
                for listed, real in pairs
            ],
            configz.get(verdict.real.name),
        )
        for verdict, pairs in zip(verdicts, asked, strict=True)
    ]
    return judged if forced else list(map(_unless_unknown_provider, judged))


def _unless_unknown_provider(verdict: NodeVerdict) -> NodeVerdict:
    """Skips a node of an unknown provider, rather than call it a misconfigured kubeadm node."""
    real, expected = verdict.real, verdict.expected
    if verdict.machine or not expected or not (provider := platforms.unknown_provider(real)):
        return verdict
    if not (unexplained := list(differences.in_reservations(real, expected))):
        return verdict
    reason = (
        f"the catalogue does not know {provider}, and no profile gives this node's "
        f"{' and '.join(f'{each.term} of {each.real}' for each in unexplained)}. "
        "Describe its rule in a file of your own profiles, or name a profile to compare it with"
    )
    return replace(verdict, expected=None, skipped=reason, differences=[])


def _key(inputs: Row) -> str:
    return json.dumps(inputs, default=str)


def _types(connection: DuckDBPyConnection, nodes: Sequence[RealNode]) -> dict[str, Row]:
    """The nodes' rows of instance_types, with any capacity that the user gave or measured.

    A user's own machine is also found by the node's name.
    """
    names = {name.lower() for node in nodes for name in (node.instance_type or "", node.name)}
    wanted = literal(json.dumps([name for name in sorted(names) if name.isprintable()]))
    rows = records(
        connection.execute(f"""
            select instance_types.*, nodes.capacity_source, nodes.capacity_memory_kib
            from instance_types inner join nodes using (cloud, instance_type)
            where profile = {literal(lookup.OWN_DEFAULT_PROFILE)}
                and lower(instance_type) in (select unnest({wanted}::json::varchar[]))
        """)
    )
    for row in rows:
        if row["capacity_source"] not in lookup.NOT_ESTIMATED:
            row["capacity_memory_kib"] = None
    return {row["instance_type"].lower(): row for row in rows}


def _allowed(node: RealNode, profiles: dict[str, Row], own: Sequence[str]) -> list[Row]:
    """The profiles that the node may have."""
    names = [name for name in platforms.candidates(node) if name in profiles] or platforms.UNMARKED
    rows = [lookup.pick_profile(profiles, name) for name in names]
    named = {row["platform"] for row in rows}
    return rows + [profiles[name] for name in own if profiles[name]["platform"] in named]


def _why_no_prediction(node: RealNode, machine: Row | None, profile: Row) -> str | None:
    """A managed platform's rule needs advertised figures. The others need only the node's own."""
    if profile["cloud"] is None:
        return None
    if machine is None and node.instance_type:
        return f"{node.instance_type[:100]!r} is not in this release"
    if machine is None:
        return "it has no instance-type label"
    if machine["cloud"] != profile["cloud"]:
        return f"{profile['profile']} runs on {profile['cloud']} only"
    if lacks_pod_limit(machine, profile):
        return f"its pod limit is unknown: {UNKNOWN_POD_LIMIT}"
    return None


def _inputs(verdict: NodeVerdict, profile: str) -> tuple[Row, Row]:
    capacity = verdict.real.capacity
    assert capacity.cpu and capacity.memory
    own = {"capacity_cpu_millicores": capacity.cpu, "capacity_memory_kib": capacity.memory // 1024}
    machine = verdict.machine or own | {
        "vcpus": capacity.cpu // 1000,
        "memory_mib": capacity.memory // 2**20,
    }
    listed = machine | {"profile": profile}
    return listed, listed | own | {
        "hugepages_kib": capacity.hugepages // 1024,
        "capacity_ephemeral_bytes": capacity.disk,
        "max_pods": capacity.pods,
    }


def _judge(verdict: NodeVerdict, predictions: list[Prediction], config: Row | None) -> NodeVerdict:
    real, where = verdict.real, f"The /configz of {verdict.real.name}"
    if config is not None:
        verdict = replace(verdict, off_defaults=list(differences.off_defaults(config, where)))
    if not predictions:
        return verdict

    def misfit(expected: Prediction) -> tuple[int, int]:
        reservations = list(differences.in_reservations(real, expected))
        return len(reservations), len(list(differences.in_pods(real, expected)))

    # Labels decide, unless another profile explains every reservation.
    best = min(predictions, key=misfit)
    if misfit(best)[0] and misfit(best)[0] < misfit(predictions[0])[0]:
        best = predictions[0]
    found = [
        *differences.in_machine(real, best),
        *differences.in_pods(real, best),
        *differences.in_reservations(real, best),
        *(differences.in_settings(config, best, where) if config is not None else ()),
    ]
    return replace(verdict, expected=best, differences=found)


def clouds_of_unlisted_types(verdicts: Sequence[NodeVerdict]) -> set[str]:
    """The clouds of the skipped nodes whose type is not in the release."""
    unlisted = [each.real for each in verdicts if each.skipped and not each.machine]
    return {
        cloud_of_type(node.instance_type)
        for node in unlisted
        if node.instance_type and not platforms.unknown_provider(node)
    }


def measurements(verdicts: Sequence[NodeVerdict]) -> dict[tuple[str, str], int]:
    """The memory of each type's smallest node, since a pod must fit on any of them."""
    found: dict[tuple[str, str], int] = {}
    for verdict in verdicts:
        if verdict.machine and verdict.expected:
            key = verdict.machine["cloud"], verdict.machine["instance_type"]
            kib: int = verdict.expected.ruled["capacity_memory_kib"]
            if differences.is_plausible(kib, verdict.machine["memory_mib"]):
                found[key] = min(kib, found.get(key, kib))
    if not found:
        raise InputError(
            "Nothing to save: no node has a known type and a plausible capacity for it."
        )
    return found
