"""Whatever the rules, a pool that the planner sizes has a placement that keeps them."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.planning.model import Survive
from catalog.planning.packing.sizing import PoolSizer
from catalog.planning.rules import PoolRules
from tests.planning.builders import GI, apart_from, deployment, offer, read, spec, spread

ZONES = ("use1-az1", "use1-az2", "use1-az4")
HOST = "kubernetes.io/hostname"

apps = st.fixed_dictionaries(
    {
        "replicas": st.integers(1, 25),
        "cpu": st.integers(10, 2000),
        "mib": st.integers(10, 8000),
        "zone_skew": st.sampled_from([None, 1, 2]),
        "host_skew": st.sampled_from([None, None, 1, 3]),
        "is_apart": st.sampled_from([False, False, False, True]),
    }
)


def written(name, app):
    rules = [spread(name, maxSkew=app["zone_skew"])] if app["zone_skew"] else []
    rules += [spread(name, HOST, maxSkew=app["host_skew"])] if app["host_skew"] else []
    affinity = apart_from(name) if app["is_apart"] else None
    pod = spec(
        f"{app['cpu']}m", f"{app['mib']}Mi", topologySpreadConstraints=rules, affinity=affinity
    )
    return deployment(name, app["replicas"], pod)


@settings(max_examples=100)
@given(
    st.lists(apps, min_size=1, max_size=4),
    st.sampled_from(Survive),
    st.sampled_from([{}, {"cloud": "gcp", "platform": "gke"}]),
)
def test_every_placement_keeps_every_rule(drawn, survive, platform):
    workloads = read(*(written(f"app{at}", app) for at, app in enumerate(drawn)))
    planner = PoolSizer(workloads, PoolRules(zones=ZONES, survive=survive))
    candidate = planner.template(offer(pods=20, **platform))
    pool = planner.single_pool(candidate)
    counts = pool.nodes_by_zone.values()
    assert len(counts) == 3
    assert max(counts) - min(counts) <= (not platform)
    assert pool.nodes >= planner.lower_bound(candidate)

    for loss in (None, *planner.losses(pool)):
        placement = planner.placement(pool, loss)
        nodes = list(placement.nodes())
        left = loss.leaves(pool) if loss else pool
        assert Counter(node.zone for node in nodes) == left.nodes_by_zone
        for node in nodes:
            assert sum(w.cpu * pods for w, pods in node.pods) <= 4000
            assert sum(w.memory * pods for w, pods in node.pods) <= 16 * GI
            assert sum(pods for _, pods in node.pods) <= 20
        for workload, app in zip(workloads, drawn, strict=True):
            by_host, by_zone = [dict(node.pods).get(workload, 0) for node in nodes], Counter()
            for node, pods in zip(nodes, by_host, strict=True):
                by_zone[node.zone] += pods
            assert sum(by_host) + placement.stranded[workload] == app["replicas"]
            assert app["zone_skew"] or not placement.stranded[workload]
            assert not app["is_apart"] or max(by_host) <= 1
            assert max(by_host) - min(by_host) <= (app["host_skew"] or app["replicas"])
            assert max(by_zone.values()) - min(by_zone.values()) <= (
                app["zone_skew"] or app["replicas"]
            )
