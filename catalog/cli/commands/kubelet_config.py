"""`catalog kubelet-config`: reservations in the form that a platform takes."""

from enum import StrEnum
from typing import Annotated

import typer

from catalog.cli.commands import node_options as options
from catalog.cli.commands.own import MachinesOption, ProfilesOption
from catalog.cli.render.output import Format, FormatOption, ReleaseOption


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
            help="Set any other KubeletConfiguration field. FIELD.KEY=VALUE sets one key of a map, "
            "lists take commas, and nested values take YAML. A likely misspelling is refused, "
            "since the kubelet would ignore it. Repeatable.",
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
    from catalog.api.kubelet_config import kubelet_config
    from catalog.cli.render.kubelet_config import render

    config = kubelet_config(
        target,
        instance_type,
        profile=profile,
        local=local,
        assignments=assignments or [],
        max_pods=max_pods,
        disk=disk,
        kube_reserved=kube_reserved,
        system_reserved=system_reserved,
        eviction_hard=eviction_hard,
        capacity_cpu=capacity_cpu,
        capacity_memory=capacity_memory,
        machines=machines,
        profiles=profiles,
        release=release,
    )
    render(config, form)
