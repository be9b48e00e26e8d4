"""`catalog kubelet-config`: reservations in the form that a platform takes."""

from dataclasses import replace
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from catalog.cli.commands import node_options as options
from catalog.cli.commands.own import MachinesOption, ProfilesOption
from catalog.cli.render.output import (
    Format,
    FormatOption,
    ReleaseOption,
    note,
    print_json,
    print_rows,
)
from catalog.common.errors import InputError

if TYPE_CHECKING:
    from catalog.nodes.question import Answer


class ConfigFormat(StrEnum):
    kubeadm = "kubeadm"
    k3s = "k3s"
    rke2 = "rke2"
    k0s = "k0s"
    k0s_patch = "k0s-patch"
    nodeadm = "nodeadm"
    bottlerocket = "bottlerocket"
    karpenter = "karpenter"


def kubelet_config(
    target: Annotated[
        ConfigFormat,
        typer.Option("--for", case_sensitive=False, help="The tool that reads the configuration."),
    ],
    instance_type: options.TypeArgument = None,
    profile: Annotated[
        str, typer.Option(help="The profile whose reservations to write.")
    ] = "tiered",
    local: Annotated[
        bool, typer.Option("--local", help="Size the reservations for this machine.")
    ] = False,
    assignments: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="FIELD=VALUE",
            help="Set any other KubeletConfiguration field. Repeatable.",
        ),
    ] = None,
    max_pods: options.MaxPodsOption = None,
    disk: options.DiskOption = None,
    kube_reserved: options.KubeReservedOption = None,
    system_reserved: options.SystemReservedOption = None,
    eviction_hard: options.EvictionHardOption = None,
    capacity_cpu: options.CapacityCpuOption = None,
    capacity_memory: options.CapacityMemoryOption = None,
    machines: MachinesOption = None,
    profiles: ProfilesOption = None,
    release: ReleaseOption = None,
    form: FormatOption = Format.table,
) -> None:
    """Write a kubelet's reservations as a configuration file.

    Example: catalog kubelet-config m5.large --for kubeadm --set shutdownGracePeriod=30s
    """
    from catalog.nodes import kubelet, targets
    from catalog.nodes.question import NodeQuestion, answer, this_machine

    described = instance_type or capacity_cpu or capacity_memory
    if local == bool(described):
        raise InputError("Give one of: a type, --local, or --capacity-cpu and --capacity-memory.")
    given = options.overrides(max_pods, kube_reserved, system_reserved, eviction_hard)
    asked = kubelet.parse_assignments(assignments or [], given)
    question = NodeQuestion(
        instance_type, profile, capacity_cpu, capacity_memory, None, disk, asked
    )
    if local:
        question = replace(question, **this_machine())
    found = answer(options.connect(instance_type, release, machines, profiles), question)
    if found.node["max_pods"] is None:
        raise InputError(
            f"The pod limit of {found.node['instance_type']} is unknown: "
            f"{found.node['max_pods_reason']}. Give it with --max-pods."
        )
    if not (found.node["allocatable_memory_kib"] and found.node["allocatable_cpu_millicores"]):
        raise InputError("These reservations take the whole machine, and leave pods nothing.")
    config = kubelet.complete(found.node, found.profile, asked)
    file = targets.TARGETS[target](config, found.node["instance_type"] or "")
    for field in sorted(asked.keys() - kubelet.fields().keys()):
        note(f"Warning: {field} is not a known kubelet field. The kubelet ignores unknown fields.")
    heading = _heading(found, config)
    if form is not Format.table or file.syntax == "json":
        note("\n".join([*heading, *file.instructions]))
    if form is Format.json:
        print_json(file.content)
    elif form is Format.csv:
        print_rows(["field", "value"], config.items(), form)
    else:
        print(file.text(heading), end="")


def _heading(found: "Answer", config: dict[str, Any]) -> list[str]:
    from catalog.nodes.lookup import NOT_ESTIMATED

    node = found.node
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
