"""The model of kube-scheduler, on worked examples, and the search for pools that pass it."""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations, count

import pytest

from catalog.planning.model import Pool, Survive
from catalog.planning.packing.sizing import PoolSizer
from catalog.planning.rules import PoolRules
from catalog.planning.scheduling import scores
from catalog.planning.scheduling.cluster import Cluster, EmptyNodes
from catalog.planning.scheduling.preferences import DEFAULT_SPREADS, soft_rules
from catalog.planning.scheduling.replay import Replay
from catalog.planning.scheduling.scheduler import Scheduler, Scoring
from catalog.planning.scheduling.sizing import ReplaySizer
from catalog.planning.search.groups import WorkloadGroup
from catalog.planning.search.pools import PoolSearch
from catalog.planning.search.request import ClusterRequest
from catalog.planning.search.together import GroupRequest, replayed_pool, size_together
from tests.planning.builders import (
    GI,
    MI,
    apart_from,
    container,
    controller,
    deployment,
    draw_types,
    offer,
    read,
    spec,
    spread,
)
from tests.planning.teams import HOST, team

ZONES = ("use1-az1", "use1-az2", "use1-az4")
ZONE = "topology.kubernetes.io/zone"


def test_the_resource_scores_of_a_worked_example():
    """A node of 1930m and 7220184Ki holds 1000m and 1Gi, and gets a pod of 250m and 512Mi."""
    memory = 7220184 * 1024
    before, after = (930, 1930, memory - GI, memory), (680, 1930, memory - 1536 * MI, memory)
    assert scores.least_allocated(*after) == 56
    assert scores.balanced_allocation(*after) == 78
    assert scores.balance_gained(78, scores.balanced_allocation(*before)) == 73


def test_the_spreading_of_a_worked_example():
    weighted = scores.by_peers(DEFAULT_SPREADS, ((2, 1, 0), (2, 1, 0)), hosts=3, zones=3)
    assert weighted == [2 * 50, 2 * 75, 2 * 100]


def sized(*objects, node=None, zones=ZONES, survive="none"):
    """The nodes of the tight packing and of the replay, and the replay's outcome on the latter."""
    rules = PoolRules(zones=zones, fills_every_zone=bool(zones), survive=Survive(survive))
    packer = PoolSizer(read(*objects), rules)
    template = packer.template(node or offer(max_volumes=20))
    pool, excused = replayed_pool(template, packer)
    stranded = Replay(packer.templates, excused=excused).confirm([pool]).stranded
    return packer.single_pool(template).nodes, pool.nodes, names(stranded), names(Counter(excused))


def names(counts):
    return {workload.key[2]: pods for workload, pods in counts.items()}


SMALL, LARGE = deployment("small", 4, spec("1")), deployment("large", 1, spec("3"))


def test_small_pods_take_the_room_of_a_large_one():
    """On two nodes of 4 CPUs the small pods leave 2 on each. On three, they leave 3 on two."""
    assert sized(SMALL, LARGE, zones=())[:2] == (2, 3)


def test_running_pods_stay_where_they_are_after_a_loss():
    """Of three nodes, the large pod's leaves two that hold two small pods each."""
    assert sized(SMALL, LARGE, zones=(), survive="node")[:2] == (3, 4)


def test_like_pods_need_no_more_nodes_than_their_packing_however_many():
    assert sized(deployment("web", 100_000, spec("1")), survive="node")[:2] == (25_001, 25_001)


def test_a_volume_keeps_its_pod_in_its_zone():
    db = controller("StatefulSet", "db", spec("3"), replicas=3, volumeClaimTemplates=[{}])
    _, nodes, stranded, _ = sized(db, survive="node")
    assert (nodes, stranded) == (4, {"db": 1})
    assert sized(deployment("web", 3, spec("3")), survive="node")[1:3] == (4, {})


def test_a_zones_loss_strands_its_share_of_a_hard_spread():
    web = deployment("web", 6, spec("1", topologySpreadConstraints=[spread("web")]))
    assert sized(web, survive="zone")[1:3] == (3, {"web": 2})


def test_pods_that_avoid_others_need_a_node_that_those_cannot_take():
    """Created first, the three web pods spread over three nodes."""
    shy = deployment("db", 1, spec(affinity=apart_from("web")))
    assert sized(deployment("web", 3), shy, zones=())[:2] == (2, 4)


def test_a_pod_waits_when_every_node_that_its_rule_counts_is_lost():
    (web,) = read(deployment("web", 1, spec(topologySpreadConstraints=[spread("web")])))
    templates = PoolSizer([web], PoolRules(zones=ZONES)).templates
    cluster = Cluster([Pool.balanced(templates.of(offer()), 1)], EmptyNodes(templates))
    after = Scheduler(cluster, Scoring(), random.Random(0).random).without((0,))
    assert after.schedule(web, 1, templates.peer_rules[web]) == 1


def test_a_rule_that_no_count_meets_in_every_order_is_excused():
    shy = deployment("db", 1, spec(affinity=apart_from("web", ZONE)))
    assert "db" in sized(deployment("web", 6), shy)[3]


def together(objects, groups):
    """Each group is its workloads' names, its labels and its type."""
    workloads, rules = read(*objects), PoolRules(fills_every_zone=False)
    requests = [
        GroupRequest(
            WorkloadGroup(
                [w for w in workloads if w.key[2] in own], [node], (), labels, frozenset()
            ),
            replace(rules, node_labels=labels),
            None,
        )
        for own, labels, node in groups
    ]
    cluster = size_together(
        workloads, requests, ClusterRequest(None, rules, max_pools=2), lambda _: 1
    )
    return [pool.nodes for each in cluster.groups for pool in each.pools]


