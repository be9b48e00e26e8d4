"""EKS node groups, for eksctl."""

from collections.abc import Iterator, Sequence
from typing import Any

from catalog.common.errors import InputError
from catalog.common.yaml_text import to_yaml
from catalog.planning.emit.naming import KUBELET_REFUSES, Naming
from catalog.planning.emit.script import Script, option, pairs, shell_command
from catalog.planning.model import Offer, Pool
from catalog.platforms.eks import EFA

# eksctl makes the name a part of a CloudFormation stack's, which cannot hold an underscore.
_NAME, _NAME_LABEL = "[A-Za-z0-9][A-Za-z0-9-]{0,62}", "alpha.eksctl.io/nodegroup-name"
SELF_MANAGED = Naming(_NAME, (_NAME_LABEL,), sets=r"alpha\.eksctl\.io/.*", refuses=KUBELET_REFUSES)
MANAGED = Naming(
    _NAME,
    ("eks.amazonaws.com/nodegroup", _NAME_LABEL),
    sets=r"alpha\.eksctl\.io/.*|eks\.amazonaws\.com/capacityType",
    refuses=rf"eks\.amazonaws\.com/.*|{KUBELET_REFUSES}",
)
MANAGED_NODES_QUOTA = 450
AUTOSCALER_TAGS = {
    "k8s.io/cluster-autoscaler/enabled": "true",
    "k8s.io/cluster-autoscaler/${CLUSTER}": "owned",
}
"""How Cluster Autoscaler finds a group. EKS sets them on a managed one."""


def is_managed(pool: Pool) -> bool:
    if pool.offer.is_karpenter:
        raise InputError(f"{pool.offer.profile} has no node groups. Use `emit=karpenter`.")
    return pool.offer.profile.endswith("-managed")


def remark_on_node_groups(pools: Sequence[Pool], script: Script) -> None:
    script.steps.append("Install Cluster Autoscaler. Without it, a node group never grows.")
    for pool in pools:
        script.remark_on_spot_types(pool)
        script.remark_on_uneven_zones(pool)
        if is_managed(pool) and pool.max_nodes > MANAGED_NODES_QUOTA:
            script.steps.append(
                f"Raise EKS's quota of nodes in a managed node group to {pool.max_nodes}."
            )


def image_variant(offer: Offer) -> str:
    """EKS's word for the image that has the type's drivers."""
    if offer.gpu_maker == "nvidia":
        return "nvidia"
    return "neuron" if offer.accelerator_kind == "neuron" else "standard"


def command(pools: Sequence[Pool], script: Script) -> str:
    """One command, or a ClusterConfig where eksctl has no option for what the pool needs."""
    if EFA in pools[0].extended_resources or _needs_named_image(pools[0]):
        return config(pools, script)
    (pool,) = _node_groups(pools, script)
    offer = pool.offer
    if pool.zones:
        script.remarks.append(
            f"Add --node-zones with your account's names for {', '.join(pool.zones)}."
        )
    return shell_command(
        'eksctl create nodegroup --cluster "$CLUSTER"',
        ["--region", offer.region, "--name", pool.name],
        ["--node-type", offer.instance_type, "--nodes", pool.nodes],
        ["--nodes-min", pool.nodes, "--nodes-max", pool.max_nodes],
        ["--node-ami-family", _ami_family(pool)],
        ["--node-volume-size", pool.disk_gib, "--node-volume-type", "gp3"],
        option("--node-labels", pairs(pool.labels)),
        ["--managed"] if is_managed(pool) else ["--managed=false", "--asg-access"],
        ["--max-pods-per-node", offer.max_pods] if _sets_max_pods(pool) else [],
        ["--spot"] if offer.is_spot else [],
    )


def config(pools: Sequence[Pool], script: Script) -> str:
    pools = _node_groups(pools, script)
    lookups = list(_lookups(pools))
    script.remarks += [
        "Set CLUSTER, and look these up in your account:" if lookups else "Set CLUSTER.",
        *lookups,
        "Then: envsubst < FILE | eksctl create nodegroup -f -",
    ]
    cluster = {
        "apiVersion": "eksctl.io/v1alpha5",
        "kind": "ClusterConfig",
        "metadata": {"name": "${CLUSTER}", "region": pools[0].offer.region},
        "managedNodeGroups" if is_managed(pools[0]) else "nodeGroups": [
            _node_group(pool, script) for pool in pools
        ],
    }
    return to_yaml(cluster).rstrip()


