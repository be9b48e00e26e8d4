"""The commands on a release from public sources: no zones, and some facts unknown."""

import json
import os
import shlex
from contextlib import closing
from unittest.mock import patch

import duckdb
import pytest

from catalog.pipeline.archive.records import Unit
from tests.fakes import nights, world
from tests.fakes.server import Clouds
from tests.nodes.helpers import kubectl_node
from tests.planning.builders import container, deployment, spec, spread
from tests.support import invoke

POD = "--cpu 500m --memory 1Gi"
WEB = deployment("web", 9, spec("500m", "1Gi"))
SPREAD = deployment("web", 9, spec("500m", "1Gi", topologySpreadConstraints=[spread("web")]))
NEW_TYPE = "r5.large"
"""Missing from the fake limits.go, as a new type is from the real one."""
ADD_GCP = "catalog run --cloud gcp"
"""The release leaves that cloud out."""


@pytest.fixture(scope="session")
def public_home(home_made_once):
    def night():
        rows = world.add_plans(world.plain())
        limits = rows[Unit("aws", "eni_limits")]
        limits[:] = [row for row in limits if row["name"] != NEW_TYPE]
        with closing(Clouds(rows)) as fake, patch.dict(os.environ, fake.env):
            nights.night(["aws", "azure"], public=True)

    return home_made_once("public-with-new-type", night)


@pytest.fixture(autouse=True)
def public(home, public_home, monkeypatch):
    monkeypatch.setenv("CATALOG_RELEASES", str(public_home / "releases"))


def run(command, *objects, status=0):
    """The output, and the messages on one line."""
    done = invoke(*shlex.split(command), stdin=json.dumps(objects))
    assert done[0] == status, done
    return done[1], " ".join(done[2].split())


def answer(command, *objects):
    return json.loads(run(f"{command} --format json", *objects)[0])


def node(instance_type, **labels):
    """A real m5.large's figures."""
    labels |= {
        "node.kubernetes.io/instance-type": instance_type,
        "topology.kubernetes.io/region": "us-east-1",
    }
    capacity = {"cpu": "2", "memory": "7950000Ki", "pods": "29"}
    allocatable = {"cpu": "1930m", "memory": "7259824Ki", "pods": "29"}
    version = "v1.32.1-gke.1" if "-" in instance_type else "v1.32.1-eks-1"
    return kubectl_node(instance_type, labels, capacity, allocatable, version)


@pytest.mark.parametrize(("zones", "nodes"), [(2, [3, 3]), (3, [2, 2, 1])])
def test_a_plan_is_sized_for_the_zones_asked_and_names_none(zones, nodes):
    """An m5.large holds three of the nine pods, so three nodes must outlast any one zone."""
    command = f"plan -f - --type m5.large --survive zone --zones {zones} --no-platform-daemonsets"
    output, messages = run(f"{command} --format json", WEB)
    (plan,) = json.loads(output)
    (pool,) = plan["pools"]
    assert (plan["has_known_zones"], pool["nodes_by_zone"]) == (False, {})
    assert pool["nodes_in_each_zone"] == nodes
    assert f"Zones are unknown on aws: check that each type is offered in {zones} zones" in messages
    assert {row["zone"] for row in answer(f"{command} --placement", WEB)} == {None}


def test_azure_is_not_taken_for_a_region_without_zones():
    output, messages = run("plan -f - --survive zone", WEB)
    assert "azure eastus, profile aks-overlay, sized for 3 zones" in output
    assert messages.count("Zones are unknown on aws and azure") == 1
    assert "assumed-" not in output


@pytest.mark.parametrize("tool", ["eksctl", "az", "karpenter --cloud azure", "terraform"])
def test_nothing_that_is_emitted_sets_a_zone(tool):
    text, _ = run(f"plan -f - --emit {tool}", WEB)
    assert "# The zones are unknown" in text
    assert "zone" not in "".join(line for line in text.lower().splitlines() if line[:1] != "#")
    assert "--survive zone" in run(f"plan -f - --survive zone --emit {tool}", WEB, status=1)[1]


