"""`catalog.verify`: a cluster's real nodes against the catalogue."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from catalog.api.reading import FilePath, Names, as_list, noting, read
from catalog.api.results import Results
from catalog.common.errors import InputError
from catalog.common.notes import Note
from catalog.common.records import Record
from catalog.nodes import cluster_nodes, measured
from catalog.nodes.coverage import absent_clouds_hint
from catalog.nodes.doubted import note_shape_doubts
from catalog.nodes.verify import verdicts
from catalog.nodes.verify.differences import Difference
from catalog.planning.bill.current import node_costs


@dataclass(frozen=True)
class VerifiedNode(Record):
    """A real node beside the catalogue's prediction for it. A skipped node has no prediction."""

    node: str
    cloud: str | None
    instance_type: str | None
    profile: str | None
    status: str
    """`matches`, `differs` or `skipped`."""
    skipped_reason: str | None
    real_capacity_cpu_millicores: int | None
    predicted_capacity_cpu_millicores: int | None
    real_allocatable_cpu_millicores: int | None
    predicted_allocatable_cpu_millicores: int | None
    real_capacity_memory_kib: int | None
    predicted_capacity_memory_kib: int | None
    real_allocatable_memory_kib: int | None
    predicted_allocatable_memory_kib: int | None
    real_max_pods: int | None
    predicted_max_pods: int | None
    memory_error_percent: float | None
    capacity_source: str | None
    differences: tuple[Difference, ...]
    """Each `term` that is not as predicted, and its likely `cause`. Memory capacity differs if it
    is below the low estimate, or over 2% above the best."""
    off_defaults: tuple[Difference, ...]
    """Settings in the node's /configz that are not the kubelet's defaults."""
    usd_per_month: float | None
    """The machine's list price, by its labels for type, region and spot. None if there is none."""


def verify(
    file: FilePath | None = None,
    *,
    nodes: Sequence[Mapping[str, Any]] | None = None,
    configz: Names | None = None,
    profile: str | None = None,
    save: bool = False,
    machines: FilePath | None = None,
    profiles: FilePath | None = None,
    release: str | None = None,
) -> Results[VerifiedNode]:
    """Compares a cluster's real nodes with what the catalogue predicts for them.

    >>> [each.node for each in verify("nodes.json") if each.status == "differs"]

    Args:
        file: The output of `kubectl get nodes` as JSON or YAML, or of `kubectl describe nodes`.
        nodes: In place of `file`, Node objects that are already parsed.
        configz: Kubelets' /configz, each as "FILE" or "NODE=FILE", to compare settings too.
        profile: Compare with this profile. By default the one that each node's labels suggest.
        save: Save the nodes' real memory, which then replaces the estimate in every answer.
        machines, profiles: CSV or YAML files of your own.
        release: A version. By default the current release.

    Raises:
        CatalogError: If there is no release, or the input holds no node.
    """
    if (file is None) == (nodes is None):
        raise InputError("Give either `file=` or `nodes=`.")
    with noting() as notes:
        reading = read(notes, release, machines, profiles)
        with reading.connection as connection:
            if file is None:
                real = cluster_nodes.from_objects(nodes or ())
            else:
                real = cluster_nodes.read_nodes(os.fspath(file))
            configs = cluster_nodes.read_configz(as_list(configz), real)
            judged = verdicts.verify(connection, real, configs, profile, reading.own_profiles)
            note_shape_doubts(connection, (e.machine["instance_type"] for e in judged if e.machine))
            costs = [cost.usd_per_month for cost in node_costs(connection, real)]
            if hint := absent_clouds_hint(connection, verdicts.clouds_of_unlisted_types(judged)):
                notes.append(Note(hint.strip(), "absent_cloud"))
        if save:
            notes.append(_save(judged))
    return Results(tuple(map(_verified, judged, costs)), tuple(notes), reading.release.version)


def _save(judged: Sequence[verdicts.NodeVerdict]) -> Note:
    capacities = verdicts.measurements(judged)
    measured.save(capacities)
    names = ", ".join(sorted(name for _, name in capacities))
    text = f"Saved the capacity of {names} in {measured.path()}. Delete that file to undo it."
    return Note(text, "file")


def _verified(verdict: verdicts.NodeVerdict, usd_per_month: float | None) -> VerifiedNode:
    real, listed = verdict.real, verdict.expected.listed if verdict.expected else {}
    figures: dict[str, Any] = {}
    for column, amount, unit in (
        ("capacity_cpu_millicores", real.capacity.cpu, 1),
        ("allocatable_cpu_millicores", real.allocatable.cpu, 1),
        ("capacity_memory_kib", real.capacity.memory, 1024),
        ("allocatable_memory_kib", real.allocatable.memory, 1024),
        ("max_pods", real.capacity.pods, 1),
    ):
        figures[f"real_{column}"] = None if amount is None else amount // unit
        figures[f"predicted_{column}"] = listed.get(column)
    kib, error = figures["real_allocatable_memory_kib"], None
    if kib and listed:
        error = round(100 * (listed["allocatable_memory_kib"] / kib - 1), 2) + 0.0
    return VerifiedNode(
        node=real.name,
        cloud=listed.get("cloud"),
        instance_type=listed.get("instance_type") or real.instance_type,
        profile=listed.get("profile"),
        status=verdict.status,
        skipped_reason=verdict.skipped,
        **figures,
        memory_error_percent=error,
        capacity_source=listed.get("capacity_source"),
        differences=tuple(verdict.differences),
        off_defaults=tuple(verdict.off_defaults),
        usd_per_month=usd_per_month,
    )
