"""Inputs whose plans once left out pods or broke a rule, on a full-size release."""

import pytest

import catalog
from catalog.common.errors import CatalogError
from tests.support import shared

pytestmark = pytest.mark.standins


@pytest.fixture(autouse=True)
def full(home, full_home, monkeypatch):
    monkeypatch.setenv("CATALOG_HOME", str(full_home))
    monkeypatch.chdir(shared("cases"))


def plan(name, cloud="aws", **options):
    """With `placement`, it skips the searches for what other choices would cost."""
    return catalog.plan(files=f"{name}.yaml", cloud=cloud, placement=True, **options)


def offers(plans):
    return {pool.name: pool.offer for pool in plans[0].cluster.pools}


def test_types_that_merely_can_be_confidential_are_used():
    (found,) = catalog.plan(cpu=1, memory="4Gi", replicas=100, cloud="gcp", spot=True)
    assert found.usd_per_month < 1400  # It was 1,695 without them.
    with pytest.raises(CatalogError):
        catalog.plan(cpu=1, replicas=2, cloud="azure", type="Standard_DC*")


def test_the_platforms_deployments_are_in_a_plan_but_not_in_fit():
    placed = plan("gke-dns", "gcp").placement
    dns = (row for row in placed if row.name == "kube-dns")
    assert sum(row.pods_per_node * (row.last_node - row.first_node + 1) for row in dns) == 2
    assert catalog.fit(files="gke-dns.yaml", type="e2-standard-4")[0].pods == 12


def test_they_get_no_pool_of_their_own():
    assert list(offers(plan("a100", "gcp"))) == ["gpu"]


@pytest.mark.parametrize(
    ("name", "hpa", "millicores"),
    [
        ("mesh-sidecar", None, 12_000),
        ("skipped-gpu-resource", None, 66_500),
        ("scaledjob", "max", 700_500),
        ("hpa-namespace", None, 10_000),
    ],
)
def test_every_pod_is_counted(name, hpa, millicores):
    rows = catalog.plan(files=f"{name}.yaml", hpa=hpa, workloads=True).workloads
    assert sum(row.replicas * row.cpu_millicores for row in rows) == millicores


def test_pods_that_are_skipped_are_not_honoured():
    (cause,) = plan("windows-pods")[0].not_honoured
    assert cause.endswith("default/Deployment/iis")
    assert catalog.fit(files="windows-pods.yaml", type="m5.large")[0].not_honoured == (cause,)
    with pytest.raises(CatalogError, match="Deployment/iis"):
        catalog.plan(files="windows-pods.yaml", emit="eksctl")


@pytest.mark.parametrize(
    "option", [{"gpu_model": "L4"}, {"where": "gpu_model = 'L4' and vcpus >= 8"}]
)
def test_a_filter_on_gpus_is_for_the_pods_that_have_one(option):
    chosen = offers(plan("gpu-and-web", **option))
    assert (chosen["gpu"].gpu_model, chosen["general"].has_accelerator) == ("L4", False)
    assert chosen["general"].vcpus >= 8 or "where" not in option


def test_volumes():
    found = plan("storageclass-zone", "gcp", region="us-central1")[0]
    assert {*found.cluster.zones, *found.pools[0].nodes_by_zone} == {"us-central1-f"}
    on_arm = offers(plan("pd-on-hyperdisk-series", "gcp", arch="arm64", region="us-central1"))
    assert {offer.family for offer in on_arm.values()} == {"t2a"}
    assert "s_v" in offers(plan("premium-on-standard-size", "azure"))["db"].instance_type


def test_addresses_and_host_ports():
    asked = {"files": "many-small.yaml", "type": "c5a.large", "max_pods": 110}
    assert catalog.fit(**asked)[0].nodes == 4
    assert catalog.fit(**asked, profile="eks-al2023-prefix")[0].nodes == 3
    assert catalog.fit(files="hostport-ip.yaml", type="m5.large")[0].nodes == 1


def test_a_gpu_by_claim():
    found = plan("dra-gpu")
    assert offers(found)["gpu"].gpu_maker == "nvidia"
    assert (found[0].not_honoured, found[0].pools[0].taints) == ((), ())


def test_pod_affinity():
    for found in (
        plan("pod-affinity-host"),
        catalog.fit(files="pod-affinity-host.yaml", cloud="aws", placement=True),
    ):
        nodes = {row.first_node for row in found.placement if row.namespace == "default"}
        assert (len(nodes), found[0].not_honoured) == (1, ())
