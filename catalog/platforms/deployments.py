"""The Deployments that a managed platform runs on its customer's nodes.

No vendor promises these figures. CoreDNS's on EKS are eksctl's, and those of its add-ons their
charts'. The rest were read from published `kubectl describe node` output. Where those differ, the
largest stands here.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from catalog.planning.model import Key
from catalog.planning.resources import ceil_div


class ClusterSize(NamedTuple):
    nodes: int
    cores: int


class PlatformDeployment(NamedTuple):
    name: str
    cpu_millicores: int
    memory_mib: int
    replicas: Callable[[ClusterSize], int] = lambda _: 1
    namespace: str = "kube-system"
    kind: str = "Deployment"
    only_for_volumes: bool = False
    except_profile: str | None = None

    def is_(self, key: Key) -> bool:
        """GKE puts the version in some names, as in metrics-server-v1.30.3."""
        _, namespace, name = key
        return namespace == self.namespace and re.sub(r"-v\d[\w.]*$", "", name) == self.name


def _two(_: ClusterSize) -> int:
    return 2


def _kube_dns(size: ClusterSize) -> int:
    return max(ceil_div(size.cores, 256), ceil_div(size.nodes, 16), min(2, size.nodes))


def _gke_konnectivity(size: ClusterSize) -> int:
    return 12 if size.nodes >= 100 else 8 if size.nodes >= 10 else min(size.nodes, 6)


def _aks_coredns(size: ClusterSize) -> int:
    steps = (8, 512), (16, 1024), (32, 2048)
    return 2 + sum(size.nodes >= nodes or size.cores >= cores for nodes, cores in steps)


DEPLOYMENTS = {
    "eks": (
        PlatformDeployment("coredns", 100, 70, _two, except_profile="eks-auto"),
        PlatformDeployment("metrics-server", 100, 200, _two),
        PlatformDeployment(
            "ebs-csi-controller", 60, 240, _two, only_for_volumes=True, except_profile="eks-auto"
        ),
    ),
    "gke": (
        PlatformDeployment("kube-dns", 265, 140, _kube_dns),
        PlatformDeployment("kube-dns-autoscaler", 20, 10),
        PlatformDeployment("konnectivity-agent", 15, 60, _gke_konnectivity),
        PlatformDeployment("konnectivity-agent-autoscaler", 10, 10),
        PlatformDeployment("metrics-server", 43, 55),
        PlatformDeployment("l7-default-backend", 10, 20),
        PlatformDeployment("event-exporter-gke", 3, 100),
        PlatformDeployment("gmp-operator", 1, 16, namespace="gmp-system"),
        PlatformDeployment(
            "kube-state-metrics", 105, 130, namespace="gke-managed-cim", kind="StatefulSet"
        ),
    ),
    "aks": (
        PlatformDeployment("coredns", 100, 70, _aks_coredns),
        PlatformDeployment("coredns-autoscaler", 20, 10),
        PlatformDeployment("konnectivity-agent", 20, 20, _two),
        PlatformDeployment("konnectivity-agent-autoscaler", 20, 10),
        PlatformDeployment("metrics-server", 156, 138, _two),
    ),
}
"""By `profiles.platform`."""
