"""Inputs that once got a wrong answer, and the vendors' own tables, on a full-size release."""

import csv
import json
import re
import shlex

import pytest

import catalog
from catalog.planning.offers.node_filter import NodeFilter
from catalog.planning.offers.query import read_offers
from catalog.platforms import eks
from catalog.platforms.labels import type_label
from tests.support import invoke, shared

pytestmark = pytest.mark.standins


@pytest.fixture(autouse=True)
def full(home, full_home, monkeypatch):
    monkeypatch.setenv("CATALOG_HOME", str(full_home))
    monkeypatch.chdir(shared("cases"))


def fit(arguments):
    status, output, messages = invoke("fit", *shlex.split(arguments))
    assert status == 0, messages
    return output, messages


def rows(arguments):
    return json.loads(fit(f"{arguments} --format json")[0])


def number(pattern, text):
    return int(re.search(pattern, text)[1])


def test_a_limit_on_attached_volumes():
    (row,) = rows("-f volumes.yaml --type m5.4xlarge")
    assert (row["pods_per_node"], row["nodes"], row["limited_by"]) == (19, 6, "volumes")


def test_ephemeral_storage():
    assert "--node-volume-size 60 " in fit("-f ephemeral.yaml --cloud aws --emit eksctl")[0]
    (row,) = rows("-f ephemeral.yaml --type m5.large --disk 50Gi")
    assert row["reason"].startswith("Insufficient ephemeral-storage")


def test_a_resource_that_no_type_is_known_to_offer():
    output, messages = fit("-f mig-mixed.yaml --cloud aws --format json")
    assert json.loads(output) == []
    assert "no type is known to offer nvidia.com/mig-1g.10gb" in messages


def test_well_known_labels():
    assert {row["family"] for row in rows("-f gpu-name.yaml --cloud aws")} == {"g6", "gr6"}
    assert "karpenter.k8s.aws/instance-gpu-name=l4" in fit("-f gpu-name.yaml --emit eksctl")[0]
    assert rows("-f daemonset-size.yaml --type m5.large")[0]["available_cpu_millicores"] == 1680


def test_rules_by_zone():
    assert min(row["nodes"] for row in rows("-f spread-zone.yaml --cloud aws")) == 3
    assert rows("-f zone-anti-affinity.yaml --zone use1-az1,use1-az2,use1-az4") == []
    status, output, messages = invoke("plan", "-f", "zone-anti-affinity.yaml", "--cloud", "aws")
    assert (status, output) == (1, "")
    assert "the 5 replicas of Deployment zaa cannot run in 3 zones" in " ".join(messages.split())


def test_gkes_arm_pools_take_the_pods():
    output, _ = fit("--cpu 1 --memory 2Gi --replicas 40 --cloud gcp --arch arm64 --emit gcloud")
    assert "--node-architecture-taint-behavior none" in output


def test_commands_create_the_nodes_that_were_priced():
    pods = "--cpu 500m --memory 2Gi --replicas"
    zones = "us-east1-b,us-east1-c,us-east1-d"
    output, _ = fit(f"{pods} 24 --type e2-standard-4 --zone {zones} --emit gcloud")
    assert number(r"# (\d+) ×", output) == 3 * number(r"--num-nodes (\d+)", output) == 6
    output, _ = fit(f"{pods} 120 --cloud azure --zone 1,2,3 --emit az")
    assert number(r"# (\d+) ×", output) == number(r"--node-count (\d+)", output) >= 3


def test_karpenters_own_estimate():
    pod = "--cpu 500m --replicas 1 --cloud aws --family m6i --emit karpenter"
    for profile in ("", "--profile eks-al2023"):
        assert '["m6i.large"]' in fit(f"{pod} {profile} --memory 6903Mi")[0]
        assert '["m6i.xlarge"]' in fit(f"{pod} {profile} --memory 6904Mi")[0]


def test_part_of_a_card():
    output, messages = fit("--cpu 1 --memory 4Gi --gpus 1 --type g6f.xlarge --format json")
    assert json.loads(output)[0]["pods_per_node"] == 1
    assert "1/8 of one L4" in messages


def test_a_cards_model_in_either_spelling():
    found = rows("--cpu 1 --memory 4Gi --gpus 8 --gpu-model A100 --cloud azure --region all")
    assert "Standard_ND96asr_v4" in {row["instance_type"] for row in found}
    for spelling in ("RTX PRO Server 6000", "rtx pro 6000"):
        found = rows(f"--gpus 1 --cloud aws --gpu-model '{spelling}'")
        assert {row["family"] for row in found} == {"g7e"}


