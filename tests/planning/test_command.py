"""`catalog fit` on the sample's release."""

import csv
import io
import json
import re
import shlex
import subprocess

import pytest
import yaml
from typer.testing import CliRunner

from catalog.cli.main import app
from catalog.cli.render.messages import with_flags
from catalog.common.errors import CatalogError, InputError
from tests.planning.builders import apart_from, controller, deployment, spec, thing
from tests.support import catalog, invoke, tool

POD = "--cpu 250m --memory 512Mi"
SHOP = "\n---\n".join(
    map(
        yaml.dump,
        [
            deployment("web", 12, spec("500m", "1Gi")),
            deployment("db", 3, spec("1", "4Gi", affinity=apart_from("db"))),
            controller("DaemonSet", "logs", spec("100m", "200Mi")),
            {"kind": "Service"},
        ],
    )
)


@pytest.fixture(autouse=True)
def sample(home, sample_home, monkeypatch):
    monkeypatch.setenv("CATALOG_HOME", str(sample_home))


def fit(arguments, stdin=None):
    return CliRunner().invoke(app, ["fit", *shlex.split(arguments)], stdin, catch_exceptions=False)


def rows(arguments, stdin=None):
    return json.loads(fit(f"{arguments} --format json", stdin).stdout)


def test_an_m5_large_holds_seven_pods_as_it_does_for_the_scheduler():
    (row,) = rows(f"{POD} --type M5.Large --replicas 12")
    assert (row["pods_per_node"], row["nodes"], row["limited_by"]) == (7, 2, "cpu")
    assert (row["region"], row["profile"]) == ("us-east-1", "eks-al2023-managed")
    assert row["usd_per_month"] == pytest.approx(2 * 0.096 * 730)
    assert (row["available_cpu_millicores"], row["available_pods"]) == (1930 - 150, 29 - 2)


def test_agents_and_the_platforms_pods():
    agents = "--agent 100m,200Mi --agent cpu=30m --no-platform-daemonsets"
    for pods in (POD, "-f -"):
        (row,) = rows(f"{pods} --type m5.large {agents}", json.dumps(deployment("web")))
        assert (row["available_cpu_millicores"], row["available_pods"]) == (1800, 27)


def test_qos_and_cgroup_values():
    limits = "--cpu-limit 500m --memory-limit 256Mi"
    assert "memory.max 268435456, cpu.max 50000 100000" in fit(limits).stdout
    assert rows(limits)[0]["qos_class"] == "Guaranteed"


def test_the_ranking_spans_the_clouds_cheapest_first():
    found = rows(f"{POD} --replicas 40 --limit 0")
    assert {row["region"] for row in found} == {"us-east-1", "us-east1", "eastus"}
    costs = [row["usd_per_month"] for row in found]
    assert costs == sorted(costs)
    assert not any(
        r["is_burstable"] or r["is_deprecated"] or r["unsupported_reason"] for r in found
    )
    scores = [row["fit_score"] for row in rows(f"{POD} --sort efficiency")]
    assert scores == pytest.approx(sorted(scores, reverse=True))


def test_a_burstable_type_is_listed_only_on_request_and_with_its_label():
    for request in ("--include burstable --limit 0", "--family T3", "--type t3.medium"):
        lines = [line for line in fit(f"{POD} {request}").stdout.splitlines() if " t3." in line]
        assert lines
        assert all("burstable" in line for line in lines)
    assert "burstable" in fit(f"{POD} --type t3.medium --emit eksctl").stdout


def test_filters():
    found = rows(f"{POD} --cloud AWS --arch aarch64 --min-nodes 3 --profile k3s")
    facts = {(row["cloud"], row["architecture"], row["nodes"], row["profile"]) for row in found}
    assert facts == {("aws", "arm64", 3, "k3s")}
    spot = rows(f"{POD} --spot --cloud azure")[0]
    assert spot["usd_per_hour"] < rows(f"{POD} --type {spot['instance_type']}")[0]["usd_per_hour"]
    assert {row["cloud"] for row in rows(f"{POD} --region EastUS")} == {"azure"}
    assert {row["cloud"] for row in rows(f"{POD} --zone us-east1-b")} == {"gcp"}
    both = rows(f"{POD} --type m5.large,n2-standard-4 --profile gke-137-cos --region us-east1")
    assert {row["profile"] for row in both} == {"eks-al2023-managed", "gke-137-cos"}


def names(arguments):
    return {row["instance_type"] for row in rows(f"{POD} --limit 0 {arguments}")}


def test_patterns_exclusions_and_conditions():
    m5 = names("--family m5")
    assert {"m5.large", "m5.xlarge"} <= m5 < names("--family 'M*'")
    assert names("--type 'm5.*'") == m5
    assert names("--type 'm5.*' --exclude '*.large'") == m5 - {"m5.large"}
    assert names("--cloud aws --exclude m5") == names("--cloud aws") - m5
    assert names("--family m5 --where 'vcpus = 2 and memory_mib > 8000'") == {"m5.large"}
    assert names("--family 't3*'") == set()
    assert "matches no type" in fit(f"{POD} --exclude 'zz*'").stderr