@pytest.mark.parametrize(
    ("cloud", "zone", "elsewhere"),
    [("aws", "us-east-1a", "eu-west-1a"), ("azure", "eastus-1", "eastus2-1")],
)
def test_spreads_are_checked_on_unnamed_zones_but_a_zones_name_is_not(cloud, zone, elsewhere):
    def pinned(name):
        return deployment("web", 2, spec(nodeSelector={"topology.kubernetes.io/zone": name}))

    for command in ("fit", "plan"):
        assert answer(f"{command} -f - --cloud {cloud}", SPREAD)[0]["not_honoured"] == []
        (entry,) = answer(f"{command} -f - --cloud {cloud}", pinned(zone))[0]["not_honoured"]
        assert "as the zones are unknown" in entry
    assert answer(f"fit -f - --cloud {cloud}", pinned(elsewhere)) == []


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"fit {POD} --zone use1-az1", "does not know the zones of aws or azure"),
        (f"plan {POD} --region eastus --zone 1", "does not know the zones of azure eastus"),
        (f"fit {POD} --zone us-east1-b", ADD_GCP),
        (f"fit {POD} --cloud gcp", ADD_GCP),
        (f"plan {POD} --cloud aws,GKE", ADD_GCP),
        (f"fit {POD} --region europe-west1", ADD_GCP),
        (f"fit {POD} --profile gke-136", ADD_GCP),
        (f"fit {POD} --emit gcloud", ADD_GCP),
        (f"plan {POD} --emit gcloud", ADD_GCP),
        ("show n2-standard-4", ADD_GCP),
        ("show n2-custom-4-8192", ADD_GCP),
        (f"fit {POD} --type {NEW_TYPE}", "Give it with --max-pods"),
        (f"kubelet-config {NEW_TYPE} --for nodeadm --profile eks-al2023", "with --max-pods"),
    ],
)
def test_what_the_release_lacks_is_named(command, message):
    assert message in run(command, status=2)[1]


def test_the_macro_answers_but_refuses_a_zone():
    query = "select pods_per_node from fit(500, 1024{}) where instance_type = 'm5.large'"
    assert nights.query(query.format("")) == [(3,)]
    with pytest.raises(duckdb.Error, match="public sources"):
        nights.query(query.format(", zone := 'use1-az1'"))


def test_a_type_without_a_pod_limit_needs_max_pods():
    output, messages = run(f"fit {POD} --family r5")
    assert NEW_TYPE not in output
    assert f"pod limit on EKS is unknown for 1 type, such as {NEW_TYPE}" in messages
    (row,) = answer(f"fit --cpu 1m --type {NEW_TYPE} --max-pods 29")
    assert row["pods_per_node"] == 29 - 2  # aws-node and kube-proxy


def test_show_gives_what_is_known_of_such_a_type():
    shown = answer(f"show {NEW_TYPE}")
    assert (shown["max_pods"], shown["allocatable_memory_kib"]) == (None, None)
    assert shown["allocatable_cpu_millicores"] == 1930
    text, _ = run(f"show {NEW_TYPE}")
    assert "Pods: unknown" in text and " 0.126 " in text
    assert answer(f"show {NEW_TYPE} --max-pods 29")["kube_reserved_memory_kib"] == 574 * 1024


def test_verify_skips_what_it_cannot_predict_and_still_prices_it():
    nodes = node("m5.large"), node(NEW_TYPE), node("n2-standard-2")
    output, messages = run("verify - --format json", *nodes)
    known, new, google = json.loads(output)
    assert [each["status"] for each in (known, new, google)] == ["matches", "skipped", "skipped"]
    assert "pod limit is unknown" in new["skipped_reason"]
    assert new["usd_per_month"] == pytest.approx(0.126 * 730)
    assert ADD_GCP in messages


def test_a_label_that_rests_on_an_unknown_fact_is_not_claimed():
    fast = {"karpenter.k8s.aws/instance-network-bandwidth": "750"}
    (row,) = answer("fit -f - --type m5.large", deployment("web", 1, spec(nodeSelector=fast)))
    assert "assumed to match" in row["not_honoured"][0]


def test_an_unknown_count_of_devices_is_not_passed_off_as_none():
    needs_efa = {"containers": [container({"cpu": "1"}, {"vpc.amazonaws.com/efa": 1})]}
    _, messages = run("fit -f -", deployment("mpi", 2, needs_efa))
    assert "does not know which types offer vpc.amazonaws.com/efa" in messages


def test_azures_regions_have_places_without_an_account():
    """So another cloud's nearest region is found. eastus is in Virginia."""
    (row,) = answer("sql 'select latitude, longitude from regions where region = $$eastus$$'")
    assert row == {"latitude": pytest.approx(38, abs=2), "longitude": pytest.approx(-79, abs=3)}
