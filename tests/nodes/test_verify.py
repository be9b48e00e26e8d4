import json

import pytest
import yaml

from catalog.common.errors import CatalogError, InputError
from catalog.nodes import measured
from tests.nodes.helpers import MI, kubectl_node, table

TYPE = "node.kubernetes.io/instance-type"
GKE = {"cloud.google.com/gke-nodepool": "pool", TYPE: "n2-standard-4"}
AKS = {"kubernetes.azure.com/cluster": "group", TYPE: "Standard_D4s_v5"}
EKS = {TYPE: "m5.large"}
MANAGED = EKS | {"eks.amazonaws.com/nodegroup": "group"}
OPENSHIFT = {"node.openshift.io/os_id": "rhcos"}
KARPENTER = {"karpenter.sh/nodepool": "default"}
EKS_VERSION, GKE_VERSION = "v1.32.1-eks-5d632ec", "v1.36.1-gke.1"

DESCRIBED = """\
Name:               ip-10-0-1-5
Roles:              <none>
Labels:             eks.amazonaws.com/nodegroup=group
                    node.kubernetes.io/instance-type=m5.large
Annotations:        csi.volume.kubernetes.io/nodeid: {"ebs.csi.aws.com":"i-0"}
Capacity:
  cpu:                2
  hugepages-2Mi:      0
  memory:             7950000Ki
  pods:               29
Allocatable:
  cpu:                1930m
  hugepages-2Mi:      0
  memory:             7259824Ki
  pods:               29
System Info:
  OS Image:                   Amazon Linux 2023.6
  Operating System:           linux
  Kubelet Version:            v1.32.1-eks-5d632ec
Non-terminated Pods:          (1 in total)
  Namespace    Name        CPU Requests
  kube-system  aws-node-x  50m (2%)
Allocated resources:
  cpu                50m (2%)  0 (0%)
Events:              <none>
"""


def node(labels, version, cpus, cpu_taken, kib, mib_taken, pods, image="Ubuntu", name="n", **more):
    capacity = {"cpu": str(cpus), "memory": f"{kib}Ki", "pods": str(pods)} | more
    left = {"cpu": f"{cpus * 1000 - cpu_taken}m", "memory": f"{kib - mib_taken * MI}Ki"}
    return kubectl_node(name, labels, capacity, capacity | left, version, image)


def m5(mib_taken=674, pods=29, labels=MANAGED, kib=7950000, **more):
    return node(labels, EKS_VERSION, 2, 70, kib, mib_taken, pods, **more)


@pytest.fixture
def verify(run):
    def verdicts(nodes, *arguments):
        text = json.dumps({"apiVersion": "v1", "kind": "List", "items": nodes})
        return json.loads(run("verify", "-", *arguments, "--format", "json", stdin=text))

    return verdicts


def causes(verdict):
    return {each["term"]: each["cause"] for each in verdict["differences"]}


def test_json_yaml_and_describe_agree(run, verify):
    (expected,) = verify([m5(name="ip-10-0-1-5")])
    assert (expected["status"], expected["profile"]) == ("matches", "eks-al2023-managed")
    assert expected["real_allocatable_memory_kib"] == 7259824
    as_yaml = yaml.safe_dump(m5(name="ip-10-0-1-5"))
    kindless = json.dumps({"kind": "NodeList", "items": [m5(name="ip-10-0-1-5") | {"kind": None}]})
    twice = DESCRIBED.replace("\n", "\r\n") * 2
    for text, count in ((as_yaml, 1), (kindless, 1), (DESCRIBED, 1), (twice, 2)):
        assert json.loads(run("verify", "-", "--format", "json", stdin=text)) == [expected] * count


