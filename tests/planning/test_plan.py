"""`catalog plan` on a full-size release, and what it emits."""

import csv
import io
import json
import re
import shlex

import pytest

from tests.planning.builders import apart_from, container, deployment, spec, spread, thing
from tests.support import invoke, shared

pytestmark = pytest.mark.standins

WEB = deployment("web", 9, spec("500m", "1Gi"))
MODEL = deployment("llm", 2, {"containers": [container({"cpu": "2"}, {"nvidia.com/gpu": 1})]})
DEDICATED = {"nodeSelector": {"pool": "db"}, "tolerations": [{"key": "pool", "value": "db"}]}
DATABASE = deployment("db", 2, spec("1", "8Gi", **DEDICATED))
SHOP = [WEB, MODEL, DATABASE]
M5 = "--type m5.large --no-platform-daemonsets --agent 150m,1Mi"
"""An m5.large with room for EKS's DaemonSets, in a cluster without its Deployments."""


@pytest.fixture(autouse=True)
def full(home, full_home, monkeypatch):
    monkeypatch.setenv("CATALOG_HOME", str(full_home))


def run(arguments, objects, status=0):
    done = invoke("plan", "-f", "-", *shlex.split(arguments), stdin=json.dumps(objects))
    assert done[0] == status, done
    return done[1], " ".join(done[2].split())


def plans(arguments, objects):
    return json.loads(run(f"{arguments} --format json", objects)[0])


def pools(arguments, objects):
    return {pool["name"]: pool for pool in plans(arguments, objects)[0]["pools"]}


def test_the_whole_bill_worked_by_hand():
    """An m5.large has 1780m for pods, so three of them; one node is spare. gp3 is $0.08 a GiB."""
    (plan,) = plans(M5, [WEB])
    (pool,) = plan["pools"]
    assert (pool["nodes"], sorted(pool["nodes_by_zone"].values())) == (4, [1, 1, 2])
    assert pool["workloads"] == ["default/Deployment/web"]
    assert pool["node_usd_per_month"] == pytest.approx(0.096 * 730 + 20 * 0.08)
    assert pool["node_loss_share"] == pytest.approx(3 / 9, abs=1e-4)
    bill = [plan[f"{part}usd_per_month"] for part in ("compute_", "disk_", "control_plane_", "")]
    assert bill == pytest.approx([280.32, 6.4, 73, 359.72])


@pytest.mark.parametrize(
    ("options", "nodes"),
    [
        ("--survive none", 3),
        ("--survive zone", 5),
        ("--survive zone --zones 2", 6),
        ("--survive none --headroom 20%", 5),
        ("--survive none --min-nodes 7", 7),
    ],
)
def test_spare_room(options, nodes):
    assert pools(f"{M5} {options}", [WEB])["general"]["nodes"] == nodes


def test_the_platforms_deployments_need_room_too():
    """A node's 1780m hold three pods of 590m, or two beside one of the platform's four pods."""
    web = deployment("web", 9, spec("590m", "1Gi"))
    assert pools(f"{M5} --survive none", [web])["general"]["nodes"] == 3
    (pool,) = pools("--type m5.large --survive none", [web]).values()
    assert pool["nodes"] == 5
    assert "kube-system/Deployment/coredns" in pool["workloads"]


def test_each_cloud_gets_a_plan_with_pools_of_their_own():
    found = plans("", SHOP)
    assert {plan["cloud"] for plan in found} == {"aws", "gcp", "azure"}
    assert found == sorted(found, key=lambda plan: plan["usd_per_month"])
    for plan in found:
        named = {pool["name"]: pool for pool in plan["pools"]}
        assert len(named) <= 4
        assert named["gpu"]["workloads"] == ["default/Deployment/llm"]
        assert named["gpu"]["taints"] == ["nvidia.com/gpu=present:NoSchedule"]
        assert named["gpu"]["disk_gib"] >= 100
        assert (named["db"]["labels"], named["db"]["taints"]) == (
            {"pool": "db"},
            ["pool=db:NoSchedule"],
        )
        assert ("system" in named) == (plan["cloud"] == "azure")
    assert len(pools("--cloud aws --max-pools 1", SHOP)) == 1


