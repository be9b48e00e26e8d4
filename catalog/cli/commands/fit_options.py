"""The options that `fit` and `plan` share."""

import sys
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any

import typer

from catalog.cli.commands.node_options import (
    PROFILE_HELP,
    HugepagesOption,
    MaxPodsOption,
    PricingOption,
)
from catalog.cli.commands.own import MachinesOption, ProfilesOption
from catalog.cli.render.output import Format, FormatOption, ReleaseOption
from catalog.common.errors import InputError


class Hpa(StrEnum):
    min = "min"
    max = "max"


class Estimate(StrEnum):
    low = "low"
    best = "best"


class Survive(StrEnum):
    none = "none"
    node = "node"
    zone = "zone"


class EmitTarget(StrEnum):
    karpenter = "karpenter"
    eksctl = "eksctl"
    gcloud = "gcloud"
    az = "az"
    terraform = "terraform"


def option(*names: str, text: str, metavar: str | None = None, **settings: Any) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, case_sensitive=False, **settings)


def _names(*names: str, text: str) -> Any:
    return option(*names, metavar="NAME", text=text)


def _quantity(*names: str, text: str) -> Any:
    return option(*names, metavar="QUANTITY", text=text)


SurviveOption = Annotated[
    Survive, option(text="Keep enough room for every pod after losing one of these.")
]
Text = str | None
Several = list[str] | None


@dataclass(frozen=True)
class SharedOptions:
    cpu: Annotated[Text, _quantity(text="The pod's CPU request, such as 250m.")] = None
    memory: Annotated[Text, _quantity(text="The pod's memory request, such as 512Mi.")] = None
    cpu_limit: Annotated[
        Text, _quantity(text="The pod's CPU limit, and its request if it has none.")
    ] = None
    memory_limit: Annotated[
        Text, _quantity(text="The pod's memory limit, and its request if it has none.")
    ] = None
    gpus: Annotated[
        int,
        option(
            "--gpus",
            "--gpu",
            min=0,
            max=1024,
            text="The GPUs that the pod requests. Part of a card counts only under --type.",
        ),
    ] = 0
    replicas: Annotated[
        int | None,
        option(
            min=1, text="How many such pods. Without it, fit puts as many on a node as it holds."
        ),
    ] = None
    files: Annotated[
        Several,
        option(
            "-f",
            "--file",
            metavar="PATH",
            text="Kubernetes manifests: a file, a folder, or - for standard input.",
        ),
    ] = None
    namespace: Annotated[
        str, _names("-n", "--namespace", text="The namespace of objects that do not name one.")
    ] = "default"
    hpa: Annotated[
        Hpa | None, option(text="Size for each autoscaler's minReplicas (default) or maxReplicas.")
    ] = None
    default_requests: Annotated[
        Text,
        option(metavar="CPU,MEMORY", text="Requests for pods that have none, such as 100m,128Mi."),
    ] = None
    cpu_like: Annotated[
        Text,
        option(
            metavar="TYPE",
            text="The type that the CPU requests were sized on. They are then rescaled to the "
            "speed of each other type.",
        ),
    ] = None
    node_label: Annotated[
        Several, option(metavar="KEY=VALUE", text="A label that you will give every node.")
    ] = None
    agent: Annotated[
        Several,
        option(metavar="CPU,MEMORY", text="Keep room on every node for a pod, such as 100m,200Mi."),
    ] = None
    platform_daemonsets: Annotated[
        bool, option(text="Keep room for the platform's own DaemonSets, such as kube-proxy.")
    ] = True
    cloud: Annotated[Several, _names(text="aws, gcp, azure, or own for your --machines.")] = None
    region: Annotated[
        Several,
        _names(
            text="A region, which also chooses its cloud, or all. "
            "Default: us-east-1, us-east1 and eastus."
        ),
    ] = None
    zone: Annotated[
        Several,
        _names(
            text="Put nodes in each of these zones: use1-az1 (the id) on AWS, us-east1-b on GCP, "
            "or 1 on Azure."
        ),
    ] = None
    profile: Annotated[
        Several,
        _names(text=f"{PROFILE_HELP} Default: each cloud's managed Kubernetes."),
    ] = None
    type: Annotated[
        Several,
        _names("--type", text="Only this instance type, even if it would normally be left out."),
    ] = None
    family: Annotated[
        Several,
        _names(
            text="Only this family, such as m7g, n2 or 'm7*'. A full name also brings in its "
            "burstable and deprecated types."
        ),
    ] = None
    arch: Annotated[Several, _names("--arch", "--architecture", text="amd64 or arm64.")] = None
    gpu_model: Annotated[Several, _names(text="Only types with this GPU, such as L4.")] = None
    exclude: Annotated[
        Several, _names(text="Types or families to leave out, such as '*.metal*'.")
    ] = None
    where: Annotated[
        Text,
        option(
            metavar="SQL",
            text="A condition on the table instance_types, such as 'generation >= 6'.",
        ),
    ] = None
    min_cpu_score: Annotated[
        float | None,
        option(metavar="SCORE", text="Only types whose vCPUs are this fast. An m6i's score is 1."),
    ] = None
    include: Annotated[
        Several,
        option(
            metavar="KIND",
            text="Also consider types that are normally left out: burstable, deprecated, retired, "
            "confidential, unsupported, unpriced, unfit (they cannot hold the pods) or all.",
        ),
    ] = None
    max_pods: MaxPodsOption = None
    hugepages: HugepagesOption = None
    disk: Annotated[
        Text,
        _quantity(
            "--disk",
            "--disk-size",
            text="Each node's boot disk. Default: the platform's, or larger if the pods need it.",
        ),
    ] = None
    gpu_slices: Annotated[
        int, option(min=1, max=1024, text="Share each NVIDIA GPU as this many time slices.")
    ] = 1
    spot: Annotated[bool, option("--spot", text="Short for --pricing spot.")] = False
    pricing: PricingOption = None
    min_nodes: Annotated[int, option(min=1, max=100_000, text="Buy at least this many nodes.")] = 1
    memory_estimate: Annotated[
        Estimate,
        option(
            text="A node's memory is an estimate: size on the cautious one (low) or the most "
            "likely one (best)."
        ),
    ] = Estimate.low
    emit: Annotated[
        EmitTarget | None,
        option(text="Print the configuration or command that creates the nodes with this tool."),
    ] = None
    placement: Annotated[bool, option("--placement", text="Print which pods go on which node.")] = (
        False
    )
    workloads: Annotated[
        bool, option("--workloads", text="Print the pods and requests found in the manifests.")
    ] = False
    machines: MachinesOption = None
    profiles: ProfilesOption = None
    release: ReleaseOption = None
    form: FormatOption = Format.table

    def keywords(self) -> dict[str, Any]:
        """The library's arguments. Raises for what only a command line can get wrong."""
        if self.emit and self.form is not Format.table:
            raise InputError("--emit prints in its own format. Leave out --format.")
        if self.files and "-" in self.files and sys.stdin.isatty():
            raise InputError("-f - reads standard input, and nothing is piped in.")
        return {name: value for name, value in vars(self).items() if name != "form"}