def test_labels_and_figures_pick_the_profile(verify):
    counted = 16000 * MI
    auto = EKS | {"eks.amazonaws.com/compute-type": "auto"}
    cases = {
        "eks-al2023": m5(labels=EKS),
        "eks-al2023-prefix": m5(pods=110),
        "eks-al2023-custom-net": m5(pods=20),
        "eks-bottlerocket-managed": m5(image="Bottlerocket OS 1.40"),
        "eks-bottlerocket-prefix": m5(1565, 110, image="Bottlerocket OS 1.40"),
        "eks-auto": node(auto, EKS_VERSION, 2, 220, 7950000, 727, 27),
        "gke-136": node(GKE, "v1.37.0-gke.1", 4, 80, counted, 2723, 110),
        "gke-137-cos": node(GKE, "v1.37.0-gke.1", 4, 80, counted, 2250, 110, "Container-Optimized"),
        "gke-137-ubuntu": node(GKE, "v1.37.0-gke.1", 4, 80, counted, 2450, 110),
        "aks-overlay": node(AKS, "v1.33.1", 4, 140, counted, 4196, 250),
        "aks-node-subnet": node(AKS, "v1.33.1", 4, 140, counted, 750, 30),
        "aks-hardened": node(AKS, "v1.35.1", 4, 240, counted, 4771, 250),
        "aks-128": node(AKS, "v1.28.3", 4, 140, counted, 3412, 110),
        "kubeadm": node({}, "v1.34.0", 4, 0, counted, 100, 110),
        "tiered": node({}, "v1.34.0", 8, 190, 32768 * MI, 3945, 110),
        "k3s": node({TYPE: "k3s"}, "v1.34.0+k3s1", 4, 0, counted, 0, 110),
        "rke2": node(EKS, "v1.34.0+rke2r1", 2, 0, 7950000, 0, 110),
        "k0s": node({}, "v1.34.0+k0s", 4, 0, counted, 100, 110),
        "microk8s": node({"microk8s.io/cluster": "true"}, "v1.34.0", 4, 0, counted, 100, 110),
        "talos": node({}, "v1.34.0", 4, 50, counted, 484, 110, "Talos (v1.11.0)"),
        "talos-1.6": node({}, "v1.29.0", 4, 50, 2954700, 292, 110, "Talos (v1.6.0)"),
        "openshift-static": node(OPENSHIFT, "v1.33.0", 4, 500, 64000 * MI, 1124, 250),
        "openshift-auto": node(OPENSHIFT, "v1.34.1", 4, 500, 64000 * MI, 4196, 250),
        "openshift-auto-420": node(OPENSHIFT, "v1.28.13", 4, 80, 32483080, 3172, 250),
        "openshift-auto-420-500m": node(OPENSHIFT, "v1.33.0", 4, 500, 32483080, 3172, 250),
        "eks-karpenter": m5(labels=EKS | KARPENTER),
        "aks-karpenter": node(AKS | KARPENTER, "v1.31.7", 4, 140, counted, 3412, 250),
        "gardener": node({"worker.gardener.cloud/pool": "a"}, "v1.33.0", 4, 80, counted, 1124, 110),
        "kops": node({"kops.k8s.io/instancegroup": "a"}, "v1.33.0", 4, 0, counted, 100, 110),
    }
    found = verify(list(cases.values()))
    assert [(each["profile"], each["status"]) for each in found] == [(p, "matches") for p in cases]


def test_each_difference_names_its_term_and_cause(verify):
    five_percent = m5(574)
    five_percent["status"]["allocatable"]["memory"] = str((7950000 - 574 * MI) * 1024 - 407040006)
    cases = [
        (m5(674 + 1024, **{"hugepages-2Mi": "1Gi"}), "hugepages", "preallocated"),
        (node(GKE, GKE_VERSION, 2, 70, 16380004, 2723, 110), "capacity cpu", "SMT off"),
        (node(GKE, GKE_VERSION, 4, 80, 16380004, 2827, 110), "reserved memory", "image streaming"),
        (node(AKS, "v1.33.1", 4, 140, 16380004, 1150, 50), "max pods", "maxPods"),
        (m5(1174), "reserved memory", "custom kubelet flags"),
        (m5(1565, 110), "reserved memory", "sized for maxPods"),
        (five_percent, "reserved memory", "memory.available of 5%"),
        (m5(kib=7000000), "capacity memory", "crash kernel"),
        (node({}, "v1.34.0", 8, 2000, 16380004, 100, 110), "reserved cpu", "reservedSystemCPUs"),
    ]
    for verdict, (_, term, words) in zip(verify([c[0] for c in cases]), cases, strict=True):
        assert words in causes(verdict)[term]
        assert set(causes(verdict)) <= {term, "max pods"}


