"""A kubelet's reservations, in the form that a platform takes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from catalog.api import one_node
from catalog.api.keywords import takes
from catalog.api.one_node import NodeRequest
from catalog.api.reading import Names, as_list, noting
from catalog.common.errors import InputError
from catalog.common.notes import Note
from catalog.nodes.kubelet import config as kubelet
from catalog.nodes.kubelet.targets import TARGETS, ConfigFile
from catalog.nodes.lookup import NOT_ESTIMATED, Row
from catalog.nodes.question import answer, this_machine

DEFAULT_PROFILE = "tiered"


@dataclass(frozen=True)
class KubeletConfig:
    settings: Mapping[str, Any]
    """Fields of a KubeletConfiguration."""
    file: ConfigFile
    heading: list[str]
    """Which machine and profile it is for, and what it leaves to pods."""
    notes: tuple[Note, ...]


@dataclass(frozen=True, kw_only=True)
class KubeletRequest(NodeRequest):
    target: str
    """The tool that reads the configuration."""
    local: bool = False
    assignments: Names | None = None
    """Other fields, each as FIELD=VALUE."""


@takes(KubeletRequest)
def kubelet_config(request: KubeletRequest) -> KubeletConfig:
    names_a_machine = request.instance_type or request.capacity_cpu or request.capacity_memory
    if request.local == bool(names_a_machine):
        raise InputError(
            "Give one of: a type, `local=True`, or `capacity_cpu=` and `capacity_memory=`."
        )
    question = request.question()
    asked = kubelet.parse_assignments(as_list(request.assignments), question.settings)
    question = replace(question, profile=request.profile or DEFAULT_PROFILE, settings=asked)
    if request.local:
        question = replace(question, **this_machine())
    with noting() as notes:
        connection, _ = one_node.connect(request, notes)
        with connection:
            found = answer(connection, question)
        _check_has_room(found.node)
        settings = kubelet.complete(found.node, found.profile, asked)
        file = TARGETS[request.target](settings, found.node["instance_type"] or "")
    for field in sorted(asked.keys() - kubelet.fields().keys()):
        text = f"Warning: {field} is not a known kubelet field. The kubelet ignores unknown fields."
        notes.append(Note(text, "warning"))
    return KubeletConfig(settings, file, _heading(found.node, settings), tuple(notes))


def _check_has_room(node: Row) -> None:
    if node["max_pods"] is None:
        raise InputError(
            f"The pod limit of {node['instance_type']} is unknown: "
            f"{node['max_pods_reason']}. Give it with `max_pods=`."
        )
    if not (node["allocatable_memory_kib"] and node["allocatable_cpu_millicores"]):
        raise InputError("These reservations take the whole machine, and leave pods nothing.")


def _heading(node: Row, config: Row) -> list[str]:
    is_estimate = node["capacity_source"] not in NOT_ESTIMATED
    lines = [
        f"Profile {node['profile']} for {node['instance_type'] or 'a machine'} with "
        f"{node['capacity_cpu_millicores'] / 1000:g} CPUs and {node['capacity_memory_kib']}Ki"
        f"{' (estimated)' if is_estimate else ''}.",
        f"Pods get {node['allocatable_cpu_millicores']}m and {node['allocatable_memory_kib']}Ki.",
    ]
    if off := [name for name, value in config["evictionHard"].items() if value in ("0%", "100%")]:
        lines.append(f"Warning: eviction on {' and '.join(off)} is switched off.")
    if node["unsupported_reason"]:
        lines.append(f"Warning: {node['unsupported_reason']}")
    # A line break in a name would end the comment that these lines go into.
    return ["".join(c if c.isprintable() else " " for c in line) for line in lines]
