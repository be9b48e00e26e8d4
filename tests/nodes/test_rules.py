"""Examples worked from each platform's documentation and source, and faults of other catalogues.

profiles.csv names those sources. test_vendor_examples.py has the results that vendors publish.
"""

import pytest

from catalog.nodes import installed_profiles, lookup
from catalog.nodes.kubelet import settings as kubelet_settings
from tests.nodes.helpers import MI, ec2, machine, nodes

GI = 2**30
M5_LARGE = ec2("m5.large", 2, 8192, 3, 10)
M5_4XLARGE = ec2("m5.4xlarge", 16, 65536, 8, 30)
COUNTED = {"capacity_memory_kib": 16000 * MI}
COLUMNS = {
    "cpu": ("allocatable_cpu_millicores", 1),
    "memory": ("allocatable_memory_kib", MI),
    "disk": ("allocatable_ephemeral_bytes", 1),
    "kube_cpu": ("kube_reserved_cpu_millicores", 1),
    "kube": ("kube_reserved_memory_kib", MI),
    "kube_disk": ("kube_reserved_ephemeral_bytes", GI),
    "system_cpu": ("system_reserved_cpu_millicores", 1),
    "system": ("system_reserved_memory_kib", MI),
    "eviction": ("eviction_memory_kib", MI),
    "disk_gib": ("disk_gib", 1),
    "pods": ("max_pods", 1),
    "launcher": ("launcher_memory_kib", MI),
    "launcher_kib": ("launcher_memory_kib", 1),
    "launcher_cpu": ("launcher_cpu_millicores", 1),
}


def case(profile, given, **expected):
    return machine(profile) | given, expected


def counted(gib):
    return {"capacity_memory_kib": gib * 2**20 + 1000, "memory_mib": gib * 1024 + 1024}


def filesystem(kib):
    return {"capacity_ephemeral_bytes": kib * 1024}


