from collections import Counter

import pytest

from catalog.planning.notes import Notes
from catalog.planning.packing.sizing import PoolSizer
from catalog.planning.rules import PlatformDaemon, PoolRules
from tests.planning.builders import (
    GI,
    apart_from,
    container,
    controller,
    deployment,
    lines,
    offer,
    on_nodes,
    one_pool,
    read,
    running,
    spec,
    spread,
    thing,
)

ARCH = "kubernetes.io/arch"
TYPE = "node.kubernetes.io/instance-type"
PLATFORM_PODS = [
    PlatformDaemon(platform, name, cpu, 0, "eks-auto")
    for platform, name, cpu in [("eks", "aws-node", 50), ("eks", "proxy", 100), ("gke", "csi", 10)]
]


def plan(*objects, node=None, notes=None, **options):
    planner = PoolSizer(read(*objects), PoolRules(**options))
    planner.templates.labels.add_notes(notes or Notes())
    return one_pool(planner, node or offer())[0]


def daemon(name, cpu, namespace=None, **fields):
    return controller("DaemonSet", name, spec(cpu, **fields), namespace)


def charged(*objects, **options):
    return 4000 - plan(deployment("web"), *objects, **options)["available_cpu_millicores"]


def test_only_requests_count():
    node = offer(memory=14 * GI)
    burst = {"containers": [container({"memory": "4Gi"}, {"memory": "8Gi"})]}
    assert plan(deployment("db", 3, burst), node=node)["nodes"] == 1
    assert plan(deployment("db", 4, burst), node=node)["nodes"] == 2
    refused = plan(deployment("db", 1, spec(memory="15Gi")), node=node)
    assert "nodes" not in refused
    assert refused["reason"] == (
        "Insufficient memory: Deployment db requests 15360Mi, and a node has 14336Mi"
    )


def test_a_daemonset_is_charged_only_where_it_runs():
    """kubernetes-sigs/karpenter#715"""
    variants = (
        daemon("x86", "100m", nodeSelector={ARCH: "amd64"}),
        daemon("arm", "300m", nodeSelector={"beta.kubernetes.io/arch": "arm64"}),
    )
    assert charged(*variants) == 100
    assert charged(*variants, node=offer(architecture="arm64")) == 300


def test_daemonsets_that_select_by_the_users_own_labels():
    variants = (
        daemon("small", "100m", affinity=on_nodes([("size", "NotIn", ["large"])])),
        daemon("large", "300m", nodeSelector={"size": "large"}),
    )
    notes = Notes()
    assert charged(*variants, notes=notes) == 100
    assert "no node matches size=large (see `node_label=`): DaemonSet large" in lines(notes)[0]
    assert charged(*variants, node_labels={"size": "large"}) == 300
    assert charged(*variants, deployment("db", 1, spec(nodeSelector={"size": "large"}))) == 300


def test_a_cluster_shows_which_daemonsets_are_on_most_nodes():
    def pods(name, cpu, nodes):
        selecting = spec(cpu, nodeSelector={name: "true"})
        return [running(f"{name}-{n}", ("DaemonSet", name), selecting, f"n{n}") for n in nodes]

    assert charged(*pods("netd", "8m", range(5)), *pods("rare", "500m", range(1))) == 8


def test_the_platforms_pods_are_not_charged_twice_or_elsewhere():
    real = daemon("aws-node", "70m", "kube-system")
    options = {"platform_daemons": PLATFORM_PODS}
    assert charged(**options) == 150
    assert charged(real, **options) == 170
    assert (
        charged(real, node=offer(cloud="gcp", platform="gke", profile="gke-136"), **options) == 10
    )
    assert charged(real, node=offer(profile="eks-auto"), **options) == 0
    assert charged(real) == 70


