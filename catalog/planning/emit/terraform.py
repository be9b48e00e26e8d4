"""Node pools for Terraform's providers aws, google and azurerm, on a cluster that exists."""

import re
from collections.abc import Iterator, Sequence

from catalog.common.errors import InputError
from catalog.planning.emit import az, eksctl
from catalog.planning.emit.gcloud import GkePool
from catalog.planning.emit.hcl import Block, Expression
from catalog.planning.emit.script import Script
from catalog.planning.model import Pool
from catalog.platforms.aks import SPOT_TAINT
from catalog.platforms.eks import EFA

VARIABLES = {
    "aws": {"cluster_name": "string", "node_role_arn": "string", "subnet_ids": "list(string)"},
    "gcp": {"cluster_name": "string"},
    "azure": {"cluster_id": "string"},
}


def resources(pools: Sequence[Pool], script: Script) -> str:
    cloud = pools[0].offer.cloud
    blocks = [Block(f'variable "{n}"', type=Expression(t)) for n, t in VARIABLES[cloud].items()]
    for pool in pools:
        blocks += {"aws": _eks, "gcp": _gke, "azure": _aks}[cloud](pool, script)
    return "\n\n".join(map(str, blocks))


def _identifier(pool: Pool) -> str:
    return re.sub(r"^(?=\d)|[^\w-]", "_", pool.name)


def _taints(pool: Pool) -> Iterator[Block]:
    for key, value in pool.taints:
        yield Block("taint", key=key, value=value, effect="NO_SCHEDULE")


def _eks(pool: Pool, script: Script) -> Iterator[Block]:
    if not eksctl.is_managed(pool):
        raise InputError("Terraform's node groups are managed ones. Choose a -managed profile.")
    if pool.has_own_max_pods or EFA in pool.extended_resources:
        script.not_honoured.append(f"maxPods or EFA on {pool.name}, which need a launch template")
    script.remark_on_spot_types(pool)
    script.remark_on_uneven_zones(pool)
    name, subnets = _identifier(pool), Expression("var.subnet_ids")
    if pool.zones:
        yield Block(
            f'data "aws_subnets" "{name}"',
            Block("filter", name="subnet-id", values=subnets),
            Block("filter", name="availability-zone-id", values=pool.zones),
        )
        subnets = Expression(f"data.aws_subnets.{name}.ids")
    yield Block(
        f'resource "aws_eks_node_group" "{name}"',
        Block("scaling_config", desired_size=pool.nodes, min_size=pool.nodes, max_size=pool.nodes),
        *_taints(pool),
        cluster_name=Expression("var.cluster_name"),
        node_group_name=pool.name,
        node_role_arn=Expression("var.node_role_arn"),
        subnet_ids=subnets,
        instance_types=pool.instance_types,
        capacity_type="SPOT" if pool.offer.is_spot else "ON_DEMAND",
        ami_type=_ami_type(pool),
        disk_size=pool.disk_gib,
        labels=eksctl.labels(pool, script),
    )


def _ami_type(pool: Pool) -> str:
    offer = pool.offer
    architecture = "ARM_64" if offer.architecture == "arm64" else "x86_64"
    is_nvidia = offer.gpu_maker == "nvidia"
    if offer.image == "bottlerocket":
        return f"BOTTLEROCKET_{architecture}{'_NVIDIA' if is_nvidia else ''}"
    is_neuron = offer.accelerator_kind == "neuron"
    return (
        f"AL2023_{architecture}_{'NVIDIA' if is_nvidia else 'NEURON' if is_neuron else 'STANDARD'}"
    )


def _gke(pool: Pool, script: Script) -> Iterator[Block]:
    script.remarks.append("node_count counts per zone. For a zonal cluster, location is its zone.")
    gke = GkePool.of(pool, script)
    sharing = Block(
        "gpu_sharing_config",
        gpu_sharing_strategy="TIME_SHARING",
        max_shared_clients_per_gpu=pool.gpu_slices,
    )
    accelerator = Block(
        "guest_accelerator",
        Block("gpu_driver_installation_config", gpu_driver_version="DEFAULT"),
        sharing if pool.gpu_slices > 1 else None,
        type=gke.accelerator,
        count=gke.cards,
    )
    node_config = Block(
        "node_config",
        accelerator if gke.accelerator else None,
        *_taints(pool),
        Block("taint_config", architecture_taint_behavior="NONE") if gke.lifts_arm_taint else None,
        machine_type=gke.machine_type,
        image_type=gke.image_type,
        disk_size_gb=pool.disk_gib,
        disk_type=pool.disk.disk_type,
        spot=pool.offer.is_spot,
        labels=gke.labels,
    )
    yield Block(
        f'resource "google_container_node_pool" "{_identifier(pool)}"',
        node_config,
        name=pool.name,
        cluster=Expression("var.cluster_name"),
        location=pool.offer.region,
        node_locations=gke.zones,
        node_count=gke.nodes_per_zone,
        max_pods_per_node=pool.offer.max_pods,
    )


def _aks(pool: Pool, script: Script) -> Iterator[Block]:
    """The provider wants the spot label and taint that AKS adds to be written out."""
    labels, taints, spot = az.labels(pool, script), list(pool.taints), {}
    if pool.offer.is_spot:
        labels[SPOT_TAINT.key] = SPOT_TAINT.value
        taints.append(SPOT_TAINT)
        spot = {"priority": "Spot", "eviction_policy": "Delete", "spot_max_price": -1}
    yield Block(
        f'resource "azurerm_kubernetes_cluster_node_pool" "{_identifier(pool)}"',
        name=pool.name,
        kubernetes_cluster_id=Expression("var.cluster_id"),
        mode="System" if pool.is_system else "User",
        vm_size=pool.offer.instance_type,
        node_count=pool.nodes,
        zones=pool.zones,
        max_pods=pool.offer.max_pods,
        os_disk_size_gb=pool.disk_gib,
        os_disk_type=az.os_disk_type(pool),
        node_labels=labels,
        node_taints=list(map(str, taints)),
        **spot,
    )