def test_a_split_must_save_over_five_per_cent():
    mix = [
        deployment("cpu", 300, spec("1800m", "1Gi")),
        deployment("ram", 100, spec("200m", "12Gi")),
    ]
    (split,), (single,) = (
        plans(f"--family c6i,r6i --arch amd64 --max-pools {most}", mix) for most in (2, 1)
    )
    assert {pool["instance_type"][0] for pool in split["pools"]} == {"c", "r"}
    assert split["usd_per_month"] < 0.95 * single["usd_per_month"]


def test_arm_only_where_it_is_asked_for():
    (plain,), (either,) = (
        plans(f"--cloud aws {more}", [WEB]) for more in ("", "--arch amd64,arm64")
    )
    saving = plain["usd_per_month"] - either["usd_per_month"]
    assert plain["arm_saving_usd_per_month"] == pytest.approx(saving)
    assert saving > 0
    on_arm = deployment("api", 2, spec(nodeSelector={"kubernetes.io/arch": "arm64"}))
    assert re.match(r"\w\dg", pools("--cloud aws", [WEB, on_arm])["arm"]["instance_type"])


def test_spot_plans():
    (pool,) = pools("--cloud aws --pricing spot --max-pools 1", [WEB]).values()
    types = [each["instance_type"] for each in pool["spot_types"]]
    assert 10 <= len(types) <= 20
    assert types[0] == pool["instance_type"]
    assert len({name.partition(".")[0] for name in types}) >= 5
    assert any(each["interruption_band"] for each in pool["spot_types"])
    toleration = {"key": "kubernetes.azure.com/scalesetpriority", "operator": "Exists"}
    batch = deployment("batch", 9, spec("1", tolerations=[toleration]))
    for pool in pools("--cloud azure --spot", [WEB, batch]).values():
        assert pool["is_spot"] == (pool["workloads"] == ["default/Deployment/batch"])


def test_commitments_and_auto_modes_fee():
    def cost(options):
        return plans(f"{M5} {options}", [WEB])[0]["compute_usd_per_month"]

    assert cost("--pricing 3yr") < cost("--pricing 1yr") < cost("")
    assert cost("--profile eks-auto") == pytest.approx(cost("") * 1.12)


def test_both_ends_of_an_autoscaler():
    target = {"scaleTargetRef": {"kind": "Deployment", "name": "web"}}
    scaler = thing(
        "HorizontalPodAutoscaler", "web", spec=target | {"minReplicas": 6, "maxReplicas": 30}
    )
    low, high = (plans(f"{M5} --hpa {end}", [WEB, scaler])[0] for end in ("min", "max"))
    for plan in (low, high):
        ends = plan["hpa_min_usd_per_month"], plan["hpa_max_usd_per_month"]
        assert ends == (low["usd_per_month"], high["usd_per_month"])
    assert (low["pools"][0]["nodes"], high["pools"][0]["nodes"]) == (3, 11)


def test_stranded_pods_are_named():
    strict = deployment("web", 6, spec(topologySpreadConstraints=[spread("web")]))
    (plan,) = plans("--type m5.large --survive zone", [strict])
    assert plan["stranded"] == [
        {"workload": "default/Deployment/web", "pods": 2, "cause": "topology_spread"}
    ]


