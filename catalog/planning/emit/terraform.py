"""Node pools for Terraform's providers aws, google and azurerm, on a cluster that exists."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from catalog.common.errors import InputError
from catalog.planning.emit import az, eksctl, gcloud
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
EKS_NAMING = replace(
    eksctl.MANAGED,
    name_pattern="[A-Za-z0-9][A-Za-z0-9_-]{0,62}",
    name_labels=("eks.amazonaws.com/nodegroup",),
    sets=r"eks\.amazonaws\.com/capacityType",
)


def resources(pools: Sequence[Pool], script: Script) -> str:
    cloud = pools[0].offer.cloud
    blocks = [Block(f'variable "{n}"', type=Expression(t)) for n, t in VARIABLES[cloud].items()]
    blocks += {"aws": _eks_groups, "gcp": _gke_pools, "azure": _aks_pools}[cloud](pools, script)
    return "\n\n".join(map(str, blocks))


def _identifier(pool: Pool) -> str:
    return re.sub(r"^(?=\d)", "_", pool.name)


def _left_to_the_autoscaler(count: str) -> Block:
    return Block("lifecycle", ignore_changes=[Expression(count)])


def _taints(pool: Pool) -> Iterator[Block]:
    for key, value in pool.taints:
        yield Block("taint", key=key, value=value, effect="NO_SCHEDULE")


def _eks_groups(pools: Sequence[Pool], script: Script) -> Iterator[Block]:
    if not eksctl.is_managed(pools[0]):
        raise InputError("Terraform's node groups are managed ones. Choose a -managed profile.")
    pools = EKS_NAMING.applied(pools, script)
    eksctl.remark_on_node_groups(pools, script)
    for pool in pools:
        yield from _eks_group(pool, script)


def _eks_group(pool: Pool, script: Script) -> Iterator[Block]:
    if pool.has_own_max_pods or EFA in pool.extended_resources:
        script.not_honoured.append(f"maxPods or EFA on {pool.name}, which need a launch template")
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
        Block(
            "scaling_config", desired_size=pool.nodes, min_size=pool.nodes, max_size=pool.max_nodes
        ),
        *_taints(pool),
        _left_to_the_autoscaler("scaling_config[0].desired_size"),
        cluster_name=Expression("var.cluster_name"),
        node_group_name=pool.name,
        node_role_arn=Expression("var.node_role_arn"),
        subnet_ids=subnets,
        instance_types=pool.instance_types,
        capacity_type="SPOT" if pool.offer.is_spot else "ON_DEMAND",
        ami_type=_ami_type(pool),
        disk_size=pool.disk_gib,
        labels=dict(pool.labels),
    )


def _ami_type(pool: Pool) -> str:
    offer = pool.offer
    architecture = "ARM_64" if offer.architecture == "arm64" else "x86_64"
    variant = eksctl.image_variant(offer).upper()
    if offer.image == "bottlerocket":
        return f"BOTTLEROCKET_{architecture}{'_NVIDIA' if variant == 'NVIDIA' else ''}"
    return f"AL2023_{architecture}_{variant}"


def _gke_pools(pools: Sequence[Pool], script: Script) -> Iterator[Block]:
    script.remarks.append(
        "initial_node_count counts per zone. For a zonal cluster, location is its zone."
    )
    found = [(p, gcloud.GkePool.of(p, script)) for p in gcloud.NAMING.applied(pools, script)]
    if any(gke.users_zones for _, gke in found):
        script.remarks.append("Name your zones in the variable zones.")
        yield Block('variable "zones"', type=Expression("list(string)"))
    yield from (_gke_pool(pool, gke) for pool, gke in found)


def _gke_pool(pool: Pool, gke: gcloud.GkePool) -> Block:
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
        Block("gcfs_config", enabled=False),
        *_taints(pool),
        Block("taint_config", architecture_taint_behavior="NONE") if gke.lifts_arm_taint else None,
        machine_type=gke.machine_type,
        image_type=gke.image_type,
        disk_size_gb=pool.disk_gib,
        disk_type=pool.disk.disk_type,
        spot=pool.offer.is_spot,
        labels=dict(pool.labels),
    )
    autoscaling = Block(
        "autoscaling",
        total_min_node_count=pool.nodes,
        total_max_node_count=pool.max_nodes,
        location_policy="BALANCED",
    )
    return Block(
        f'resource "google_container_node_pool" "{_identifier(pool)}"',
        autoscaling,
        node_config,
        _left_to_the_autoscaler("initial_node_count"),
        name=pool.name,
        cluster=Expression("var.cluster_name"),
        location=pool.offer.region,
        node_locations=gke.zones or [Expression(f"var.zones[{n - 1}]") for n in gke.users_zones],
        initial_node_count=gke.nodes_per_zone,
        max_pods_per_node=pool.offer.max_pods,
    )


def _aks_pools(pools: Sequence[Pool], script: Script) -> Iterator[Block]:
    return map(_aks_pool, az.node_pools(pools, script))


def _aks_pool(pool: Pool) -> Block:
    """The provider wants the spot label and taint that AKS adds to be written out."""
    labels, taints, spot = dict(pool.labels), list(pool.taints), {}
    if pool.offer.is_spot:
        labels[SPOT_TAINT.key] = SPOT_TAINT.value
        taints.append(SPOT_TAINT)
        spot = {"priority": "Spot", "eviction_policy": "Delete", "spot_max_price": -1}
    return Block(
        f'resource "azurerm_kubernetes_cluster_node_pool" "{_identifier(pool)}"',
        _left_to_the_autoscaler("node_count"),
        name=pool.name,
        kubernetes_cluster_id=Expression("var.cluster_id"),
        mode="System" if pool.is_system else "User",
        vm_size=pool.offer.instance_type,
        node_count=pool.nodes,
        auto_scaling_enabled=True,
        min_count=pool.nodes,
        max_count=pool.max_nodes,
        zones=pool.zones,
        max_pods=pool.offer.max_pods,
        gpu_driver="None" if az.skips_gpu_driver(pool) else None,
        os_sku="Ubuntu",
        os_disk_size_gb=pool.disk_gib,
        os_disk_type=az.os_disk_type(pool),
        node_labels=labels,
        node_taints=list(map(str, taints)),
        **spot,
    )
