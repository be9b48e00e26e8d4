"""The real scheduler runs whole plans, in three orders of creation and after a loss in each."""

from collections import Counter

import pytest

import catalog
from catalog.planning.model import Pool
from catalog.planning.rules import PoolRules
from catalog.planning.scheduling.cluster import Cluster, EmptyNodes
from catalog.planning.scheduling.scheduler import Scheduler, Scoring
from catalog.planning.templates import Templates
from tests.planning import cluster as clusters
from tests.planning.builders import GI, beside, deployment, offer, read, spec
from tests.planning.referee import ORDERS, Referee, each_pod, node, nodes_of
from tests.planning.teams import CLOUDS, HOST, ZONE, team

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


def pending(cluster, deployments, cloud, survive, **options):
    """What stays Pending in each order of creation, or after the loss that follows it."""
    (row,) = catalog.plan(
        manifests=deployments, cloud=cloud, arch="amd64", survive=survive, **options
    )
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
    failed = {seed: found for seed in range(8000, 8100) if (found := failures(cluster, seed))}
    print(f"{100 - len(failed)} of 100 plans ran.")
    assert len(failed) <= 1, failed


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8100, 8109))
def test_no_pod_of_a_larger_cluster_stays_pending(cluster, seed):
    """These get fewer trials, and a margin."""
    apps = team(seed, has_rules=True)
    for app in (each for each in apps if "affinity" not in each["spec"]["template"]["spec"]):
        app["spec"]["replicas"] *= 10
    assert pending(cluster, apps, CLOUDS[seed % len(CLOUDS)], "node") == {}


@pytest.mark.slow
def test_a_large_split_between_cpu_and_memory_runs(cluster):
    apps = [
        deployment("cpu", 300, spec("1800m", "1Gi")),
        deployment("ram", 100, spec("200m", "12Gi")),
    ]
    assert pending(cluster, apps, "aws", "node", family="c6i,r6i") == {}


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


@pytest.mark.parametrize("topology", (HOST, ZONE))
def test_pods_find_room_beside_those_that_they_must_join(cluster, topology):
    follower = deployment("web", 6, spec("1", "2Gi", affinity=beside("cache", topology)))
    apps = [deployment("cache", 3, spec("500m", "4Gi")), follower, deployment("job", 5, spec("2"))]
    assert pending(cluster, apps, "aws", "node") == {}


class Follower(Scheduler):
    """The model, breaking each tie in favour of one node."""

    favourite = None

    def _scored(self, workload, nodes):
        scored = super()._scored(workload, nodes)
        return [(score - (node == self.favourite) / 2, node) for score, node in scored]


@pytest.mark.parametrize("seed", range(8))
def test_each_pod_goes_to_a_node_that_the_model_scores_best(cluster, seed):
    apps, zones = team(seed, has_rules=True), ("use1-az1", "use1-az2", "use1-az4")
    templates = Templates(read(*apps), PoolRules(zones=zones))
    pools = [
        Pool.balanced(templates.of(offer(cpus * 1000, gib * GI, gpus=1, max_volumes=20)), nodes)
        for cpus, gib, nodes in ((32, 128, 7), (8, 16, 2))
    ]
    model = Follower(Cluster(pools, EmptyNodes(templates)), Scoring(), lambda: 0)
    nodes = [
        node({"cpu": f"{cpu}m", "memory": str(memory), "pods": "110", "nvidia.com/gpu": "1"}, zone)
        for (cpu, memory), zone in zip(
            model.cluster.allocatable, model.cluster.zone_of, strict=True
        )
    ]
    names = [each["metadata"]["name"] for each in nodes]
    with Referee(cluster, [(each, {"cpu": "0", "memory": "0"}) for each in nodes], apps) as referee:
        assert referee.create("all at once") == {}
        pods = sorted(
            cluster.pods("default"), key=lambda p: int(p["metadata"]["name"].split("-")[1])
        )
    workloads = {each.key[2]: each for each in templates.pods}
    assert len(pods) == len(each_pod(apps))
    for pod in pods:
        workload = workloads[pod["metadata"]["labels"]["app"]]
        model.favourite = names.index(pod["spec"]["nodeName"])
        before = model.placed.get(workload, {}).get(model.favourite, 0)
        model.schedule(workload, 1, templates.peer_rules[workload])
        assert model.placed[workload].get(model.favourite) == before + 1, pod["metadata"]["name"]
