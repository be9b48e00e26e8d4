"""The search for pools against HiGHS, which solves small cases exactly."""

import random
from itertools import pairwise

import highspy
import pytest

from catalog.planning.constraints import PodSelector, Requirement
from catalog.planning.model import Survive, Workload
from catalog.planning.packing.sizing import PoolSizer
from catalog.planning.rules import PoolRules
from catalog.planning.search.pools import PoolSearch
from tests.planning.builders import MI, offer

pytestmark = pytest.mark.slow

CASES = 100
FAMILIES = {"c": (2, 0.0425), "m": (4, 0.048), "r": (8, 0.063)}  # GiB and dollars for each vCPU


def draw_types(rng):
    sizes = [(family, vcpus) for family in FAMILIES for vcpus in (2, 4, 8, 16)]
    chosen = {("m", 8), *rng.sample(sizes, rng.randint(2, 5))}
    return [
        offer(
            cpu=vcpus * 1000 - 220,
            memory=(vcpus * FAMILIES[family][0] * 950 - 600) * MI,
            pods=rng.choice([8, 27, 56]),
            instance_type=f"{family}{vcpus}",
            usd_per_hour=vcpus * FAMILIES[family][1] * rng.uniform(0.9, 1.1),
        )
        for family, vcpus in sorted(chosen)
    ]


def draw_workloads(rng):
    workloads = []
    for name in map(str, range(rng.randint(2, 5))):
        itself = PodSelector((), (Requirement("app", "In", (name,)),))
        is_apart = rng.random() < 0.15
        workloads.append(
            Workload(
                ("Deployment", "default", name),
                rng.randint(1, 3 if is_apart else 6),
                rng.choice([100, 250, 500, 1000, 1500, 2000, 3000]),
                rng.choice([256, 512, 1024, 2048, 4096, 6144, 12288]) * MI,
                labels={"app": name},
                host_anti_affinity=(itself,) if is_apart else (),
            )
        )
    return workloads


def has_cheaper(workloads, offers, most_pools, survives, ceiling):
    """Whether any nodes under the ceiling hold the pods, also with a node of any one type lost."""
    model = highspy.Highs()
    model.silent()
    pods = sum(workload.replicas for workload in workloads)
    bought = {
        at: [model.addBinary() for _ in range(min(pods + 1, int(ceiling / each.usd_per_hour)))]
        for at, each in enumerate(offers)
    }
    bought = {at: nodes for at, nodes in bought.items() if nodes}
    if not bought:
        return False
    for nodes in bought.values():
        for earlier, later in pairwise(nodes):
            model.addConstr(earlier >= later)
    model.addConstr(sum(nodes[0] for nodes in bought.values()) <= most_pools)
    model.addConstr(sum(offers[at].usd_per_hour * sum(bought[at]) for at in bought) <= ceiling)
    for lost in bought if survives else [None]:
        placed = {workload: [] for workload in workloads}
        for at, nodes in bought.items():
            for is_bought in nodes[at == lost :]:
                held = {
                    w: model.addIntegral(ub=1 if w.host_anti_affinity else w.replicas)
                    for w in placed
                }
                for column, need, unit in (
                    ("available_cpu_millicores", lambda w: w.cpu, 1),
                    ("available_memory_bytes", lambda w: w.memory // MI, MI),
                    ("available_pods", lambda w: 1, 1),
                ):
                    used = sum(need(workload) * count for workload, count in held.items())
                    model.addConstr(used <= getattr(offers[at], column) // unit * is_bought)
                for workload, count in held.items():
                    placed[workload].append(count)
        for workload, counts in placed.items():
            if not counts:
                return False
            model.addConstr(sum(counts) == workload.replicas)
    model.run()
    status = model.getModelStatus()
    assert status in (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kInfeasible)
    return status == highspy.HighsModelStatus.kOptimal


@pytest.mark.parametrize("seed", range(CASES))
def test_the_cost_is_near_the_optimum_and_the_best_single_type(seed):
    rng = random.Random(seed)
    offers, workloads = draw_types(rng), draw_workloads(rng)
    survives, most_pools = seed % 2 == 1, rng.choice([2, 3, 4, 4])
    rules = PoolRules(survive=Survive.node if survives else Survive.none)

    def price(candidate):
        return candidate.offer.usd_per_hour

    choice = PoolSearch(workloads, [], offers, rules, price, most_pools).best()
    cost = sum(price(pool.template) * pool.nodes for pool in choice.pools)
    assert len(choice.pools) <= most_pools
    assert not has_cheaper(workloads, offers, most_pools, survives, cost / 1.03)

    # The solver also confirms that the plan's own types hold the pods at the plan's cost.
    own = [pool.template.offer for pool in choice.pools]
    assert has_cheaper(workloads, own, most_pools, survives, cost + 1e-6)

    planner = PoolSizer(workloads, rules)
    able = [each for each in map(planner.template, offers) if not each.shortage]
    assert cost <= 1.01 * min(price(each) * planner.single_pool(each).nodes for each in able)