EXAMPLES = [
    case("kubeadm", {"capacity_memory_kib": 8000 * MI}, memory=7900, pods=110),
    case("kubeadm", filesystem(129886128), disk=119703055367),
    case(
        "eks-al2023",
        M5_LARGE | {"capacity_memory_kib": 8000 * MI, "hugepages_kib": 512 * 2 * MI},
        memory=6302,
    ),
    case("kubeadm", COUNTED | {"hugepages_kib": 16000 * MI}, memory=0),
    # EKS
    *(
        case("eks-al2023", {"vcpus": vcpus}, kube_cpu=cpu)
        for vcpus, cpu in ((1, 60), (2, 70), (3, 75), (4, 80), (5, 82), (96, 310))
    ),
    case("eks-al2023", M5_LARGE, kube=574, eviction=100, pods=29, system=0),
    case("eks-al2023", M5_LARGE | {"max_pods": 110}, kube=574, pods=110),
    case("eks-al2023", ec2("m5.24xlarge", 96, 393216, 15, 50), kube=8362, pods=737),
    case("eks-al2023", {}, kube=1465, pods=110),
    case("eks-al2023", ec2("dl1.24xlarge", 96, 786432, 15, 50), pods=737),
    case("eks-al2023", ec2("p5.48xlarge", 192, 2097152, 2, 50), pods=100),
    case("eks-al2023", ec2("i7ie.48xlarge", 192, 1572864, 8, 50), pods=737),
    case("eks-al2023", ec2("i8ge.metal-48xl", 192, 1572864, 12, 50), pods=1178),
    case("eks-al2023", ec2("c5.4xlarge", 16, 32768, 8, 30), pods=234),
    case("eks-al2023-managed", M5_LARGE, pods=29),
    case("eks-al2023-managed", M5_4XLARGE, pods=110, kube=2829),
    case("eks-al2023-managed", ec2("m5.24xlarge", 96, 393216, 15, 50), pods=250, kube=8362),
    case("eks-al2023-custom-net", M5_LARGE, pods=20, kube=574),
    case("eks-al2023-prefix", M5_LARGE, pods=110, kube=574),
    case("eks-al2023-prefix", ec2("t3.micro", 2, 1024, 2, 2), pods=34),
    case("eks-al2023-prefix", ec2("m4.large", 2, 8192, 2, 10, hypervisor="xen"), pods=20),
    case(
        "eks-al2023-prefix",
        ec2("a1.metal", 16, 32768, 2, 4, hypervisor=None, is_bare_metal=True),
        pods=98,
    ),
    case("eks-bottlerocket", M5_LARGE | {"max_pods": 110}, kube=1465),
    case("eks-bottlerocket", M5_LARGE | {"disk_gib": 80}, kube=574, disk=76173383962),
    case("eks-bottlerocket-prefix", M5_LARGE, pods=110, kube=1465),
    case("eks-bottlerocket-managed", M5_4XLARGE, pods=110, kube=1465),
    # Auto Mode's rule was read off a c6a.large. This is the rule worked for other types.
    case("eks-auto", M5_LARGE | {"capacity_memory_kib": 8000 * MI}, memory=7273, pods=27),
    case("eks-auto", M5_4XLARGE, pods=110, cpu=15740, disk=76173383962),
    case("eks-karpenter", M5_LARGE, kube=574, pods=29, launcher=6903, launcher_cpu=1930),
    case("eks-karpenter", M5_LARGE | {"architecture": "arm64"}, launcher=6844),
    case("eks-karpenter", M5_4XLARGE | {"hugepages_kib": 1024 * MI}, launcher=57691, pods=234),
    # GKE
    case("gke-136", {}, kube=2623, kube_cpu=80, eviction=100),
    case("gke-136", {}, kube_disk=41, disk=47060071478),
    case("gke-136", {"disk_gib": 30}, kube_disk=15),
    case("gke-136", {"disk_gib": 1000}, kube_disk=100),
    case("gke-136", {"memory_mib": 1000}, kube=255),
    case("gke-136", {"memory_mib": 1024}, kube=256),
    case("gke-136", {"memory_mib": 65536}, kube=5572),
    case("gke-136", {"max_pods": 256}, kube_cpu=480),
    case("gke-136", {"vcpus": 512}, kube_cpu=1350),
    case("gke-136", {"instance_type": "e2-medium", "vcpus": 2}, cpu=940),
    case("gke-136", {"instance_type": "g1-small", "vcpus": 1}, cpu=940),
    case("gke-136", {"instance_type": "h3-standard-88", "vcpus": 88}, kube_cpu=180),
    case("gke-137-cos", {"instance_type": "e2-small", "vcpus": 2, "max_pods": 111}, kube_cpu=1460),
    case("gke-137-cos", {}, kube=2150),
    case("gke-137-cos", {"memory_mib": 65536}, kube=2150),
    case("gke-137-cos", {"memory_mib": 4000}, kube=1000),
    case("gke-137-cos", {"vcpus": 512}, kube_cpu=1000),
    case("gke-137-ubuntu", {}, kube=2350),
    # AKS
    *(
        case("aks-overlay", {"vcpus": vcpus}, kube_cpu=cpu)
        for vcpus, cpu in ((3, 120), (24, 340), (96, 1060))
    ),
    case("aks-overlay", {"vcpus": 96, "parent_vcpus": 120}, kube_cpu=1300),
    case("aks-node-subnet", {}, kube=650, eviction=100, pods=30),
    case("aks-pod-subnet", {}, kube=2250, pods=110),
    case("aks-overlay", {}, kube=4096, pods=250, disk_gib=128, disk=119703055367),
    case("aks-overlay", {"memory_mib": 20200}, kube=5050),
    case("aks-overlay", {"vcpus": 8, "local_disk_gib": 300}, disk_gib=300),
    case("aks-overlay", {"vcpus": 8, "local_disk_gib": 64}, disk_gib=256),
    case("aks-overlay", {"vcpus": 64}, disk_gib=1024, disk=958876314880),
    case("aks-128", {"memory_mib": 7168}, kube=1638, eviction=750),
    case("aks-128", {"memory_mib": 225280}, kube=11427),
    case("aks-hardened", {"max_pods": 30}, cpu=3760, kube=1377, system=300, eviction=375),
    # 16Gi less 7.5%, 2662Mi and 750Mi is 11743.2Mi. Karpenter takes 3.5 GiB for 3.
    case("aks-karpenter", {}, kube=2662, eviction=750, launcher_kib=12025036, launcher_cpu=3860),
    case("aks-karpenter", {"memory_mib": 3584}, launcher_kib=2909798 - (896 + 750) * MI),
    # Self-managed
    case("gardener", COUNTED, cpu=3920, memory=14876, pods=110),
    case("gardener", {"capacity_ephemeral_bytes": 2**28}, disk=2**28 - 13421773),
    case("kops", COUNTED, cpu=4000, memory=15900, pods=110, disk_gib=128),
    *(
        case("openshift-auto-420", counted(gib), system=system * 1024)
        for gib, system in ((3, 1), (7, 2), (14, 2), (15, 3), (30, 3), (31, 4), (62, 5), (251, 12))
    ),
    *(
        case("openshift-auto-420", {"vcpus": vcpus}, system_cpu=cpu)
        for vcpus, cpu in ((4, 80), (32, 150), (128, 390))
    ),
    case("openshift-auto-420-500m", counted(62), system_cpu=500, system=5120),
    *(case(name, COUNTED, cpu=4000, memory=15900) for name in ("kubeadm", "k0s", "microk8s")),
    *(case(name, COUNTED, cpu=4000, memory=16000) for name in ("k3s", "rke2")),
    case("k3s", {"capacity_ephemeral_bytes": 2**28}, disk=2**28 - 13421773),
    case("microk8s", {"disk_gib": 20}, disk=19 * GI),
    case("talos", COUNTED, cpu=3950, memory=15516, pods=110),
    case("talos-1.6", {"capacity_memory_kib": 2954700}, cpu=3950, system=192, eviction=100),
    case("openshift-static", COUNTED, cpu=3500, memory=14876, pods=250),
    case("openshift-auto", COUNTED, cpu=3500, memory=14876, pods=250),
    *(
        case("openshift-auto", {"vcpus": vcpus}, system_cpu=cpu)
        for vcpus, cpu in ((37, 500), (38, 500), (39, 520), (64, 820))
    ),
    *(
        case("openshift-auto", counted(gib), system=system * 1024)
        for gib, system in ((0, 1), (16, 1), (17, 2), (62, 4), (128, 8), (129, 8), (159, 9))
    ),
    case("tiered", {"vcpus": 8, "capacity_memory_kib": 32768 * MI}, kube_cpu=90, kube=3645),
    case("tiered", {"capacity_memory_kib": 300 * MI}, kube=100, system=200, system_cpu=100),
]


