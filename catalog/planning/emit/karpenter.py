"""Karpenter's NodePools and node classes, on EKS, in EKS Auto Mode and on AKS."""

import json
from collections.abc import Sequence
from typing import Any

import yaml

from catalog.planning.constraints import ARCH, INSTANCE_TYPE, ZONE
from catalog.planning.emit import az
from catalog.planning.emit.script import Script
from catalog.planning.model import Pool
from catalog.platforms.eks import ZONE_ID

Json = dict[str, Any]


def requirements(pools: Sequence[Pool], script: Script) -> str:
    """Karpenter gives its nodes any custom label that a requirement names."""
    (pool,) = pools
    wanted = _requirements(pool) | {key: [value] for key, value in _labels(pool, script).items()}
    script.remarks += [
        f"Karpenter decides how many nodes run. Give the node class a disk of {pool.disk_gib}Gi.",
        *([f"Set its maxPods to {pool.offer.max_pods}."] if pool.has_own_max_pods else []),
        "Put this under a NodePool's spec.template.spec.",
    ]
    return "requirements:\n" + "\n".join(
        f"  - key: {key}\n    operator: In\n    values: {json.dumps(values)}"
        for key, values in wanted.items()
    )


def manifests(pools: Sequence[Pool], script: Script) -> str:
    counts = ", ".join(f"{pool.nodes} for {pool.name}" for pool in pools if not pool.is_system)
    script.remarks.append(
        f"Karpenter decides how many nodes run, and removes spare ones. The plan priced {counts}. "
        "To hold a count, set a NodePool's spec.replicas, "
        "which needs the feature gate StaticCapacity."
    )
    if pools[0].offer.cloud == "aws":
        script.remarks.append(
            "Set CLUSTER and NODE_ROLE. Then: envsubst < FILE | kubectl apply -f -"
        )
    documents = []
    for pool in pools:
        if pool.is_system:
            command = az.commands([pool], script).replace("\\\n", "")
            script.remarks.append(f"Karpenter makes no system pool. Create it with: {command}")
        else:
            node_class = _node_class(pool, script)
            documents += [_node_pool(pool, node_class, script), node_class]
    return yaml.safe_dump_all(documents, sort_keys=False).rstrip()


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


def _labels(pool: Pool, script: Script) -> dict[str, str]:
    if pool.extended_resources and (pool.gpu_slices > 1 or pool.offer.is_part_of_a_card):
        script.remarks.append("Karpenter counts only whole cards when it chooses a node.")
    if pool.offer.profile == "eks-auto":
        automatic = "karpenter.sh/", "eks.amazonaws.com/instance-", "eks.amazonaws.com/compute-type"
        return script.labels(
            pool, automatic=automatic, refused=("karpenter.k8s.aws/", "eks.amazonaws.com/")
        )
    own = "karpenter.sh/", "karpenter.k8s.aws/", "karpenter.azure.com/", "kubernetes.azure.com/"
    return script.labels(pool, automatic=own)


def _node_pool(pool: Pool, node_class: Json, script: Script) -> Json:
    script.remark_on_spot_types(pool)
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
    labels = _labels(pool, script)
    template = ({"metadata": {"labels": labels}} if labels else {}) | {"spec": spec}
    return _object("karpenter.sh/v1", "NodePool", pool, {"template": template})


def _node_class(pool: Pool, script: Script) -> Json:
    offer, size = pool.offer, f"{pool.disk_gib}Gi"
    if offer.cloud == "azure":
        azure = {"osDiskSizeGB": pool.disk_gib, "maxPods": offer.max_pods}
        return _object("karpenter.azure.com/v1beta1", "AKSNodeClass", pool, azure)
    spec: Json = {
        "role": "${NODE_ROLE}",
        "subnetSelectorTerms": [{"tags": {"karpenter.sh/discovery": "${CLUSTER}"}}],
        "securityGroupSelectorTerms": [{"tags": {"karpenter.sh/discovery": "${CLUSTER}"}}],
    }
    if offer.profile == "eks-auto":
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