def test_max_pods_and_hugepages_change_the_node():
    """Bottlerocket reserves 11Mi for each pod. An m5.large has addresses for only 27."""
    node = "--cpu 1m --type m5.large --profile eks-bottlerocket"
    plain, dense, huge = (
        rows(f"{node} {more}")[0] for more in ("", "--max-pods 110", "--hugepages 512x2Mi")
    )
    assert (plain["pods_per_node"], dense["pods_per_node"]) == (27, 27)
    assert plain["available_memory_bytes"] - dense["available_memory_bytes"] == 81 * 11 * 2**20
    assert plain["available_memory_bytes"] - huge["available_memory_bytes"] == 2**30


@pytest.mark.standins
def test_every_region(full_home, monkeypatch):
    monkeypatch.setenv("CATALOG_HOME", str(full_home))
    found = rows(f"{POD} --type m5.large --region all")
    assert len({row["region"] for row in found}) == len(found) > 20
    assert all(row["nodes"] for row in found)


def test_the_low_memory_figure_is_the_default():
    low, best = (
        rows(f"{POD} --type m5.large {more}")[0] for more in ("", "--memory-estimate best")
    )
    assert low["available_memory_bytes"] < best["available_memory_bytes"]


def test_a_named_type_answers_when_it_cannot_hold_the_pods():
    big = json.dumps(deployment("db", 1, spec(memory="15Gi")))
    for pods in (["--memory", "15Gi"], ["-f", "-"]):
        done = catalog("fit", *pods, "--type", "m5.large", "--format", "json", stdin=big)
        (row,) = json.loads(done.stdout)
        assert (done.returncode, row["nodes"]) == (0, None)
        assert row["reason"].startswith("Insufficient memory")
        assert done.stderr.startswith("Release ")


def test_when_nothing_fits():
    done = fit("-f - --format csv", json.dumps(deployment("db", 1, spec(memory="900Ti"))))
    assert done.stdout.startswith("cloud,instance_type,")
    assert len(done.stdout.splitlines()) == 1
    assert "Deployment db requests" in done.stderr
    with pytest.raises(CatalogError, match="No node type holds these pods"):
        fit("--memory 900Ti --emit karpenter")


def test_manifests():
    done = fit("-f - --type m5.xlarge --format csv", SHOP)
    (row,) = csv.DictReader(io.StringIO(done.stdout))
    assert (row["nodes"], row["nodes_lower_bound"], row["pods"]) == ("3", "3", "15")
    assert row["available_cpu_millicores"] == str(3920 - 150 - 100)
    assert "1 Service" in done.stderr
    assert [row["replicas"] for row in rows("-f - --workloads", SHOP)] == [12, 3, None]


def test_the_placement_holds_every_pod():
    placed = dict.fromkeys(("web", "db"), 0)
    for row in rows("-f - --type m5.xlarge --placement", SHOP):
        placed[row["name"]] += row["pods_per_node"] * (row["last_node"] - row["first_node"] + 1)
    assert placed == {"web": 12, "db": 3}


@pytest.mark.parametrize("arguments", ["-f -", f"{POD} --memory-limit 1Gi --replicas 5000"])
@pytest.mark.parametrize("columns", [100, 120])
def test_output_fits_a_terminal(arguments, columns, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(columns))
    assert max(map(len, fit(arguments, SHOP).stdout.splitlines())) <= columns


def test_each_column_holds_one_figure_under_its_own_heading():
    """Seven pods take 1750m of the 1780m that an m5.large has left, for $0.096 an hour."""
    lines = fit(f"{POD} --type m5.large --replicas 14").stdout.split("\n\n")[1].splitlines()
    *headings, rule, row = lines
    table = {
        " ".join(" ".join(line[slice(*dashes.span())] for line in headings).split()): (
            row[slice(*dashes.span())].strip()
        )
        for dashes in re.finditer("-+", rule)
    }
    expected = {
        "vCPUs": "2",
        "memory GiB": "8",
        "nodes": "2",
        "pods per node": "7",
        "$ a month": "140.16",
        "$ per pod a month": "10.01",
        "CPU filled": "98%",
        "runs out of": "cpu",
    }
    assert {heading: table[heading] for heading in expected} == expected


def test_own_machines_compete_with_the_clouds(tmp_path):
    (tmp_path / "own.csv").write_text(
        "name,vcpus,memory_gib,region,usd_per_month\nrack,16,64,dc1,73\nrack,16,64,dc2,146\n"
        "tower,4,16,dc2,73\n"
    )
    own = f"--machines {tmp_path / 'own.csv'}"
    first, *others = rows(f"--cpu 1 --replicas 40 {own}")
    assert (first["instance_type"], first["profile"]) == ("rack", "kubeadm")
    assert (first["nodes"], first["usd_per_month"]) == (3, pytest.approx(219))
    assert "aws" in {row["cloud"] for row in others}
    found = rows(f"-f - --region dc1 --include all {own}", SHOP)
    assert [(row["instance_type"], row["region"], row["nodes"]) for row in found] == [
        ("rack", "dc1", 3)
    ]