def test_what_cannot_be_compared_is_listed_with_its_reason(verify):
    found = verify(
        [
            m5(labels=MANAGED | {"kubernetes.io/os": "windows"}),
            m5(labels={"eks.amazonaws.com/compute-type": "fargate"}),
            m5(labels={TYPE: "z9.huge"}),
            kubectl_node("joining", {}, {}, {}),
            m5(kib=2**50),
        ]
    )
    reasons = ("Windows", "virtual", "not in this release", "not reported", "beyond")
    for verdict, words in zip(found, reasons, strict=True):
        assert verdict["status"] == "skipped" and words in verdict["skipped_reason"]


def test_an_unknown_provider_is_named_and_not_called_kubeadm(verify):
    def foreign(labels, provider_id="", mib_taken=1500):
        found = node(labels, "v1.33.1", 4, 0, 8000 * MI, mib_taken, 110)
        return found | {"spec": {"providerID": provider_id}}

    cases = {
        "DigitalOcean": foreign({"doks.digitalocean.com/node-pool": "a", TYPE: "s-4vcpu-8gb"}),
        "upcloud": foreign({}, "upcloud:////0"),
        "the provider of 'b3-8'": foreign({TYPE: "b3-8"}),
    }
    for name, verdict in zip(cases, verify(list(cases.values())), strict=True):
        assert (verdict["status"], verdict["profile"]) == ("skipped", None)
        assert f"does not know {name}," in verdict["skipped_reason"]
        assert "1500Mi" in verdict["skipped_reason"]
    others = [foreign({}, "hcloud://1", 100), foreign({}, "aws:///us-east-1a/i-0"), foreign({})]
    assert [each["status"] for each in verify(others)] == ["matches", "differs", "differs"]
    assert verify([cases["upcloud"]], "--profile", "kubeadm")[0]["status"] == "differs"


def test_configz_is_compared_setting_by_setting(verify, tmp_path):
    config = {
        "kubeReserved": {"cpu": "0.07", "memory": "574Mi", "ephemeral-storage": "1024Mi"},
        "systemReserved": {"memory": "100Mi"},
        "evictionHard": {"memory.available": "100Mi", "nodefs.inodesFree": "5%"},
        "imageGCHighThresholdPercent": 70,
        "imageGCLowThresholdPercent": 80,
        "imageMinimumGCAge": "120s",
        "failSwapOn": False,
        "shutdownGracePeriod": "2m30s",
        "enforceNodeAllocatable": ["pods"],
    }
    path = tmp_path / "configz.json"
    path.write_text(json.dumps({"kubeletconfig": config}))
    nodes = [m5(774, name="a"), m5(name="b")]
    first, second = verify(nodes, "--configz", f"a={path}")
    assert set(causes(first)) == {
        "reserved memory",
        "systemReserved.memory",
        "evictionHard.nodefs.available",
    }
    assert [(each["term"], each["real"], each["predicted"]) for each in first["off_defaults"]] == [
        ("imageGCHighThresholdPercent", "70", "85"),
        ("failSwapOn", "false", "true"),
        ("shutdownGracePeriod", "2m30s", "0s"),
    ]
    assert (second["status"], second["off_defaults"]) == ("matches", [])
    assert verify(nodes[:1], "--configz", path) == [first]
    with pytest.raises(InputError, match="Say which node"):
        verify(nodes, "--configz", path)


