"""Figures that the vendors publish, and real nodes. These tests need no reference material."""

import pytest

from catalog.nodes import lookup
from catalog.nodes.kubelet import settings as kubelet_settings
from tests.nodes.helpers import MI, ec2, machine, nodes
from tests.nodes.published_nodes import NODES

GI = 2**30


def reserved_mib(db, machines):
    return [node["kube_reserved_memory_kib"] / MI for node in nodes(db, machines)]


def reserved_millicores(db, machines):
    return [node["kube_reserved_cpu_millicores"] for node in nodes(db, machines)]


def test_kubernetes_example_scenario(db):
    """kubernetes.io, "Reserve Compute Resources for System Daemons" (CC BY 4.0)."""
    settings = {
        "kubeReserved": "cpu=1000m,memory=2Gi,ephemeral-storage=1Gi",
        "systemReserved": "cpu=500m,memory=1Gi,ephemeral-storage=1Gi",
        "evictionHard": "memory.available<500Mi,nodefs.available<10%",
    }
    profile = kubelet_settings.apply(lookup.all_profiles(db)["kubeadm"], settings)
    size = {"capacity_memory_kib": 32 * 1024 * MI, "capacity_ephemeral_bytes": 100 * GI}
    (node,) = lookup.compute(db, [machine("kubeadm", 16, 32768) | size], [profile])
    assert node["allocatable_cpu_millicores"] == 14500
    assert round(node["allocatable_memory_kib"] * 1024 / GI, 1) == 28.5
    assert round(node["allocatable_ephemeral_bytes"] / GI, 1) == 88


@pytest.mark.parametrize(
    ("shape", "pods", "millicores", "mib"),
    [
        (ec2("t3.micro", 2, 1024, 2, 2), 4, 1930, 548),
        (ec2("m5.large", 2, 8192, 3, 10), 29, 1930, 6903),
        (ec2("c7g.xlarge", 4, 8192, 4, 15, architecture="arm64"), 58, 3920, 6525),
        (ec2("c5.4xlarge", 16, 32768, 8, 30), 234, 15890, 27381),
        (ec2("p5.48xlarge", 192, 2097152, 2, 50), 100, 191450, 1938410),
    ],
    ids=lambda value: value["instance_type"] if isinstance(value, dict) else "",
)
def test_eks_pod_limits_and_karpenters_estimates(db, shape, pods, millicores, mib):
    """eni-max-pods.txt in aws/amazon-vpc-cni-k8s, and the reference of instance types in
    aws/karpenter-provider-aws (both Apache-2.0)."""
    plain, launched = nodes(db, [shape | {"profile": f"eks-{p}"} for p in ("al2023", "karpenter")])
    assert plain["max_pods"] == launched["max_pods"] == pods
    assert launched["launcher_cpu_millicores"] == millicores
    assert launched["launcher_memory_kib"] == mib * MI


def test_bottlerockets_reservations(db):
    """The tests of Bottlerocket's template helpers (Apache-2.0 or MIT)."""
    cpu = {1: 60, 2: 70, 3: 75, 4: 80, 5: 82, 6: 85, 47: 187, 48: 190}
    asked = [machine("eks-bottlerocket", vcpus) for vcpus in cpu]
    assert reserved_millicores(db, asked) == list(cpu.values())
    assert reserved_mib(db, [machine("eks-bottlerocket", max_pods=29)]) == [574]


def test_auto_modes_reservations_on_a_node_that_they_were_not_read_off(db):
    """https://github.com/aws-samples/appmod-blueprints/pull/235"""
    size = {"capacity_memory_kib": 32113508, "capacity_ephemeral_bytes": 51134 * 2**20}
    (node,) = nodes(db, [machine("eks-auto", 8, 32768, max_pods=56) | size])
    assert node["allocatable_cpu_millicores"] == 7760
    assert node["allocatable_memory_kib"] == 31042404
    assert node["allocatable_ephemeral_bytes"] == 47182354762


def test_gkes_reservations(db):
    """reserved_test.go in GoogleCloudPlatform/cluster-autoscaler at 41475d51 (Apache-2.0)."""
    memory = [
        (machine("gke-136", memory_mib=600), 255),
        (machine("gke-136", memory_mib=2000), 500),
        (machine("gke-136", memory_mib=8000), 1800),
        (machine("gke-136", memory_mib=200_000), 10760),
        (machine("gke-137-cos", memory_mib=16384, max_pods=110), 2150),
        (machine("gke-137-cos", memory_mib=16384, max_pods=30), 950),
        (machine("gke-137-ubuntu", memory_mib=16384, max_pods=30), 1150),
    ]
    cpu = [
        (machine("gke-136", 4), 80),
        (machine("gke-136", 8, max_pods=32), 90),
        (machine("gke-136", 8, max_pods=256), 490),
        (machine("gke-136", 2, instance_type="e2-micro"), 1060),
        (machine("gke-137-cos", 512), 1000),
    ]
    for reserved, examples in (reserved_mib, memory), (reserved_millicores, cpu):
        asked, expected = map(list, zip(*examples, strict=True))
        assert reserved(db, asked) == expected


def test_aks_reservations(db):
    """Microsoft, "Node resource reservations in AKS" (CC BY 4.0). Its 4 GB are 4,000 MB."""
    cpu = {1: 60, 2: 100, 4: 140, 8: 180, 16: 260, 32: 420, 64: 740}
    asked = [machine("aks-overlay", vcpus) for vcpus in cpu]
    assert reserved_millicores(db, asked) == list(cpu.values())
    asked = [machine("aks-overlay", 2, mb, max_pods=pods) for mb, pods in ((8000, 30), (4000, 70))]
    assert reserved_mib(db, asked) == [650, 1000]
    (old,) = nodes(db, [machine("aks-128", 2, 7168)])
    assert old["eviction_memory_kib"] == 750 * MI
    assert round(old["kube_reserved_memory_kib"] / MI / 1024, 2) == 1.6


def test_openshifts_automatic_sizes(db):
    """The sample output of harche/openshift-node-sizing, from which OpenShift took its script.

    OpenShift rounds memory to whole GiB, and from 4.17 reserves at least 500m.
    """
    memory = {8: 1.8, 16: 2.6, 32: 3.56, 64: 5.48, 128: 9.32, 256: 11.88, 1024: 27.24}
    asked = [machine("openshift-auto-420", capacity_memory_kib=gib * 1024 * MI) for gib in memory]
    found = [node["system_reserved_memory_kib"] / MI / 1024 for node in nodes(db, asked)]
    assert found == list(map(round, memory.values()))
    cpu = {64: 820, 128: 1580, 256: 3120, 512: 6190}
    found = nodes(db, [machine("openshift-auto", vcpus) for vcpus in cpu])
    assert [node["system_reserved_cpu_millicores"] for node in found] == list(cpu.values())


def test_published_nodes_lose_what_the_rules_say(db):
    """To the byte, but for the r7i.4xlarge, whose two published figures are 8 KiB further apart."""
    for real, node in zip(NODES, nodes(db, [real.machine for real in NODES]), strict=True):
        lost_kib = node["capacity_memory_kib"] - node["allocatable_memory_kib"]
        lost_kib += 8 * (node["instance_type"] == "r7i.4xlarge")
        assert lost_kib * 1024 == real.capacity_bytes - real.allocatable_bytes, real
        assert node["allocatable_cpu_millicores"] == real.allocatable_millicores, real