def test_a_plan_is_emitted_for_the_cheapest_place_that_the_tool_can_create(tmp_path):
    (tmp_path / "own.csv").write_text("name,vcpus,memory_gib,usd_per_month\nrack,16,64,1\n")
    plan = f"plan {POD} --region us-east-1 --machines {tmp_path / 'own.csv'}".split()
    assert json.loads(invoke(*plan, "--format", "json")[1])[0]["cloud"] == "own"
    status, output, _ = invoke(*plan, "--emit", "terraform")
    assert (status, "aws_eks_node_group" in output) == (0, True)


def test_an_own_profile_keeps_its_platforms_daemonsets(tmp_path):
    (tmp_path / "own.yaml").write_text("- {name: dense, based_on: eks-al2023, maxPods: 50}")
    (row,) = rows(f"--cpu 1m --type m5.large --profile dense --profiles {tmp_path / 'own.yaml'}")
    assert row["pods_per_node"] == 48


def test_emitted_forms():
    pods = f"{POD} --replicas 20 --spot"
    requirements = yaml.safe_load(fit(f"{pods} --type m5.large --emit karpenter").stdout)
    assert {r["key"]: r["values"] for r in requirements["requirements"]} == {
        "node.kubernetes.io/instance-type": ["m5.large"],
        "kubernetes.io/arch": ["amd64"],
        "karpenter.sh/capacity-type": ["spot"],
    }
    assert "--node-type m5.large --nodes 3" in fit(f"{pods} --type m5.large --emit eksctl").stdout
    zoned = fit(f"{pods} --type n2-standard-4 --zone us-east1-b,us-east1-c --emit gcloud").stdout
    assert "--node-locations us-east1-b,us-east1-c" in zoned
    assert "--num-nodes 1 " in zoned
    assert "--priority Spot" in fit(f"{pods} --emit az").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "Give a pod"),
        ("--memory 512MB", "--memory: '512MB' is not a Kubernetes quantity"),
        ("--cpu 2 --cpu-limit 1", "above --cpu-limit"),
        ("--cpu 1 --replicas 999999999", "limit is 150,000"),
        ("--cpu 1 -f x", "either -f"),
        ("--cpu 1 --type m5.lage", "Did you mean m5.large"),
        ('--cpu 1 --region "x\')"', "this release has no"),
        ("--cpu 1 --zone us-east-1a", "describe-availability-zones --region us-east-1 "),
        ("--cpu 1 --zone nowhere", "an id on AWS"),
        ("--cpu 1 --exclude m5.lage", "Did you mean m5.large"),
        ("--cpu 1 --where 'cpus > 1'", "--where: .*cpus"),
        ("--cpu 1 --where 'true; select 1'", "--where: "),
        ("--cpu 1 --where ''", "--where: "),
        ("--cpu 1 --where 'vcpus < 0'", "No type matches"),
        ("--cpu 1 --cloud gcp --profile eks-auto", "belongs to aws"),
        ("--cpu 1 --type m5.large --arch arm64", "rule out m5.large"),
        ("--cpu 1 --agent 100m", "write CPU,MEMORY"),
        ("--cpu 1 --include cheap", "choose from"),
        ("--cpu 1 --profile k3s --emit az", "cannot create nodes of the profile k3s"),
        ("-f -", "no pods to place"),
        ("-f absent.yaml", "Cannot read absent.yaml"),
    ],
)
def test_wrong_usage(arguments, message):
    with pytest.raises(InputError) as raised:
        fit(arguments, "")
    assert re.search(message, with_flags(str(raised.value)))


def test_verify_prints_what_each_node_costs():
    sizes = {"cpu": "2", "memory": "7894352Ki"}
    labels = {
        "node.kubernetes.io/instance-type": "m5.large",
        "topology.kubernetes.io/region": "us-east-1",
    }
    status = {"capacity": sizes, "allocatable": sizes}
    nodes = json.dumps([thing("Node", "a", labels=labels, status=status), thing("Node", "b")])
    priced, bare = json.loads(invoke("verify", "-", "--format", "json", stdin=nodes)[1])
    assert (priced["usd_per_month"], bare["usd_per_month"]) == (pytest.approx(0.096 * 730), None)
    assert " 70.08 " in invoke("verify", "-", stdin=nodes)[1]


def test_milli_bytes_draw_a_warning():
    assert "Did you mean 400Mi?" in fit("--memory 400m").stderr


@pytest.mark.tools
def test_a_chart_rendered_by_helm(tmp_path):
    def helm(*arguments):
        command = [tool("helm"), *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout

    helm("create", "shop")
    values = "autoscaling.enabled=true,autoscaling.maxReplicas=9,resources.limits.cpu=500m"
    (row,) = rows("-f - --hpa max --type m5.large", helm("template", "shop", "--set", values))
    assert (row["pods"], row["nodes"]) == (9, 3)
