"""The real scheduler runs whole plans, in three orders of creation and after a loss in each."""

from collections import Counter

import pytest

import catalog
from tests.planning import cluster as clusters
from tests.planning.builders import deployment, spec
from tests.planning.referee import ORDERS, Referee, node, nodes_of
from tests.planning.teams import CLOUDS, team

pytestmark = [pytest.mark.tools, pytest.mark.standins]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with clusters.start(tmp_path_factory.mktemp("cluster")) as started:
        yield started


@pytest.fixture(autouse=True)
def full(home, full_home, monkeypatch):
    monkeypatch.setenv("CATALOG_HOME", str(full_home))


def failures(cluster, seed):
    """A fifth of the plans must survive a zone."""
    survive = "node" if seed % 5 else "zone"
    return pending(cluster, team(seed, has_rules=True), CLOUDS[seed % len(CLOUDS)], survive)


def pending(cluster, deployments, cloud, survive):
    """What stays Pending in each order of creation, or after the loss that follows it."""
    (row,) = catalog.plan(manifests=deployments, cloud=cloud, arch="amd64", survive=survive)
    plan = row.to_record()
    deployments = deployments + [
        deployment(each.key[2], each.replicas, spec(f"{each.cpu}m", str(each.memory)))
        for each in {w: None for pool in row.cluster.pools for w in pool.workloads}
        if each.is_platform_pod
    ]
    assert plan["not_honoured"] == []
    stranded = Counter({s["workload"].rpartition("/")[2]: s["pods"] for s in plan["stranded"]})
    with catalog.connect() as connection:
        nodes = list(nodes_of(plan, connection))
    found = {}
    with Referee(cluster, nodes, deployments) as referee:
        for order in ORDERS:
            found[order] = referee.create(order) or referee.lose(survive, stranded)
    return {order: pods for order, pods in found.items() if pods}


@pytest.mark.parametrize("seed", range(3))
def test_no_pod_stays_pending(cluster, seed):
    assert failures(cluster, seed) == {}


@pytest.mark.slow
def test_99_of_100_plans_leave_no_pod_pending(cluster):
    """Keep these seeds out of any tuning."""
    failed = {seed: found for seed in range(7000, 7100) if (found := failures(cluster, seed))}
    assert len(failed) <= 1, failed


def test_the_referee_fails_a_packing_that_the_scheduler_does_not_find(cluster, monkeypatch):
    """Two nodes of 4 CPUs hold pods of 1, 1 and 4, unless the small ones take a node each."""
    monkeypatch.setattr("tests.planning.referee.PATIENCE_SECONDS", 5)
    allocatable = {"cpu": "4", "memory": "16Gi", "pods": "10"}
    nodes = [(node(allocatable, "a"), {}) for _ in range(2)]
    apps = [deployment("small", 2, spec("1")), deployment("large", 1, spec("4"))]
    with Referee(cluster, nodes, apps) as referee:
        assert referee.create("smallest first") == {"large": 1}
        assert referee.create("largest first") == {}
        assert referee.lose("node", Counter()) == {"large": 1}


def test_pods_are_not_tied_to_the_pools_that_suit_them(cluster):
    """Split into a CPU pool and a memory pool, the first pods took the room of all the others."""
    apps = [deployment("web", 30, spec("2", "4Gi")), deployment("db", 6, spec("2", "12Gi"))]
    assert pending(cluster, apps, "aws", "node") == {}