@pytest.fixture(scope="module")
def computed():
    return nodes(installed_profiles.connect(), [given for given, _ in EXAMPLES])


@pytest.mark.parametrize("at", range(len(EXAMPLES)), ids=lambda at: EXAMPLES[at][0]["profile"])
def test_worked_example(computed, at):
    given, expected = EXAMPLES[at]
    found = {key: computed[at][COLUMNS[key][0]] / COLUMNS[key][1] for key in expected}
    assert found == expected, given


def test_every_profile_has_an_example_and_each_cloud_one_default(db):
    profiles = lookup.all_profiles(db)
    assert set(profiles) == {given["profile"] for given, _ in EXAMPLES}
    assert len(profiles) == 32
    assert [name for name, row in profiles.items() if row["is_default"]] == [
        "aks-overlay",
        "eks-al2023-managed",
        "gke-136",
    ]
    assert [name for name, row in profiles.items() if not row["is_confirmed"]] == ["eks-auto"]


def test_only_a_launcher_has_an_estimate(db):
    found = nodes(db, [machine(name) for name in lookup.all_profiles(db)])
    believed = [node["profile"] for node in found if node["launcher_memory_kib"] is not None]
    assert believed == ["aks-karpenter", "eks-karpenter"]


def test_profile_rows_may_lack_the_newer_columns(db):
    db.execute(
        "create temporary view saved as "
        "select * exclude (launcher_capacity_memory_kib) from profiles"
    )
    query = "from machine_node('talos', 4, 16384, profile_rows := 'saved')"
    assert db.sql(query).select("allocatable_cpu_millicores").fetchall() == [(3950,)]


def test_each_meaning_of_max_pods_has_its_reason(db):
    plain, managed = nodes(
        db, [M5_4XLARGE | {"profile": f"eks-al2023{x}"} for x in ("", "-managed")]
    )
    assert plain["max_pods_reason"] == "8 interfaces × 29 addresses + 2 on the host network"
    assert "capped" in managed["max_pods_reason"] and "234" in managed["max_pods_reason"]
    assert (managed["max_pods"], managed["reservation_pods"]) == (110, 234)


