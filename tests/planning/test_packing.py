from collections import Counter
from itertools import combinations, product

from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.planning.packing.bin_packing import Demand, Shape, node_count, pack
from catalog.planning.resources import Resources


@st.composite
def shapes(draw):
    """Bit 1 is a host port. Bit 2 has an anti-affinity term, which bit 4 matches."""
    port, has, matches = (draw(st.sampled_from([0, 0, 0, 1])) for _ in range(3))
    size = draw(st.integers(0, 100)), draw(st.integers(0, 100)), 1, draw(st.sampled_from([0, 0, 1]))
    return Shape(*size, port | has << 1 | matches << 2, port | has << 2 | matches << 1)


rooms = st.builds(
    Resources, st.integers(100, 400), st.integers(100, 400), st.integers(1, 30), st.integers(1, 4)
)
groups = st.lists(st.tuples(shapes(), st.integers(1, 40)), min_size=1, max_size=60)


def is_legal(pods, room):
    fits = all(sum(pod[r] for pod in pods) <= room[r] for r in range(4))
    return fits and not any(a.avoids & b.marks for a, b in combinations(pods, 2))


@settings(max_examples=200)
@given(groups, rooms)
def test_every_pod_is_placed_once_on_a_node_that_holds_it(groups, room):
    demand = Demand(groups)
    layouts = pack(demand, room)
    placed = Counter()
    for layout in layouts:
        assert is_legal(list(Counter(layout.pods).elements()), room)
        placed.update({shape: count * layout.nodes for shape, count in layout.pods.items()})
    assert placed == demand.counts
    assert node_count(layouts) >= demand.lower_bound(room)
    assert pack(Demand(reversed(groups)), room) == layouts


@given(st.lists(shapes(), min_size=2, max_size=6), rooms)
def test_no_packing_beats_the_lower_bound(pods, room):
    fewer = Demand((pod, 1) for pod in pods).lower_bound(room) - 1
    for nodes in product(range(fewer), repeat=len(pods)):
        contents = [[p for p, n in zip(pods, nodes, strict=True) if n == at] for at in set(nodes)]
        assert not all(is_legal(content, room) for content in contents)


@given(shapes(), st.integers(1, 5000), rooms)
def test_one_shape_meets_its_bound(shape, count, room):
    demand = Demand([(shape, count)])
    assert node_count(pack(demand, room)) == demand.lower_bound(room)


def nodes_for(groups, room):
    return node_count(pack(Demand(groups), room))


def test_cpu_heavy_pods_are_paired_with_memory_heavy_ones():
    # Five of each fill a node exactly. One kind at a time would take 34 nodes.
    assert nodes_for([(Shape(15, 5), 100), (Shape(5, 15), 100)], Resources(100, 100, 110)) == 20


def test_small_pods_use_the_slots_beside_large_ones():
    # Two large and eight small. Large ones first would take 7 nodes, and the small ones 7 more.
    assert nodes_for([(Shape(33, 1), 20), (Shape(4, 1), 80)], Resources(100, 100, 10)) == 10


def test_one_per_node_pods_ride_on_the_nodes_that_others_need():
    one_per_node = Shape(1, 1, marks=1, avoids=1)
    assert nodes_for([(Shape(10, 10), 960), (one_per_node, 30)], Resources(101, 101, 110)) == 96


def test_many_one_per_node_workloads_share_their_nodes():
    groups = [(Shape(10, 10, marks=1 << n, avoids=1 << n), 3) for n in range(200)]
    assert nodes_for(groups, Resources(500, 500, 110)) == 12


def test_what_runs_out_first():
    room = Resources(100, 100, 10, 2)
    assert Demand([(Shape(30, 10), 5)]).limited_by(room) == "cpu"
    assert Demand([(Shape(1, 30), 5)]).limited_by(room) == "memory"
    assert Demand([(Shape(1, 1), 5)]).limited_by(room) == "pods"
    assert Demand([(Shape(1, 1, gpus=1), 5)]).limited_by(room) == "gpus"
    assert Demand([(Shape(30, 1, marks=1, avoids=1), 5)]).limited_by(room) == "anti-affinity"
