import json
import re

import pytest

from catalog.common.errors import InputError
from catalog.common.marts import marts
from tests.support import catalog

MACHINE = ("--capacity-cpu", "4", "--capacity-memory", "16Gi")
RESERVED = ("--kube-reserved", "memory=1Gi", "--system-reserved", "memory=512Mi")


def shown(run, *arguments):
    """The keys that `nodes` has too."""
    node = json.loads(run("show", *arguments, "--format", "json"))
    return {key: value for key, value in node.items() if not key.startswith("cpu_score")}


def test_json_is_the_row_of_nodes_and_so_is_the_macros(run):
    node = shown(run, "M5.Large")
    assert list(node) == list(marts()["nodes"].columns)
    for source in (
        "nodes where instance_type = 'm5.large' and profile = 'eks-al2023-managed'",
        "type_node('M5.large', 'eks-al2023-managed')",
    ):
        assert json.loads(run("sql", f"from {source}", "--format", "json")) == [node]
    assert shown(run, "m5.large", "--disk", "20Gi") == node


def test_a_machine_is_the_same_in_sql(run):
    query = "from machine_node('tiered', 4, 16384, capacity_memory_kib := 16777216)"
    assert json.loads(run("sql", query, "--format", "json")) == [
        shown(run, *MACHINE, "--profile", "tiered")
    ]


def test_the_printed_terms_sum(run):
    text = run("show", "m5.large", "--hugepages", "512x2Mi", "--system-reserved", "memory=500M")
    terms = re.findall(r"(?m)^([ =+-]) (\w[\w ]*?) +(\d+)Ki", text)
    taken = sum(int(amount) for sign, _, amount in terms if sign == "-")
    amounts = {name: int(amount) for _, name, amount in terms}
    assert amounts["advertised"] - taken == amounts["allocatable"]
    assert (amounts["advertised"], amounts["hugepages"]) == (8 * 2**20, 2**20)
    for words in ("255Mi and 11Mi a pod; 29 pods", "[####", "amazon-eks-ami", "us-east-1", "0.096"):
        assert words in text


def test_the_example_of_the_kubernetes_docs_needs_no_release():
    eviction = ("--eviction-hard", "memory.available<512Mi")
    done = catalog("show", *MACHINE, *RESERVED, *eviction, "--format", "json")
    assert json.loads(done.stdout)["allocatable_memory_kib"] == 14 * 2**20


@pytest.mark.parametrize(("profile", "mib"), [("eks-al2023", 574), ("EKS-Bottlerocket", 1465)])
def test_max_pods_moves_only_the_reservation_that_follows_it(run, profile, mib):
    node = shown(run, "m5.large", "--profile", profile, "--max-pods", "110")
    assert (node["max_pods"], node["kube_reserved_memory_kib"]) == (110, mib * 1024)


def test_the_price_of_a_core_follows_the_nodes_own_settings(run):
    """$0.096 over the 1.93 cores that EKS leaves of an m5.large, and over one core."""
    assert " 0.04974 " in run("show", "m5.large")
    assert re.search(
        r"us-east-1 +0\.096 +0\.04366 +0\.09600 ",
        run("show", "m5.large", "--kube-reserved", "cpu=1"),
    )


def test_azure_names_need_no_prefix(run):
    assert shown(run, "d4s v5")["instance_type"] == "Standard_D4s_v5"


def test_warnings_are_in_the_text(run):
    assert "UNCONFIRMED" in run("show", "m5.large", "--profile", "eks-auto")
    text = run("show", "m5.large", "--kube-reserved", "memory=9Gi")
    assert "UNSUPPORTED" in text and "shortfall" in text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["m5.lrage"], "Did you mean m5.large"),
        (["x'; drop table nodes; --"], "No instance type"),
        (["m5.large", "--profile", "gke-136"], "runs on gcp only"),
        (["m5.large", "--profile", "tierd"], "Did you mean tiered"),
        (["m5.large", "--region", "eastus"], "not offered in eastus"),
        (["m5.large", "--kube-reserved", "1Gi"], "NAME=VALUE"),
        (["m5.large", "--kube-reserved", "memroy=1Gi"], "Did you mean memory"),
        (["m5.large", "--kube-reserved", "memory=512MB"], "512Mi"),
        (["m5.large", "--eviction-hard", "memory.available=120%"], "0% to 100%"),
        (["m5.large", "--disk", "100"], "has no unit"),
        (["m5.large", "--hugepages", "999999999x1Ti"], "limit"),
        (["--capacity-cpu", "4"], "`capacity_memory=`"),
        (["--capacity-cpu", "0", "--capacity-memory", "1Gi"], "at least 1 CPU"),
    ],
)
def test_wrong_input_names_its_cause(run, arguments, message):
    with pytest.raises(InputError, match=message):
        run("show", *arguments)


def test_a_launchers_estimate_stands_beside_the_real_node(run):
    text = run("show", "m5.large", "--profile", "eks-karpenter")
    estimates = [line.split()[2] for line in text.splitlines() if "Karpenter's estimate" in line]
    assert estimates == [f"{6903 * 1024}Ki", "1930m"]
    assert "Karpenter's estimate" not in run("show", "m5.large")