def test_what_is_not_honoured_is_in_every_format_and_stops_emit():
    together = {"podAffinity": apart_from("db")["podAntiAffinity"]}
    needy, entry = (
        [deployment("web", 2, spec(affinity=together))],
        "pod affinity to pods that are not in the input: default/Deployment/web",
    )
    assert plans("--type m5.large", needy)[0]["not_honoured"] == [entry]
    (row,) = csv.DictReader(io.StringIO(run("--type m5.large --format csv", needy)[0]))
    assert entry in row["not_honoured"]
    assert "not honoured" in run("--type m5.large", needy)[0]
    assert run("--type m5.large --emit eksctl", needy, status=1)[0] == ""
    warning = f"# WARNING, not honoured: {entry}"
    assert warning in run("--type m5.large --emit eksctl --force", needy)[0]
    status, output, _ = invoke("fit", "-f", "-", "--emit", "eksctl", stdin=json.dumps(needy))
    assert (status, warning in output) == (0, True)


def test_todays_bill(tmp_path):
    labels = {
        "node.kubernetes.io/instance-type": "m5.xlarge",
        "topology.kubernetes.io/region": "us-east-2",
    }
    sizes = {"cpu": "4", "memory": "16Gi", "ephemeral-storage": "83873772Ki"}
    node = thing("Node", "a", labels=labels, status={"capacity": sizes, "allocatable": sizes})
    file = tmp_path / "nodes.json"
    file.write_text(json.dumps([node] * 5))
    (plan,) = plans(f"--cloud aws --current {file}", [WEB])
    assert plan["region"] == "us-east-2"
    assert plan["current_usd_per_month"] == pytest.approx(5 * (0.192 * 730 + 80 * 0.08) + 73)
    assert "less than today" in run(f"--cloud aws --current {file}", [WEB])[0]
    file.write_text(json.dumps([node, node | {"metadata": {"name": "bare"}}]))
    assert plans(f"--cloud aws --current {file}", [WEB])[0]["current_usd_per_month"] is None


@pytest.mark.parametrize(
    ("arguments", "objects", "status", "message"),
    [
        ("--headroom 95", [WEB], 2, "the limit is 90%"),
        ("--headroom lots", [WEB], 2, "not a percentage"),
        ("--spot --pricing 1yr", [WEB], 2, "contradict"),
        ("--cloud gcp --emit karpenter", [WEB], 2, "karpenter cannot create nodes"),
        ("--emit az", [deployment("x", 1, spec(nodeSelector={"a": "$(id)"}))], 2, "not a label"),
        ("--cloud aws --zones 1 --survive zone", [WEB], 1, "needs two zones"),
        ("--cloud aws", [deployment("x", 1, spec(memory="900Ti"))], 1, "Insufficient memory"),
        (
            "--cloud aws --max-pools 1",
            [DATABASE, deployment("x", 1, spec(nodeSelector={"pool": "x"}))],
            1,
            "need 2 pools",
        ),
    ],
)
def test_refusals(arguments, objects, status, message):
    assert message in run(arguments, objects, status)[1]


@pytest.mark.parametrize(
    ("name", "pods"),
    [
        ("online-boutique", 12),
        ("kube-prometheus", 11),
        ("argo-cd-ha", 14),
        ("strimzi-kafka", 8),
        ("vllm", 3),
    ],
)
def test_public_workloads(name, pods):
    file = shared(f"planning/workloads/{name}.yaml")
    status, output, _ = invoke("plan", "-f", file, "--placement", "--format", "json")
    assert status == 0
    system = ("kube-system", "gmp-system", "gke-managed-cim")
    rows = [row for row in json.loads(output) if row["namespace"] not in system]
    assert sum(r["pods_per_node"] * (r["last_node"] - r["first_node"] + 1) for r in rows) == pods


def test_no_narrower_list_of_types_finds_a_much_cheaper_plan():
    def cost(types):
        file = shared("cases/search-miss.yaml")
        arguments = "--cloud", "gcp", "--arch", "amd64", *types, "--format", "json"
        return json.loads(invoke("plan", "-f", file, *arguments)[1])[0]["usd_per_month"]

    assert cost(["--type", "e2-standard-8,e2-highmem-4"]) >= 0.95 * cost([])