def test_machines_that_no_list_holds_are_used_only_when_named():
    (custom,) = rows("--cpu 1 --memory 4Gi --type n2-custom-8-32768")
    assert (custom["vcpus"], custom["pods_per_node"]) == (8, 6)
    output, _ = fit("--gpus 1 --replicas 2 --type n1-standard-4+1xT4 --emit gcloud")
    assert "--machine-type n1-standard-4 --num-nodes 2" in output
    assert "--accelerator type=nvidia-tesla-t4,count=1" in output
    assert "not honoured" not in output
    ranked = [row["instance_type"] for row in rows("--cpu 1 --cloud gcp --include all --limit 0")]
    assert not [name for name in ranked if "custom" in name or "+" in name]


def test_a_retired_size_is_listed_only_when_asked_for():
    pod, size = "--cpu 1 --memory 4Gi --gpus 1 --replicas 1 --cloud azure", "Standard_NV12s_v3"

    def listed(more):
        return {row["instance_type"]: row for row in rows(f"{pod} --limit 0 {more}")}

    family = listed(f"--type {size}")[size]["family"]
    assert size not in listed("") | listed(f"--family {family}")
    assert listed("--include retired")[size]["is_retired"]
    query = f"select is_retired from fit(1000, 4096) where instance_type = '{size}'"
    assert catalog.connect().execute(query).fetchall() == [(True,)]


def test_labels_and_resources_agree_with_karpenters_table():
    offers = read_offers(catalog.connect(), NodeFilter(clouds=("aws",)))
    by_type = {offer.instance_type: offer for offer in offers}
    labels = ("category", "generation", "cpu-manufacturer", "gpu-name")
    counts = {
        "neuron": eks.NEURON,
        "neuroncore": f"{eks.NEURON}core",
        "efa": eks.EFA,
    }
    with shared("planning/karpenter-allocatable.csv").open() as file:
        known = [row for row in csv.DictReader(file) if row["instance_type"] in by_type]
    assert len(known) > 1200
    for row in known:
        offer = by_type[row["instance_type"]]
        for name in (*labels, *(["accelerator-name"] if int(row["neuron"]) else [])):
            ours = type_label(f"karpenter.k8s.aws/instance-{name}", offer)
            assert (ours or "") == row[f"label_{name.replace('-', '_')}"], (row, name)
        for column, resource in counts.items():
            assert offer.devices[resource] == int(row[column]), (row, column)


@pytest.mark.parametrize(
    ("instance_type", "key", "value"),
    [
        ("g4dn.xlarge", "karpenter.k8s.aws/instance-local-nvme", "125"),
        ("g4dn.xlarge", "eks.amazonaws.com/instance-gpu-memory", "16384"),
        ("m5.metal", "karpenter.k8s.aws/instance-hypervisor", ""),
        ("a2-ultragpu-1g", "cloud.google.com/gke-accelerator", "nvidia-a100-80gb"),
        ("a2-highgpu-1g", "cloud.google.com/gke-accelerator", "nvidia-tesla-a100"),
        ("g2-standard-4", "cloud.google.com/gke-accelerator", "nvidia-l4"),
        ("g2-standard-4", "karpenter.k8s.aws/instance-family", None),
        ("Standard_D4pls_v6", "karpenter.azure.com/sku-series", "Dpls_v6"),
        ("Standard_D4pls_v6", "karpenter.azure.com/sku-version", "6"),
        ("Standard_D4pls_v6", "karpenter.azure.com/sku-gpu-name", None),
        ("Standard_NC24ads_A100_v4", "karpenter.azure.com/sku-gpu-name", "A100"),
        ("Standard_NC24ads_A100_v4", "karpenter.azure.com/sku-version", "4"),
    ],
)
def test_published_labels(instance_type, key, value):
    (offer,) = read_offers(catalog.connect(), NodeFilter(types=(instance_type,)))
    assert type_label(key, offer) == value


def test_gkes_boot_disks_follow_its_documentation():
    connection = catalog.connect()
    query = """
        select family, fit_boot_disk_type(cloud, instance_type, 0, 100) from instance_types
        where cloud = 'gcp' and not is_bare_metal and instance_type not like 'a3-ultragpu%'
    """
    with shared("clouds/gcp/series.csv").open() as file:
        documented = {row["series"]: row["gke_boot_disk"] for row in csv.DictReader(file)}
    assert set(connection.execute(query).fetchall()) <= set(documented.items())