@pytest.mark.parametrize(
    ("changes", "column", "expected"),
    [
        ({"podsPerCore": 4}, "max_pods", 32),
        ({"podsPerCore": 20}, "max_pods", 110),
        ({"reservedSystemCPUs": "0-1"}, "allocatable_cpu_millicores", 6000),
        ({"kubeReserved": "memory=1Gi"}, "kube_reserved_cpu_millicores", 90),
        ({"evictionHard": "nodefs.available<100%"}, "eviction_ephemeral_bytes", 0),
        ({"evictionHard": "memory.available<0%"}, "eviction_memory_kib", 0),
        ({"evictionHard": "memory.available<25%"}, "eviction_memory_kib", 4000 * MI),
        ({"evictionHard": "imagefs.available<50%"}, "allocatable_ephemeral_bytes", 96636764000),
    ],
)
def test_kubelet_settings(db, changes, column, expected):
    profile = kubelet_settings.apply(lookup.all_profiles(db)["tiered"], changes)
    assert lookup.compute(db, [machine("tiered", 8) | COUNTED], [profile])[0][column] == expected


def test_refused_types_keep_their_figures(db):
    advised = "A0 A1 A1_v2 A2 B1ls B1s B1ms F1 F1s D1 D1_v2 DS1 DS1_v2"
    refused = [machine("aks-overlay", instance_type=f"Standard_{n}") for n in advised.split()]
    refused += [
        machine("aks-128", instance_type="Basic_A4"),
        machine("aks-overlay", 1, instance_type="Standard_F1als_v7"),
        machine("aks-overlay", 2, 1024, instance_type="Standard_B2ts_v2"),
        machine("eks-al2023-managed", instance_type="a1.xlarge"),
        machine("eks-bottlerocket", instance_type="mac2-m2pro.metal"),
        machine("kubeadm", instance_type="mac1.metal"),
        machine("eks-auto", instance_type="t3.small"),
        machine("eks-karpenter", instance_type="a1.xlarge"),
        machine("aks-karpenter", instance_type="Standard_E8-4s_v5"),
        machine("aks-karpenter", instance_type="Standard_DC4as_v5"),
        machine("aks-karpenter", 2, 3072),
        # Karpenter launches only the GPU sizes of its pkg/utils/supported-gpus.yaml.
        machine("aks-karpenter", instance_type="Standard_NV12s_v2"),
        machine("aks-karpenter", instance_type="Standard_NC36lds_xl_RTXPRO6000BSE_v6"),
        machine("aks-karpenter", instance_type="Standard_ND96isr_FUTURE_v9"),
        machine("eks-auto", 1, instance_type="m6g.medium"),
    ]
    for node in nodes(db, refused):
        assert node["unsupported_reason"] and node["allocatable_memory_kib"] > 0, node
    accepted = [
        machine("aks-overlay", instance_type="Standard_A2_v2"),
        machine("aks-overlay", instance_type="Standard_DS11_v2"),
        machine("aks-karpenter", instance_type="Standard_NC4as_T4_v3"),
        machine("aks-karpenter", instance_type="Standard_NV12s_v3"),
        machine("aks-overlay", instance_type="Standard_ND96isr_FUTURE_v9"),
        machine("k3s", 1, instance_type="Standard_B1ms"),
        machine("eks-bottlerocket", instance_type="a1.xlarge"),
    ]
    assert {node["unsupported_reason"] for node in nodes(db, accepted)} == {None}
    assert "no memory" in nodes(db, [machine("openshift-static", 2, 1024)])[0]["unsupported_reason"]


def test_a_new_series_falls_back_to_wider_groups(db):
    groups = {
        ("aws", "m6i.large", "amd64"): "aws/m6i",
        ("aws", "m7zz.large", "amd64"): "aws/gen7-intel",
        ("aws", "m12a.large", "amd64"): "aws/amd",
        ("aws", "q1.large", "arm64"): "aws/graviton",
        ("aws", "m12g.metal-48xl", "arm64"): "aws/metal-graviton",
        ("aws", "p3.2xlarge", "amd64"): "aws/xen",
        ("gcp", "n9-standard-4", "arm64"): "gcp/arm64",
        ("azure", "Standard_D4s_v9", None): "azure/amd64",
        ("azure", "Standard_DC4as_v5", "amd64"): "azure/confidential",
        ("own", "r650", "amd64"): "any",
    }
    asked = [machine("k3s", cloud=c, instance_type=t, architecture=a) for c, t, a in groups]
    assert [node["capacity_source"] for node in nodes(db, asked)] == list(groups.values())