def test_saved_capacities_replace_the_estimates(run, verify):
    verify([m5(kib=7950000), m5(kib=7900000), m5(kib=1000000)], "--save")
    verify([node(GKE, GKE_VERSION, 4, 80, 16380004, 2723, 110)], "--save")
    for extra in ((), ("--max-pods", "20")):
        shown = json.loads(run("show", "m5.large", *extra, "--format", "json"))
        assert (shown["capacity_memory_kib"], shown["capacity_source"]) == (7900000, "measured")
        assert shown["allocatable_memory_low_kib"] == 7900000 - 674 * MI
    query = (
        "select count(distinct instance_type) filter (capacity_source = 'measured') as types, "
        "count(*) - count(distinct (cloud, instance_type, profile)) as repeats from nodes"
    )
    assert json.loads(run("sql", query, "--format", "json")) == [{"types": 2, "repeats": 0}]
    measured.path().write_text("{")
    with pytest.raises(CatalogError, match="damaged"):
        run("show", "m5.large")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no node"),
        ("NAME STATUS ROLES\nn1 Ready <none>\n", "expected the output of"),
        ('{"kind": "List", "items": [{"kind": "Pod"}]}', "holds no node"),
        ('{"kind": "Node", "status": [1]}', "is not a mapping"),
        ('{"kind": "Node", "status": {"capacity": {"memory": "8GB"}}}', "capacity.memory"),
        ('{"kubeletconfig": {}}', "`configz=`"),
    ],
)
def test_wrong_input_names_its_cause(run, text, message):
    with pytest.raises(InputError, match=message):
        run("verify", "-", stdin=text)


def test_the_table_groups_nodes_and_keeps_names_as_text(run):
    nodes = [m5(1174, name=f"n{at}\x1b[2J") for at in range(5)]
    text = run("verify", "-", stdin=json.dumps({"items": nodes}))
    assert text.count("reserved memory is 1174Mi, not 674Mi") == 1
    assert "and 2 more" in text and "\x1b" not in text


@pytest.mark.standins
def test_real_nodes_differ_only_as_their_notes_say(verify, full_home, monkeypatch):
    monkeypatch.setenv("CATALOG_RELEASES", str(full_home / "releases"))
    rows = [
        row for row in table("real-nodes.csv") if row["kubelet_version"] and row["capacity_pods"]
    ]
    marks = {"aws": {"karpenter.k8s.aws/x": "y"}, "gcp": GKE, "azure": AKS}
    nodes = []
    for row in rows:
        capacity, allocatable = (
            {"cpu": f"{row[f'{part}_cpu_millicores']}m", "memory": f"{row[f'{part}_memory_kib']}Ki"}
            for part in ("capacity", "allocatable")
        )
        capacity["pods"] = row["capacity_pods"]
        if row["note"].startswith("hugepages"):
            capacity["hugepages-2Mi"] = f"{row['note'].split()[1]}Mi"
        labels = marks[row["cloud"]] | {TYPE: row["instance_type"]}
        version = f"v{row['kubelet_version']}"
        nodes.append(kubectl_node("n", labels, capacity, allocatable, version, row["os_image"]))
    assert len(rows) > 60
    for row, verdict in zip(rows, verify(nodes), strict=True):
        noted = {"hugepages": "hugepages", "SMT off": "capacity cpu"}
        expected = {term for words, term in noted.items() if words in row["note"]}
        assert set(causes(verdict)) - {"max pods"} == expected, row
        assert verdict["status"] != "skipped"


def test_the_spot_labels_that_people_set_by_hand(run):
    sizes = {"cpu": "2", "memory": "7900000Ki", "pods": "110"}
    place = {
        "node.kubernetes.io/instance-type": "m5.large",
        "topology.kubernetes.io/region": "us-east-1",
    }
    marks = [{"lifecycle": "OnDemand"}, {"node-lifecycle": "spot"}, {"lifecycle": "EC2Spot"}]
    nodes = json.dumps([kubectl_node("a", place | each, sizes, sizes) for each in marks])
    found = json.loads(run("verify", "-", "--format", "json", stdin=nodes))
    on_demand, *spot = (row["usd_per_month"] for row in found)
    assert on_demand == 70.08 and spot[0] == spot[1] < 40
