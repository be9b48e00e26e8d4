"""`catalog kubelet-config`: reservations in the form that a platform takes."""

from enum import StrEnum
from typing import Annotated

import typer

from catalog.cli.commands.node_options import NodeOptions
from catalog.cli.commands.shared import with_shared_options
from catalog.cli.render.output import Format, FormatOption


class ConfigFormat(StrEnum):
    kubeadm = "kubeadm"
    k3s = "k3s"
    rke2 = "rke2"
    k0s = "k0s"
    k0s_patch = "k0s-patch"
    nodeadm = "nodeadm"
    bottlerocket = "bottlerocket"
    karpenter = "karpenter"


@with_shared_options
def kubelet_config(
    options: NodeOptions,
    target: Annotated[
        ConfigFormat,
        typer.Option("--for", case_sensitive=False, help="The tool that reads the configuration."),
    ],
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
    form: FormatOption = Format.table,
) -> None:
    """Write a kubelet's reservations as a configuration file.

    Example: catalog kubelet-config m5.large --for kubeadm --set shutdownGracePeriod=30s
    """
    from catalog.api.kubelet_config import kubelet_config
    from catalog.cli.render.kubelet_config import render

    config = kubelet_config(
        **vars(options), target=target, profile=profile, local=local, assignments=assignments
    )
    render(config, form)
