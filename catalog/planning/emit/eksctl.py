"""EKS node groups, for eksctl."""

from collections.abc import Sequence
from typing import Any

import yaml

from catalog.common.errors import InputError
from catalog.planning.emit.script import Script, option, pairs, shell_command
from catalog.planning.model import Pool
from catalog.platforms.eks import EFA


def is_managed(pool: Pool) -> bool:
    if pool.offer.is_karpenter:
        raise InputError(f"{pool.offer.profile} has no node groups. Use `emit=karpenter`.")
    return pool.offer.profile.endswith("-managed")


def labels(pool: Pool, script: Script) -> dict[str, str]:
    """EKS refuses labels under its own prefix on a managed group."""
    if not is_managed(pool):
        return script.labels(pool, automatic=("alpha.eksctl.io/",))
    automatic = "alpha.eksctl.io/", "eks.amazonaws.com/capacityType", "eks.amazonaws.com/nodegroup"
    return script.labels(pool, automatic=automatic, refused=("eks.amazonaws.com/",))


def command(pools: Sequence[Pool], script: Script) -> str:
    (pool,) = pools
    offer = _checked(pool, script).offer
    if pool.zones:
        script.remarks.append(
            f"Add --node-zones with your account's names for {', '.join(pool.zones)}."
        )
    return shell_command(
        'eksctl create nodegroup --cluster "$CLUSTER"',
        ["--region", offer.region, "--name", pool.name],
        ["--node-type", offer.instance_type, "--nodes", pool.nodes],
        ["--node-ami-family", _ami_family(pool)],
        ["--node-volume-size", pool.disk_gib, "--node-volume-type", "gp3"],
        option("--node-labels", pairs(labels(pool, script))),
        ["--managed" if is_managed(pool) else "--managed=false"],
        ["--max-pods-per-node", offer.max_pods] if _sets_max_pods(pool) else [],
        ["--spot"] if offer.is_spot else [],
    )


def config(pools: Sequence[Pool], script: Script) -> str:
    region = pools[0].offer.region
    zones = sorted({zone for pool in pools for zone in pool.zones})
    script.remarks += [
        "Set CLUSTER, and your account's name for each zone id:" if zones else "Set CLUSTER.",
        *(
            f"export {_variable(zone)}=$(aws ec2 describe-availability-zones --region {region} "
            f"--zone-ids {zone} --query 'AvailabilityZones[0].ZoneName' --output text)"
            for zone in zones
        ),
        "Then: envsubst < FILE | eksctl create nodegroup -f -",
    ]
    groups = [_node_group(_checked(pool, script), script) for pool in pools]
    cluster = {
        "apiVersion": "eksctl.io/v1alpha5",
        "kind": "ClusterConfig",
        "metadata": {"name": "${CLUSTER}", "region": region},
        "managedNodeGroups" if is_managed(pools[0]) else "nodeGroups": groups,
    }
    return yaml.safe_dump(cluster, sort_keys=False).rstrip()


def _node_group(pool: Pool, script: Script) -> dict[str, Any]:
    script.remark_on_spot_types(pool)
    script.remark_on_uneven_zones(pool)
    group: dict[str, Any] = {"name": pool.name}
    if pool.offer.is_spot:
        group |= {"instanceTypes": pool.instance_types, "spot": True}
    else:
        group["instanceType"] = pool.offer.instance_type
    group |= {
        **dict.fromkeys(("desiredCapacity", "minSize", "maxSize"), pool.nodes),
        "availabilityZones": [f"${{{_variable(zone)}}}" for zone in pool.zones],
        "amiFamily": _ami_family(pool),
        "volumeSize": pool.disk_gib,
        "volumeType": "gp3",
        "maxPodsPerNode": _sets_max_pods(pool) and pool.offer.max_pods,
        "efaEnabled": EFA in pool.extended_resources,
        "labels": labels(pool, script),
        "taints": [{"key": k, "value": v, "effect": "NoSchedule"} for k, v in pool.taints],
    }
    return {name: value for name, value in group.items() if value}


def _checked(pool: Pool, script: Script) -> Pool:
    if not is_managed(pool) and pool.offer.is_spot:
        raise InputError("eksctl runs spot only in managed node groups. Choose a -managed profile.")
    if EFA in pool.extended_resources and len(pool.zones) > 1:
        script.not_honoured.append(
            f"EFA, which works within one zone: plan {pool.name} with `zones=1`"
        )
    return pool


def _sets_max_pods(pool: Pool) -> bool:
    return pool.has_own_max_pods or not is_managed(pool)


def _ami_family(pool: Pool) -> str:
    return "Bottlerocket" if pool.offer.image == "bottlerocket" else "AmazonLinux2023"


def _variable(zone: str) -> str:
    return f"ZONE_{zone.upper().replace('-', '_')}"
