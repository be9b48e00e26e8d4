"""Karpenter's NodePools and node classes, on EKS, in EKS Auto Mode and on AKS."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from catalog.common.yaml_text import is_plain, to_yaml
from catalog.planning.constraints import ARCH, INSTANCE_TYPE, ZONE
from catalog.planning.emit import az
from catalog.planning.emit.naming import Naming
from catalog.planning.emit.script import DNS_LABEL, Script
from catalog.planning.model import Pool
from catalog.platforms.eks import AUTO_MODE, ZONE_ID

Json = dict[str, Any]

_OWN = r"karpenter\.sh/(?:capacity-type|registered|initialized)"
# A NodePool's name is that of an object, and also the value of a label.
ON_EKS = Naming(
    name_pattern=rf"(?=.{{1,63}}$){DNS_LABEL}(?:\.{DNS_LABEL})*",
    name_labels=("karpenter.sh/nodepool",),
    sets=rf"{_OWN}|karpenter\.k8s\.aws/instance-.*",
    refuses=r"kubernetes\.io/hostname|(?:.*\.)?karpenter\.(?:sh|k8s\.aws)/.*",
)
IN_AUTO_MODE = replace(
    ON_EKS,
    sets=rf"{_OWN}|eks\.amazonaws\.com/(?:instance-.*|compute-type)",
    refuses=rf"{ON_EKS.refuses}|eks\.amazonaws\.com/.*",
)
ON_AKS = replace(
    ON_EKS,
    sets=rf"{_OWN}|karpenter\.azure\.com/sku-.*|kubernetes\.azure\.com/(?!agentpool).*",
    refuses=rf"{ON_EKS.refuses}|(?:karpenter|kubernetes)\.azure\.com/.*|{az.RESERVED_KEYS}",
)


def requirements(pools: Sequence[Pool], script: Script) -> str:
    """Karpenter gives its nodes any custom label that a requirement names."""
    (pool,) = _node_pools(pools, script)
    wanted = _requirements(pool) | {key: [value] for key, value in pool.labels.items()}
    limits = ", ".join(f"{name}: {amount}" for name, amount in _limits(pool).items())
    script.remarks += [
        f"Karpenter decides how many nodes run. Give the node class a disk of {pool.disk_gib}Gi.",
        *([f"Set its maxPods to {pool.offer.max_pods}."] if pool.has_own_max_pods else []),
        *(["Set its gpu.mode to None."] if _skips_gpu_driver(pool) else []),
        f"Put this under a NodePool's spec.template.spec, and limit the NodePool to {limits}.",
    ]
    return "requirements:\n" + "\n".join(
        f"  - key: {key if is_plain(key) else json.dumps(key)}\n"
        f"    operator: In\n    values: {json.dumps(values)}"
        for key, values in wanted.items()
    )


def manifests(pools: Sequence[Pool], script: Script) -> str:
    node_pools = _node_pools([pool for pool in pools if not pool.is_system], script)
    counts = ", ".join(f"{pool.nodes} for {pool.name}" for pool in node_pools)
    script.remarks.append(
        f"The plan priced {counts}. Karpenter runs only the nodes that pods need, so after a loss "
        "they wait while it launches another. To keep the spare, replace a NodePool's limits "
        "with that count as spec.replicas. It then never grows"
        + ("." if pools[0].offer.profile == AUTO_MODE else ", and needs the gate StaticCapacity.")
    )
    if pools[0].offer.cloud == "aws":
        script.remarks.append(
            "Set CLUSTER and NODE_ROLE. Then: envsubst < FILE | kubectl apply -f -"
        )
    if system_pools := [pool for pool in pools if pool.is_system]:
        command = az.commands(system_pools, script).replace("\\\n", "")
        script.steps.append(f"Karpenter makes no system pool. Create it with: {command}")
    documents = []
    for pool in node_pools:
        node_class = _node_class(pool, script)
        documents += [_node_pool(pool, node_class), node_class]
    return to_yaml(*documents).rstrip()


def _node_pools(pools: Sequence[Pool], script: Script) -> list[Pool]:
    accepted = []
    if pools:
        offer = pools[0].offer
        on_aws = IN_AUTO_MODE if offer.profile == AUTO_MODE else ON_EKS
        accepted = (ON_AKS if offer.cloud == "azure" else on_aws).applied(pools, script)
    for pool in accepted:
        script.remark_on_spot_types(pool)
        if pool.extended_resources and (pool.gpu_slices > 1 or pool.offer.is_part_of_a_card):
            script.remarks.append("Karpenter counts only whole cards when it chooses a node.")
    return accepted


def _limits(pool: Pool) -> dict[str, str]:
    """What the pool has at its largest, whichever of its types Karpenter launches."""
    offers = pool.offers
    return {
        "cpu": str(pool.max_nodes * max(offer.vcpus for offer in offers)),
        "memory": f"{pool.max_nodes * max(offer.memory_mib for offer in offers)}Mi",
    }


def _skips_gpu_driver(pool: Pool) -> bool:
    return pool.offer.cloud == "azure" and az.skips_gpu_driver(pool)


def _requirements(pool: Pool) -> dict[str, list[str]]:
    offer = pool.offer
    prefix = f"{offer.region}-" if offer.cloud == "azure" else ""
    wanted = {
        INSTANCE_TYPE: pool.instance_types,
        ARCH: [offer.architecture] if offer.architecture else [],
        "karpenter.sh/capacity-type": ["spot" if offer.is_spot else "on-demand"],
        ZONE_ID if offer.cloud == "aws" else ZONE: [prefix + zone for zone in pool.zones],
    }
    return {key: values for key, values in wanted.items() if values}


def _node_pool(pool: Pool, node_class: Json) -> Json:
    group = node_class["apiVersion"].partition("/")[0]
    spec: Json = {
        "nodeClassRef": {"group": group, "kind": node_class["kind"], "name": pool.name},
        "requirements": [
            {"key": key, "operator": "In", "values": values}
            for key, values in _requirements(pool).items()
        ],
    }
    if pool.taints:
        spec["taints"] = [{"key": k, "value": v, "effect": "NoSchedule"} for k, v in pool.taints]
    metadata = {"metadata": {"labels": dict(pool.labels)}} if pool.labels else {}
    return _object(
        "karpenter.sh/v1",
        "NodePool",
        pool,
        {"template": metadata | {"spec": spec}, "limits": _limits(pool)},
    )


def _node_class(pool: Pool, script: Script) -> Json:
    offer, size = pool.offer, f"{pool.disk_gib}Gi"
    if offer.cloud == "azure":
        azure: Json = {"osDiskSizeGB": pool.disk_gib, "maxPods": offer.max_pods}
        if _skips_gpu_driver(pool):
            azure["gpu"] = {"mode": "None"}
        return _object("karpenter.azure.com/v1beta1", "AKSNodeClass", pool, azure)
    spec: Json = {
        "role": "${NODE_ROLE}",
        "subnetSelectorTerms": [{"tags": {"karpenter.sh/discovery": "${CLUSTER}"}}],
        "securityGroupSelectorTerms": [{"tags": {"karpenter.sh/discovery": "${CLUSTER}"}}],
    }
    if offer.profile == AUTO_MODE:
        if pool.has_own_max_pods:
            script.not_honoured.append("`max_pods=`, which Auto Mode sets by itself")
        spec["ephemeralStorage"] = {"size": size}
        return _object("eks.amazonaws.com/v1", "NodeClass", pool, spec)
    is_bottlerocket = offer.image == "bottlerocket"
    volumes = {"/dev/xvda": "4Gi", "/dev/xvdb": size} if is_bottlerocket else {"/dev/xvda": size}
    spec |= {
        "amiSelectorTerms": [
            {"alias": "bottlerocket@latest" if is_bottlerocket else "al2023@latest"}
        ],
        "blockDeviceMappings": [
            {
                "deviceName": device,
                "ebs": {"volumeSize": gib, "volumeType": "gp3", "encrypted": True},
            }
            for device, gib in volumes.items()
        ],
    }
    if pool.has_own_max_pods or offer.profile != "eks-karpenter":
        spec["kubelet"] = {"maxPods": offer.max_pods}
    return _object("karpenter.k8s.aws/v1", "EC2NodeClass", pool, spec)


def _object(api_version: str, kind: str, pool: Pool, spec: Json) -> Json:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": pool.name}, "spec": spec}