def _node_groups(pools: Sequence[Pool], script: Script) -> list[Pool]:
    pools = (MANAGED if is_managed(pools[0]) else SELF_MANAGED).applied(pools, script)
    remark_on_node_groups(pools, script)
    for pool in pools:
        if not is_managed(pool) and pool.offer.is_spot:
            raise InputError(
                "eksctl runs spot only in managed node groups. Choose a -managed profile."
            )
        if EFA in pool.extended_resources and len(pool.nodes_by_zone) > 1:
            script.not_honoured.append(
                f"EFA, which works within one zone: plan {pool.name} with `zones=1`"
            )
    return list(pools)


def _node_group(pool: Pool, script: Script) -> dict[str, Any]:
    group: dict[str, Any] = {"name": pool.name}
    if pool.offer.is_spot:
        group |= {"instanceTypes": pool.instance_types, "spot": True}
    else:
        group["instanceType"] = pool.offer.instance_type
    sets_max_pods, has_efa = _sets_max_pods(pool), EFA in pool.extended_resources
    if _needs_named_image(pool) and is_managed(pool):
        # EKS's cap on pods goes with its own images, and Bottlerocket reserves memory by it.
        if sets_max_pods or pool.offer.image == "bottlerocket":
            script.not_honoured.append(
                f"the pod limit of {pool.name}, which eksctl cannot set beside an image's id"
            )
        sets_max_pods = False
    group |= {
        "desiredCapacity": pool.nodes,
        "minSize": pool.nodes,
        "maxSize": pool.max_nodes,
        "availabilityZones": [f"${{{_variable('zone', zone)}}}" for zone in pool.zones],
        "amiFamily": _ami_family(pool),
        "ami": _needs_named_image(pool) and f"${{{_variable('image', pool.name)}}}",
        "volumeSize": pool.disk_gib,
        "volumeType": "gp3",
        "maxPodsPerNode": sets_max_pods and pool.offer.max_pods,
        "efaEnabled": has_efa,
        "privateNetworking": has_efa,  # A node with several interfaces gets no public address.
        "labels": dict(pool.labels),
        "taints": [{"key": k, "value": v, "effect": "NoSchedule"} for k, v in pool.taints],
        "tags": not is_managed(pool) and AUTOSCALER_TAGS,
    }
    return {name: value for name, value in group.items() if value}


def _lookups(pools: Sequence[Pool]) -> Iterator[str]:
    """Commands that set the variables which differ between accounts and clusters."""

    def export(variable: str, command: str, query: str) -> str:
        options = f"--region {pools[0].offer.region} --query '{query}' --output text"
        return f"export {variable}=$(aws {command} {options})"

    for zone in sorted({zone for pool in pools for zone in pool.zones}):
        command = f"ec2 describe-availability-zones --zone-ids {zone}"
        yield export(_variable("zone", zone), command, "AvailabilityZones[0].ZoneName")
    for pool in filter(_needs_named_image, pools):
        yield export("VERSION", 'eks describe-cluster --name "$CLUSTER"', "cluster.version")
        command = f'ssm get-parameter --name "{_image_parameter(pool.offer)}"'
        yield export(_variable("image", pool.name), command, "Parameter.Value")


def _needs_named_image(pool: Pool) -> bool:
    """eksctl's table of types (cmd/ec2geninfo) lacks bare metal and earlier generations. It gives
    those the image for x86 without drivers."""
    offer = pool.offer
    is_unknown = offer.is_deprecated or any(".metal" in name for name in pool.instance_types)
    return is_unknown and (offer.architecture == "arm64" or image_variant(offer) != "standard")


def _image_parameter(offer: Offer) -> str:
    architecture, variant = (
        "arm64" if offer.architecture == "arm64" else "x86_64",
        image_variant(offer),
    )
    if offer.image == "bottlerocket":
        suffix = "-nvidia" if variant == "nvidia" else ""
        return f"/aws/service/bottlerocket/aws-k8s-$VERSION{suffix}/{architecture}/latest/image_id"
    images = "/aws/service/eks/optimized-ami/$VERSION/amazon-linux-2023"
    return f"{images}/{architecture}/{variant}/recommended/image_id"


def _sets_max_pods(pool: Pool) -> bool:
    return pool.has_own_max_pods or not is_managed(pool)


def _ami_family(pool: Pool) -> str:
    return "Bottlerocket" if pool.offer.image == "bottlerocket" else "AmazonLinux2023"


def _variable(kind: str, name: str) -> str:
    return f"{kind}_{name}".upper().replace("-", "_")
