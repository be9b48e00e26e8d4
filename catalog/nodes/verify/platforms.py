"""The profiles that a real node's labels allow, likeliest first.

Labels do not show prefix delegation, AKS's hardening or the version that a GKE pool was created
on. So there are several, and the node's own figures choose among them.
"""

import re

from catalog.nodes.cluster_nodes import RealNode

EKS_LABELS = ("eks.amazonaws.com/", "karpenter.k8s.aws/", "alpha.eksctl.io/")
KARPENTER_LABELS = ("karpenter.sh/", "karpenter.k8s.aws/", "karpenter.azure.com/")
UNMARKED = ["kubeadm", "tiered"]
"""The profiles of a node that names no platform."""
KNOWN_PROVIDER_IDS = ("aws", "gce", "azure")
OTHER_SERVICES = {
    "digitalocean.com": "DigitalOcean",
    "linode.com": "Linode",
    "vultr.com": "Vultr",
    "scaleway.com": "Scaleway",
    "oraclecloud.com": "Oracle Cloud",
    "alibabacloud.com": "Alibaba Cloud",
    "ibm-cloud.kubernetes.io": "IBM Cloud",
    "cloud.tencent.com": "Tencent Cloud",
    "k8s.ovh.net": "OVHcloud",
    "exoscale.net": "Exoscale",
}
"""Other providers' names, by the domain of their labels. The rest show in a node's providerID."""


def candidates(node: RealNode) -> list[str]:
    version, image = node.kubelet_version, node.os_image.lower()

    def labelled(*prefixes: str) -> bool:
        return any(key.startswith(prefixes) for key in node.labels)

    for distribution in ("k3s", "rke2", "k0s"):
        if f"+{distribution}" in version or node.instance_type == distribution:
            return [distribution, "tiered"]
    if labelled("microk8s.io/", "node.kubernetes.io/microk8s-"):
        return ["microk8s", "tiered"]
    if "talos" in image:
        is_early = re.search(r"v1\.[1-7]\.", image)
        return [*(["talos-1.6", "talos"] if is_early else ["talos"]), "tiered"]
    if labelled("worker.gardener.cloud/"):
        return ["gardener"]
    if labelled("kops.k8s.io/"):
        return ["kops", "tiered"]
    found = re.search(r"\b(?:v?1)\.(\d{1,3})", version)
    minor = int(found[1]) if found else None
    if labelled("node.openshift.io/"):
        older = ["openshift-static", "openshift-auto-420", "openshift-auto-420-500m"]
        is_before_421 = minor is not None and minor <= 33
        return [*older, "openshift-auto"] if is_before_421 else ["openshift-auto", *older]
    if labelled("cloud.google.com/gke-") or "-gke." in version:
        distribution = node.labels.get("cloud.google.com/gke-os-distribution", image)
        recent = "gke-137-ubuntu" if "ubuntu" in distribution else "gke-137-cos"
        if minor is None:
            return ["gke-136", recent]
        return [recent, "gke-136"] if minor >= 37 else ["gke-136"]
    if labelled("kubernetes.azure.com/", "karpenter.azure.com/"):
        return (["aks-karpenter"] if labelled(*KARPENTER_LABELS) else []) + _aks(node, minor)
    if labelled(*EKS_LABELS) or "-eks-" in version or "bottlerocket" in image:
        return _eks(node, is_karpenter=labelled(*KARPENTER_LABELS))
    return UNMARKED


def unknown_provider(node: RealNode) -> str | None:
    """Whose machine this is, where the node names no platform and its type is not listed."""
    if candidates(node) != UNMARKED:
        return None
    for key in node.labels:
        for domain, name in OTHER_SERVICES.items():
            if f".{key.partition('/')[0]}".endswith(f".{domain}"):
                return name
    scheme, found, _ = node.provider_id.partition("://")
    if found:
        return None if scheme in KNOWN_PROVIDER_IDS else scheme[:60]
    return f"the provider of {node.instance_type[:60]!r}" if node.instance_type else None


def _aks(node: RealNode, minor: int | None) -> list[str]:
    if minor is not None and minor <= 28:
        return ["aks-128"]
    network = node.labels.get("kubernetes.azure.com/podnetwork-type")
    if network == "overlay" or node.labels.get("kubernetes.azure.com/azure-cni-overlay") == "true":
        return ["aks-overlay", "aks-hardened"]
    if network:
        return ["aks-pod-subnet", "aks-hardened"]
    unknown_version = ["aks-128"] if minor is None else []
    return ["aks-overlay", "aks-pod-subnet", "aks-node-subnet", "aks-hardened", *unknown_version]


def _eks(node: RealNode, *, is_karpenter: bool) -> list[str]:
    if node.labels.get("eks.amazonaws.com/compute-type") == "auto":
        return ["eks-auto"]
    image = "eks-bottlerocket" if "bottlerocket" in node.os_image.lower() else "eks-al2023"
    first = f"{image}-managed" if "eks.amazonaws.com/nodegroup" in node.labels else image
    custom = ["eks-al2023-custom-net"] if image == "eks-al2023" else []
    launched = ["eks-karpenter"] if is_karpenter and image == "eks-al2023" else []
    return [*launched, first, f"{image}-prefix", *custom]