@pytest.mark.parametrize(
    ("fields", "fits"),
    [
        ({"nodeSelector": {ARCH: "arm64"}}, False),
        ({"nodeSelector": {TYPE: "m5.xlarge", "kubernetes.io/os": "linux"}}, True),
        ({"affinity": on_nodes([(TYPE, "NotIn", ["m5.xlarge"])])}, False),
        ({"affinity": on_nodes([(ARCH, "In", ["arm64"])], [(TYPE, "Exists", None)])}, True),
        ({"affinity": on_nodes([(ARCH, "In", ["arm64"]), (TYPE, "Exists", None)])}, False),
        ({"affinity": on_nodes([("karpenter.k8s.aws/instance-cpu", "Gt", ["4"])])}, False),
        ({"affinity": on_nodes([("karpenter.k8s.aws/instance-cpu", "Lt", ["5"])])}, True),
        ({"nodeSelector": {"cloud.google.com/machine-family": "m5"}}, False),
        ({"nodeSelector": {"pool": "web"}}, True),
    ],
)
def test_node_selectors(fields, fits):
    reason = plan(deployment("web", 1, spec(**fields)), node=offer(vcpus=4))["reason"]
    assert (
        reason is None if fits else reason.startswith("Node selector not matched: Deployment web")
    )


def test_anti_affinity_within_and_between_workloads():
    def nodes(rule, namespace=None):
        db = deployment("db", 2, namespace=namespace)
        return plan(deployment("web", 5, spec(affinity=rule)), db)["nodes"]

    assert nodes(apart_from("web")) == 5
    assert nodes(apart_from("db")) == 2
    assert nodes(apart_from("db"), "elsewhere") == 1
    assert nodes(apart_from("db", namespaceSelector={}), "elsewhere") == 2


def test_a_host_port_is_taken_once_a_node():
    def listening(**port):
        return {"containers": [container({"cpu": "10m"}, ports=[port])]}

    ingress = deployment("a", 3, listening(hostPort=80))
    on_host = deployment("b", 2, listening(containerPort=80) | {"hostNetwork": True})
    assert plan(ingress, on_host)["nodes_lower_bound"] == 5
    assert plan(ingress, deployment("b", 2, listening(containerPort=80)))["nodes"] == 3
    rival = controller("DaemonSet", "d", listening(hostPort=80))
    assert "Deployment a against DaemonSet d" in plan(ingress, rival)["reason"]


def test_gpus_by_count_and_maker():
    model = deployment("llm", 3, {"containers": [container(limits={"nvidia.com/gpu": 2})]})
    assert plan(model, node=offer(gpus=4))["nodes"] == 2
    assert plan(model, node=offer(gpus=1))["reason"].startswith("Insufficient gpus")
    assert plan(model, node=offer(gpus=4, gpu_model="Radeon Pro V520"))["reason"]


def test_daemonsets_alone():
    assert plan(daemon("logs", "1"), min_nodes=3)["nodes"] == 3
    assert plan(daemon("logs", "5"))["reason"] == "Insufficient cpu: DaemonSets fill the node"


ZONE = "topology.kubernetes.io/zone"
HOST = "kubernetes.io/hostname"


def by_zone(*objects, **options):
    planner = PoolSizer(read(*objects), PoolRules(**options))
    _, pool = one_pool(planner, offer())
    counts = Counter()
    for node in planner.placement(pool).nodes():
        counts[node.zone] += sum(pods for _, pods in node.pods)
    return sorted(counts.values(), reverse=True)


def test_spreads_over_zones_as_kube_scheduler_1_34_does():
    two = {"zones": ("use1-az1", "use1-az2")}
    web = deployment("web", 7, spec(topologySpreadConstraints=[spread("web")]))
    assert by_zone(web) == [3, 2, 2]
    assert by_zone(web, **two) == [4, 3]
    strict = deployment("web", 7, spec(topologySpreadConstraints=[spread("web", minDomains=3)]))
    assert "in 2 zones, where its spread over zones admits 2" in plan(strict, **two)["reason"]
    soft = spread("web", whenUnsatisfiable="ScheduleAnyway")
    assert plan(deployment("web", 7, spec(topologySpreadConstraints=[soft])))["nodes"] == 1


def test_anti_affinity_by_zone():
    def web(replicas):
        return deployment("web", replicas, spec(affinity=apart_from("web", ZONE)))

    assert by_zone(web(3)) == [1, 1, 1]
    assert plan(web(4))["reason_code"] == "topology"
    shy = deployment("web", 4, spec(affinity=apart_from("db", ZONE)))
    assert by_zone(shy, deployment("db", 2)) == [4, 2]


