"""Kubelet settings in the form that each platform takes, with how to apply them."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import tomli_w

from catalog.common.errors import InputError
from catalog.common.yaml_text import to_yaml
from catalog.nodes.kubelet import config as kubelet
from catalog.nodes.lookup import Row

DROP_INS = "/etc/kubernetes/kubelet.conf.d"
# What a k0s worker profile cannot set, and what sets it instead. A controller rejects the first
# three (lockedFields in pkg/apis/k0s/v1beta1/workerprofile.go, with kind and apiVersion). A worker
# overwrites the others in silence (pkg/component/worker/kubelet.go).
K0S_OWN_FIELDS = {
    "clusterDNS": "It follows spec.network.serviceCIDR.",
    "clusterDomain": "Set spec.network.clusterDomain.",
    "staticPodURL": "k0s serves its own static pods there. Use staticPodPath.",
    "containerRuntimeEndpoint": "Start the worker with --cri-socket.",
    "authentication.x509.clientCAFile": "It is the cluster's CA.",
}


@dataclass(frozen=True)
class ConfigFile:
    content: Any
    instructions: list[str]
    syntax: str = "yaml"

    def text(self, heading: list[str]) -> str:
        """JSON has no comments, so there the caller prints the instructions elsewhere."""
        if self.syntax == "json":
            return json.dumps(self.content, indent=2) + "\n"
        comments = "".join(f"# {line}\n" for line in [*heading, *self.instructions])
        if self.syntax == "toml":
            return comments + tomli_w.dumps(self.content)
        return comments + to_yaml(self.content)


def _renamed(config: Row, column: str, refusal: str) -> Row:
    names = {field: kubelet.fields().get(field, {}).get(column) for field in config}
    if lacking := [field for field, name in names.items() if not name]:
        raise InputError(refusal.format(", ".join(lacking)))
    return {str(names[field]): value for field, value in config.items()}


def _over_eks(config: Row) -> Row:
    """Sets every key of kubeReserved, since EKS images fill in any that is left out."""
    return config | {
        "kubeReserved": {"cpu": "0m", "memory": "0Mi"} | config.get("kubeReserved", {})
    }


def kubeadm(config: Row, _name: str) -> ConfigFile:
    """A drop-in, `99-reserved.conf`. The kubelet reads it only with `--config-dir`."""
    header = {"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration"}
    return ConfigFile(
        header | config,
        [
            f"Save as {DROP_INS}/99-reserved.conf (Kubernetes 1.30 or later).",
            "The kubelet reads no drop-in until it is told where. In /etc/default/kubelet",
            "(on RPM systems /etc/sysconfig/kubelet), add to any arguments already there:",
            f"  KUBELET_EXTRA_ARGS=--config-dir={DROP_INS}",
            "Then: systemctl restart kubelet",
        ],
    )


def _flag_value(flag: str, value: object) -> str:
    if isinstance(value, dict):
        sign = "<" if flag in ("eviction-hard", "eviction-soft") else "="
        return ",".join(f"{key}{sign}{_flag_value('', item)}" for key, item in value.items())
    if isinstance(value, list):
        return ",".join(value)
    return value if isinstance(value, str) else json.dumps(value)


def rancher(product: str, config: Row, _name: str) -> ConfigFile:
    """`kubelet-arg` for `config.yaml`. A field that has no flag is refused: use the `kubeadm`
    drop-in for it."""
    flags = _renamed(
        config,
        "flag",
        "The kubelet has no flag for {}. Use `target=kubeadm`, and save that drop-in in "
        f"/var/lib/rancher/{product}/agent/etc/kubelet.conf.d/.",
    )
    services = "k3s (or k3s-agent)" if product == "k3s" else "rke2-server (or rke2-agent)"
    return ConfigFile(
        {"kubelet-arg": [f"{flag}={_flag_value(flag, value)}" for flag, value in flags.items()]},
        [
            f"Add to /etc/rancher/{product}/config.yaml, beside any kubelet-arg entries there.",
            f"Then: systemctl restart {services}",
        ],
    )


def _is_set(config: object, path: list[str]) -> bool:
    return not path or (
        isinstance(config, dict) and path[0] in config and _is_set(config[path[0]], path[1:])
    )


def _worker_profile(config: Row, name: str) -> Row:
    for field, instead in K0S_OWN_FIELDS.items():
        if _is_set(config, field.split(".")):
            raise InputError(f"k0s does not let a worker profile set {field}. {instead}")
    label = "-".join(["reserved", *re.findall("[a-z0-9]+", name.lower()[:40])])
    return {"name": label, "values": config}


def k0s_patch(config: Row, name: str) -> ConfigFile:
    """The JSON patch that appends k0s's worker profile, for dynamic configuration. Applied as a
    merge patch, it would replace all your worker profiles."""
    profile = _worker_profile(config, name)
    return ConfigFile(
        [{"op": "add", "path": "/spec/workerProfiles/-", "value": profile}],
        [
            "This JSON patch appends the profile. A merge patch would replace the whole list.",
            "  kubectl -n kube-system patch clusterconfig k0s --type json --patch-file patch.json",
            "If spec.workerProfiles does not exist yet, make it first:",
            "  kubectl -n kube-system patch clusterconfig k0s --type merge "
            """-p '{"spec":{"workerProfiles":[]}}'""",
            f"Start each worker with: k0s worker --profile {profile['name']}",
        ],
        "json",
    )


def k0s(config: Row, name: str) -> ConfigFile:
    """A worker profile for `k0s.yaml`, for static configuration. A field that k0s would reject or
    overwrite, such as `clusterDNS`, is refused."""
    patch = k0s_patch(config, name)
    return ConfigFile(
        {"spec": {"workerProfiles": [_worker_profile(config, name)]}},
        [
            "Static configuration: add this to k0s.yaml on every controller, and restart them.",
            "Dynamic configuration: the file is ignored. Save this line as patch.json,",
            "or write it with `catalog kubelet-config --for k0s-patch`:",
            f"  {json.dumps(patch.content, separators=(',', ':'))}",
            *patch.instructions,
        ],
    )


def nodeadm(config: Row, _name: str) -> ConfigFile:
    """A `NodeConfig`, for the user data of Amazon Linux 2023."""
    header = {"apiVersion": "node.eks.aws/v1alpha1", "kind": "NodeConfig"}
    return ConfigFile(
        header | {"spec": {"kubelet": {"config": _over_eks(config)}}},
        [
            "Add to the user data, as a MIME part of type application/node.eks.aws.",
            "nodeadm merges it with the NodeConfig that names the cluster. Only new nodes change.",
        ],
    )


def bottlerocket(config: Row, _name: str) -> ConfigFile:
    """TOML user data. A field without a Bottlerocket setting is refused."""
    renamed = _renamed(_over_eks(config), "bottlerocket", "Bottlerocket has no setting for {}.")
    return ConfigFile(
        {"settings": {"kubernetes": renamed}},
        ["Merge into the node's user data. Only new nodes change."],
        "toml",
    )


def karpenter(config: Row, _name: str) -> ConfigFile:
    """`spec.kubelet` of an `EC2NodeClass`. Every type of the class gets the same values. A field
    that the block lacks is refused."""
    refusal = "Karpenter's kubelet block has no {}. Put it in userData: see `target=nodeadm`."
    return ConfigFile(
        {"spec": {"kubelet": _renamed(_over_eks(config), "karpenter", refusal)}},
        [
            "Merge into an EC2NodeClass (karpenter.k8s.aws/v1). Karpenter then replaces its nodes.",
            "Every type of the class gets these values: keep its NodePools to this size.",
        ],
    )


TARGETS: dict[str, Callable[[Row, str], ConfigFile]] = {
    "kubeadm": kubeadm,
    "k3s": partial(rancher, "k3s"),
    "rke2": partial(rancher, "rke2"),
    "k0s": k0s,
    "k0s-patch": k0s_patch,
    "nodeadm": nodeadm,
    "bottlerocket": bottlerocket,
    "karpenter": karpenter,
}
