"""A whole scrape of the stand-in clouds, against other people's tables of hardware."""

import csv

import pytest

from catalog.common.database import records
from catalog.common.storage import Store
from catalog.releases.open import open_release
from catalog.releases.store import ReleaseStore
from tests.support import shared

pytestmark = pytest.mark.standins


def sheet(name):
    return list(csv.DictReader(shared(name).read_text().splitlines()))


@pytest.fixture(scope="module")
def release(full_home):
    return open_release(releases=ReleaseStore(Store(str(full_home / "releases"))))


@pytest.fixture(scope="module")
def types(release):
    rows = records(release.connect().execute("from instance_types"))
    return {row["instance_type"]: row for row in rows}


@pytest.mark.parametrize(("cloud", "share"), [("aws", 0.98), ("gcp", 0.9), ("azure", 0.7)])
def test_most_current_types_have_the_main_facts(types, cloud, share):
    current = [row for row in types.values() if row["cloud"] == cloud and not row["is_deprecated"]]
    facts = ("cores", "cpu_manufacturer", "category", "network_gbps")
    assert sum(all(row[fact] for fact in facts) for row in current) >= share * len(current) > 400


def test_the_reference_tables_know_every_series_and_region(release):
    assert not [each for each in release.facts["warnings"] if "sql/reference" in each]


def test_every_gpu_has_a_model_and_its_memory(types):
    cards = [row for row in types.values() if row["gpus"] != 0]
    assert len(cards) > 140
    assert all(
        r["gpu_model"] and r["accelerator_model"] and r["accelerator_memory_gib"] for r in cards
    )


def test_aws_agrees_with_karpenter(types):
    theirs = [r for r in sheet("planning/karpenter-allocatable.csv") if r["instance_type"] in types]
    assert len(theirs) > 1300
    differences = []
    for row in theirs:
        ours = types[row["instance_type"]]
        whole = {(ours["accelerator_kind"], ours["accelerator_manufacturer"]): ours["accelerators"]}
        name = (ours["gpu_model"] or "").lower().replace(" ", "-")
        figures = {
            "pod_eni": ours["branch_enis"],
            "efa": ours["efa_interfaces"],
            "nvidia_gpu": int(whole.get(("gpu", "nvidia"), 0)),
            "amd_gpu": int(whole.get(("gpu", "amd"), 0)),
            "neuron": int(whole.get(("neuron", "aws"), 0)),
            "neuroncore": ours["neuron_cores"],
            "label_generation": ours["generation"],
            "label_cpu_manufacturer": ours["cpu_manufacturer"],
            "label_gpu_name": name,
        }
        differences += [
            (row["instance_type"], column, value, row[column])
            for column, value in figures.items()
            if value is not None and str(value) != row[column]
        ]
    assert differences == []


@pytest.mark.parametrize(
    ("name", "column", "per_gbps"),
    [("gcp", "default_egress_gbps", 1), ("azure", "max_network_mbps", 1000)],
)
def test_bandwidth_agrees_with_the_providers_pages(types, name, column, per_gbps):
    rows = [row for row in sheet(f"clouds/{name}/bandwidth.csv") if row[column]]
    theirs = {row["instance_type"]: float(row[column]) / per_gbps for row in rows}
    assert {name: types[name]["network_gbps"] for name in theirs} == theirs


def test_azure_series_agree_with_microsofts_pages(types):
    for row in sheet("clouds/azure/series.csv"):
        ours = types[row["example_size"]]
        assert str(ours["retires_on"] or "") == row["retirement_date"], row["family"]
        if row["cpu_maker"]:
            assert ours["cpu_manufacturer"] == row["cpu_maker"].lower(), row["family"]
        if row["gpu_memory_gb"]:
            assert ours["accelerator_memory_gib"] == float(row["gpu_memory_gb"]), row["family"]
            assert row["gpu_model"].startswith(ours["accelerator_model"])