def test_other_pods_take_room_in_a_pool_that_is_not_tainted():
    """Each alone needs one node, but the two web pods go to different ones."""
    db = deployment("db", 1, spec("4", nodeSelector={"pool": "db"}))
    groups = [(["web"], {}, offer()), (["db"], {"pool": "db"}, offer())]
    assert together([deployment("web", 2, spec("1")), db], groups) == [1, 3]


def test_a_spread_over_hosts_counts_the_nodes_of_a_pool_that_it_cannot_use():
    web = deployment("web", 3, spec(topologySpreadConstraints=[spread("web", HOST)]))
    model = deployment("llm", 1, {"containers": [container({"cpu": "4"}, {"nvidia.com/gpu": 1})]})
    groups = [(["web"], {}, offer()), (["llm"], {}, offer(gpus=1))]
    general, gpu = together([web, model], groups)
    assert general + gpu >= 4


@pytest.mark.parametrize("seed", range(30))
def test_the_scheduler_keeps_every_rule(seed):
    objects = team(seed, has_rules=True)
    packer = PoolSizer(read(*objects), PoolRules(zones=ZONES))
    pool = Pool.balanced(packer.templates.of(offer(16_000, 64 * GI, 20, gpus=1)), 3 + seed % 5)
    cluster = Cluster([pool], EmptyNodes(packer.templates))
    scheduler = Scheduler(cluster, Scoring(), random.Random(seed).random)
    left = {w: scheduler.schedule(w, w.replicas, cluster.peer_rules[w]) for w in packer.shapes.pods}
    for node in range(pool.nodes):
        held = [w for w, on in scheduler.placed.items() for _ in range(on.get(node, 0))]
        assert len(held) <= 20 and sum(w.gpus for w in held) <= 1
        assert sum(w.cpu for w in held) <= 16_000 and sum(w.memory for w in held) <= 64 * GI
    for workload, on in scheduler.placed.items():
        by_host, by_zone = [on.get(node, 0) for node in range(pool.nodes)], Counter()
        for zone, pods in zip(cluster.zone_of, by_host, strict=True):
            by_zone[zone] += pods
        assert sum(by_host) + left[workload] == workload.replicas
        assert not workload.host_anti_affinity or max(by_host) <= 1
        for rule in workload.host_spreads:
            assert max(by_host) - min(by_host) <= rule.max_skew
        for rule in workload.zone_spreads:
            assert max(by_zone.values()) - min(by_zone.values()) <= rule.max_skew


class InNodeOrder(Scheduler):
    """Breaks each tie by the node's number."""

    def _scored(self, workload, nodes):
        return [(score + node / 1000, node) for score, node in super()._scored(workload, nodes)]


@pytest.mark.parametrize("seed", range(30))
def test_pods_that_come_together_go_where_they_would_one_by_one(seed):
    templates = PoolSizer(read(*team(seed, has_rules=True)), PoolRules(zones=ZONES)).templates
    pool = Pool.balanced(templates.of(offer(16_000, 64 * GI, 20, gpus=1)), 3 + seed % 9)
    cluster, scoring = Cluster([pool], EmptyNodes(templates)), Scoring(True, seed % 2)
    together, singly = (InNodeOrder(cluster, scoring, lambda: 0) for _ in range(2))
    for workload, rules in templates.peer_rules.items():
        left = together.schedule(workload, workload.replicas, rules)
        assert left == sum(singly.schedule(workload, 1, rules) for _ in range(workload.replicas))
    assert together.placed == singly.placed


def test_only_pods_that_the_scheduler_is_sure_to_spread_are_spread_in_every_trial():
    prefers = {"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 1, "preference": {}}]}
    workloads = read(
        deployment("web", 3),
        controller("Job", "batch", parallelism=3),
        deployment("choosy", 3, spec(affinity={"nodeAffinity": prefers})),
        deployment("strict", 3, spec(topologySpreadConstraints=[spread("strict")])),
    )
    for of_all, spread_ones in ((False, {"web"}), (True, {"web", "batch", "choosy"})):
        rules = soft_rules(workloads, spreads_all_pods=of_all)
        assert {each.key[2] for each in workloads if rules[each]} == spread_ones


def test_the_cloud_may_put_a_pools_extra_node_in_any_zone():
    rules = PoolRules(zones=ZONES)
    templates = PoolSizer(read(deployment("web", 3, spec("1"))), rules).templates
    main, side = (Pool.balanced(templates.of(offer(cpu)), n) for cpu, n in ((4000, 4), (2000, 1)))
    turned = (Cluster([main, side], EmptyNodes(templates), turn=turn) for turn in range(3))
    seen = {tuple(map(cluster.zone_of.count, ZONES)) for cluster in turned}
    assert seen == {(3, 1, 1), (2, 2, 1), (2, 1, 2)}


@pytest.mark.parametrize("seed", (1, 2))
def test_the_search_misses_no_single_type_and_no_narrower_list(seed):
    rules = PoolRules(zones=ZONES, survive=Survive.node)
    packer = PoolSizer(read(*team(seed)[:3]), rules)
    replay = Replay(packer.templates, effort=0.2)
    types = [packer.template(each) for each in draw_types(random.Random(seed))]

    def price(template):
        return template.offer.usd_per_hour

    def cost(templates):
        search = PoolSearch(templates, ReplaySizer(packer, replay), price, may_split=True)
        return search.cost(search.best())

    def by_brute_force(template):
        passing = (n for n in count(3) if not replay.confirm([Pool.balanced(template, n)]).pending)
        return price(template) * next(passing)

    least = cost(types)
    assert least <= 1.01 * min(by_brute_force(each) for each in types if not each.shortage)
    for pair in combinations(types, 2):
        assert all(each.shortage for each in pair) or cost(pair) >= 0.95 * least
