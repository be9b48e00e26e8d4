"""The tight packing against HiGHS, which solves small cases exactly."""

import random

import highspy

from catalog.planning.constraints import PodSelector, Requirement
from catalog.planning.model import Workload
from catalog.planning.packing.sizing import PoolSizer
from catalog.planning.rules import PoolRules
from tests.planning.builders import MI, draw_types

CASES = 20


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


def holds(workloads, node, nodes):
    """Whether any arrangement puts the pods on that many such nodes."""
    model = highspy.Highs()
    model.silent()
    held = [
        {w: model.addIntegral(ub=1 if w.host_anti_affinity else w.replicas) for w in workloads}
        for _ in range(nodes)
    ]
    for pods in held:
        model.addConstr(sum(w.cpu * n for w, n in pods.items()) <= node.available_cpu_millicores)
        mib = sum(w.memory // MI * n for w, n in pods.items())
        model.addConstr(mib <= node.available_memory_bytes // MI)
        model.addConstr(sum(pods.values()) <= node.available_pods)
    for workload in workloads:
        model.addConstr(sum(pods[workload] for pods in held) == workload.replicas)
    model.run()
    status = model.getModelStatus()
    assert status in (highspy.HighsModelStatus.kOptimal, highspy.HighsModelStatus.kInfeasible)
    return status == highspy.HighsModelStatus.kOptimal


def test_the_packing_is_possible_and_rarely_has_a_node_too_many():
    nodes_over = []
    for seed in range(CASES):
        rng = random.Random(seed)
        offers, workloads = draw_types(rng), draw_workloads(rng)
        sizer = PoolSizer(workloads, PoolRules())
        for template in (each for each in map(sizer.template, offers) if not each.shortage):
            fewest = nodes = sizer.single_pool(template).nodes
            assert holds(workloads, template.offer, nodes), seed
            while fewest > 1 and holds(workloads, template.offer, fewest - 1):
                fewest -= 1
            assert sizer.lower_bound(template) <= fewest, seed
            nodes_over.append(nodes - fewest)
    assert max(nodes_over) <= 1
    assert sum(nodes_over) <= 0.05 * len(nodes_over)