def test_a_spread_over_hosts_needs_no_node_for_each_pod():
    def nodes(**fields):
        rule = spread("web", HOST, **fields)
        return plan(deployment("web", 20, spec("500m", topologySpreadConstraints=[rule])))["nodes"]

    assert nodes() == 3
    assert nodes(minDomains=5) == 5


def test_pods_pinned_to_zones():
    def pinned(name, value, key="topology.k8s.aws/zone-id"):
        return deployment(name, 1, spec(nodeSelector={key: value}))

    assert plan(pinned("a", "use1-az2"), pinned("b", "use1-az4"))["nodes"] == 2
    assert plan(pinned("a", "use1-az3"))["reason_code"] == "node_selector"
    assert "same in every account" in plan(pinned("a", "us-east-1a", ZONE))["not_honoured"][0]
    assert plan(pinned("a", "eu-west-1a", ZONE))["reason_code"] == "node_selector"


def test_volumes_count_against_the_nodes_limit():
    def nodes(claim, *more):
        shards = controller("StatefulSet", "db", spec("1m", "1Mi"), replicas=100)
        shards["spec"]["volumeClaimTemplates"] = [{"spec": claim}]
        return plan(shards, *more, node=offer(max_volumes=19))["nodes"]

    assert nodes({}) == 6
    assert nodes({"accessModes": ["ReadWriteMany"]}) == 1
    share = thing("StorageClass", "shared", provisioner="efs.csi.aws.com")
    assert nodes({"storageClassName": "shared"}, share) == 1
    claimed = deployment("db", 1, spec(volumes=[{"persistentVolumeClaim": {"claimName": "d"}}]))
    assert plan(claimed)["reason_code"] == "unknown_volume_limit"
    assert plan(deployment("web"))["nodes"] == 1
    for asked_for in ({"named": frozenset({"m5.xlarge"})}, {"node": offer(cloud="own")}):
        assert "limit on attached volumes" in plan(claimed, **asked_for)["not_honoured"][0]


@pytest.mark.parametrize(
    ("resource", "columns", "count"),
    [
        ("aws.amazon.com/neuron", {"accelerator_kind": "neuron", "accelerators": 16}, 16),
        ("aws.amazon.com/neuroncore", {"accelerator_kind": "neuron", "accelerators": 16}, 32),
        ("vpc.amazonaws.com/efa", {"efa_interfaces": 8}, 8),
        ("vpc.amazonaws.com/pod-eni", {"branch_enis": 9}, 9),
        ("google.com/tpu", {"cloud": "gcp", "instance_type": "ct6e-standard-8t"}, 8),
    ],
)
def test_extended_resources(resource, columns, count):
    pods = deployment("x", 100, {"containers": [container(limits={resource: 1})]})
    assert plan(pods, node=offer(family="trn1", **columns))["pods_per_node"] == count
    assert plan(pods)["reason"].startswith(f"Insufficient {resource}")


def test_time_slices_and_parts_of_a_card():
    model = deployment("llm", 8, {"containers": [container(limits={"nvidia.com/gpu": 1})]})
    assert plan(model, node=offer(gpus=1), gpu_slices=4)["nodes"] == 2
    part = offer(gpus=0.125, instance_type="g6f.xlarge", available_gpus=0)
    assert plan(model, node=part)["reason_code"] == "insufficient_gpus"
    assert plan(model, node=part, named=frozenset({"g6f.xlarge"}))["nodes"] == 8


def test_the_platforms_taints():
    spot = offer(cloud="azure", platform="aks", is_spot=True)
    toleration = {"key": "kubernetes.azure.com/scalesetpriority", "operator": "Exists"}
    assert plan(deployment("web"), node=spot)["reason_code"] == "taint"
    assert plan(deployment("web", 1, spec(tolerations=[toleration])), node=spot)["nodes"] == 1
    gpu = offer(gpus=1, cloud="gcp", platform="gke")
    assert "nvidia.com/gpu=present" in plan(deployment("web"), node=gpu)["not_honoured"][0]


def test_hugepages_come_from_those_set_aside():
    huge = deployment("db", 4, {"containers": [container(limits={"hugepages-2Mi": "1Gi"})]})
    assert plan(huge, hugepages_bytes=2 * GI)["nodes"] == 2
    assert "hugepages" in plan(huge)["not_honoured"][0]
