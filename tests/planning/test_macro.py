"""The `fit` macro on a catalogue small enough to work out on paper."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.api.fit_rows import fit_rows, in_order
from catalog.common import database, models
from catalog.common.marts import marts
from catalog.common.records import plain
from catalog.planning.model import Workload
from catalog.planning.offers.node_filter import NodeFilter
from catalog.planning.offers.query import read_offers
from catalog.planning.packing.sizing import PoolSizer
from catalog.planning.rules import PlatformDaemon, PoolRules
from catalog.planning.search.ranking import Ranker
from catalog.planning.single_pod import SinglePod
from tests.planning.builders import GI, MI

TABLES = (
    "instance_types",
    "offerings",
    "prices",
    "nodes",
    "profiles",
    "rates",
    "node_fees",
    "spot_prices",
    "regions",
)


def catalogue(*machines):
    connection = database.connect()
    for name in TABLES:
        columns = ", ".join(f"{n} {column.type}" for n, column in marts()[name].columns.items())
        connection.execute(f"create table {name} ({columns})")
    models.run(connection, ["fit()", "runs_only_confidential()"], TABLES)

    def insert(table, **row):
        values = ", ".join("null" if v is None else database.literal(v) for v in row.values())
        connection.execute(f"insert into {table} ({', '.join(row)}) values ({values})")

    for profile, platform in [("plain", "none"), ("eks", "eks"), ("gke", "gke"), ("aks", "aks")]:
        flags = {"is_default": profile == "plain", "is_confirmed": True}
        insert("profiles", profile=profile, platform=platform, **flags)
    for name, vcpus, gib, (cpu, mib, pods), price, more in machines:
        key = {"cloud": "aws", "instance_type": name}
        flags = {"is_burstable": False, "is_deprecated": False, "gpus": 0} | more
        insert("instance_types", **key, vcpus=vcpus, memory_mib=gib * 1024, **flags)
        insert("offerings", **key, region="us-east-1", zone=f"use1-az{1 + vcpus % 2}")
        insert("prices", **key, region="us-east-1", on_demand_usd_per_hour=price)
        for profile in ("plain", "eks", "gke", "aks"):
            memory = {
                "allocatable_memory_low_kib": mib << 10,
                "allocatable_memory_kib": mib + 512 << 10,
            }
            insert(
                "nodes",
                **key,
                profile=profile,
                allocatable_cpu_millicores=cpu,
                max_pods=pods,
                disk_gib=20,
                **memory,
            )
    return connection


@pytest.fixture(scope="module")
def small():
    return catalogue(
        ("four", 4, 16, (3400, 13 * 1024, 22), 0.26, {}),
        ("cheap", 3, 16, (2900, 14 * 1024, 110), 0.01, {"is_burstable": True}),
        ("card", 8, 32, (7900, 30 * 1024, 110), 1, {"gpus": 2}),
        ("slice", 8, 32, (7900, 30 * 1024, 110), None, {"gpus": 0.5}),
    )


def row(connection, arguments, name="four"):
    query = f"from fit({arguments}) where instance_type = '{name}'"
    (found,) = database.records(connection.execute(query))
    return found


def test_the_worked_example(small):
    """34 by CPU, 13 by memory and 22 slots give 13."""
    found = row(small, "100, 1024, cpu_limit_millicores := 400, memory_limit_mib := 2048")
    expected = {
        "pods_per_node": 13,
        "nodes": 1,
        "limited_by": "memory",
        "usd_per_pod_hour": 0.02,
        "usd_per_month": 189.8,
        "cpu_efficiency": 1300 / 3400,
        "memory_efficiency": 1,
        "cpu_overcommitment": 1.3,
        "memory_overcommitment": 1.625,
        "fit_score": (32.5 + 81.25) / 2,
        "reserved_share": (0.15 + 0.1875) / 2,
        "unused_share": (0.525 + 0) / 2,
    }
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("arguments", "pods_per_node", "nodes", "limited_by"),
    [
        ("1000, 1", 3, 1, "cpu"),
        ("0, 0", 22, 1, "pods"),
        ("null, null, memory_limit_mib := 4096", 3, 1, "memory"),
        ("100, 1024, replicas := 27", 13, 3, "memory"),
        ("100, 1024, replicas := 26, min_nodes := 5", 13, 5, "memory"),
        ("0, 512, agents := 2, agent_memory_mib := 4096", 18, 1, "memory"),
        ("0, 1536", 8, 1, "memory"),
        ("0, 1536, low_memory := false", 9, 1, "memory"),
    ],
)
def test_pods_and_nodes(small, arguments, pods_per_node, nodes, limited_by):
    found = row(small, arguments)
    assert (found["pods_per_node"], found["nodes"]) == (pods_per_node, nodes)
    assert found["limited_by"] == limited_by


@pytest.mark.parametrize(
    ("profile", "cpu", "mib", "pods"),
    [("eks", 150, 0, 2), ("gke", 236, 395, 4), ("aks", 335, 526, 6)],
)
def test_the_platforms_daemonsets(small, profile, cpu, mib, pods):
    found = row(small, f"1, 1, profile := '{profile}'")
    assert found["available_cpu_millicores"] == 3400 - cpu
    assert found["available_memory_bytes"] == 13 * GI - mib * MI
    assert found["available_pods"] == 22 - pods
    assert (
        row(small, f"1, 1, profile := ['{profile}'], platform_pods := false")["available_pods"]
        == 22
    )


def test_a_type_that_cannot_hold_the_pod_says_why(small):
    assert row(small, "0, 4096, memory_limit_mib := 8192", "cheap")["pods_per_node"] == 3
    refused = row(small, "0, 15360", "cheap")
    assert (refused["nodes"], refused["usd_per_month"]) == (None, None)
    assert refused["reason"] == "Insufficient memory"
    assert refused["reason_code"] == "insufficient_memory"
    assert row(small, "0, 0, agents := 22")["reason"] == "Too many pods"
    assert row(small, "0, 0, gpus := 1", "slice")["reason"] == "Insufficient gpus"
    assert row(small, "0, 0, gpus := 1", "card")["limited_by"] == "gpus"


def test_a_type_that_the_zone_lacks_is_left_out_with_the_reason(small):
    """LeanerCloud/AutoSpotting#25"""
    assert row(small, "1, 1, zone := 'use1-az1'")["nodes"] == 1
    for zones in ("use1-az2", "use1-az1,use1-az2"):
        refused = row(small, f"1, 1, zone := '{zones}'")
        assert (refused["nodes"], refused["reason"]) == (
            None,
            "Not offered in zone use1-az2 of us-east-1",
        )
        assert refused["reason_code"] == "not_in_zone"


def test_a_plan_and_a_platforms_fee():
    connection = catalogue(("four", 4, 16, (3400, 13 * 1024, 22), 0.26, {}))
    connection.execute("""
        insert into rates (cloud, instance_type, region, os, plan, term_years, payment,
            effective_usd_per_hour)
        select 'aws', 'four', 'us-east-1', 'linux', 'reserved_standard', *
        from (values (1, 'no_upfront', 0.2), (1, 'all_upfront', 0.18));
        insert into node_fees (cloud, instance_type, region, profile, usd_per_hour)
        values ('aws', 'four', 'us-east-1', 'eks', 0.03)
    """)

    def hourly(arguments):
        return float(row(connection, f"1, 1, {arguments}")["usd_per_hour"])

    assert hourly("pricing := 'on-demand'") == 0.26
    assert hourly("pricing := '1yr'") == 0.2
    assert hourly("pricing := 'reserved_standard:1:all_upfront'") == 0.18
    assert hourly("profile := 'eks'") == 0.29
    assert hourly("profile := 'eks', pricing := '1yr'") == 0.23
    unsold = row(connection, "1, 1, pricing := '3yr'")
    assert (unsold["usd_per_month"], unsold["unpriced_reason"]) == (
        None,
        "No price is published under 3yr.",
    )


def test_neither_a_burstable_nor_an_unpriced_type_comes_first(small):
    order = small.execute("select instance_type from fit(100, 1024)").fetchall()
    assert [name for (name,) in order] == ["four", "card", "cheap", "slice"]


@given(
    st.builds(
        SinglePod,
        cpu=st.integers(0, 4000),
        memory=st.integers(0, 15 * GI),
        memory_limit=st.sampled_from([0, 16 * GI]),
        gpus=st.sampled_from([0, 0, 0, 1]),
        replicas=st.none() | st.integers(1, 500),
    ),
    st.builds(
        NodeFilter,
        profiles=st.sampled_from([(), ("gke",)]),
        agents=st.lists(st.tuples(st.integers(0, 2000), st.integers(0, GI)), max_size=2).map(tuple),
        zones=st.sampled_from([(), ("use1-az1",)]),
        min_nodes=st.integers(1, 4),
        include=st.just(("burstable", "unpriced", "unfit")),
    ),
)
def test_the_macro_and_the_packer_agree_on_one_shape(small, pod, choice):
    listed = small.execute(f"select {', '.join(PlatformDaemon._fields)} from platform_daemonsets")
    daemons = [PlatformDaemon(*each) for each in listed.fetchall()]
    rules = PoolRules(daemons, min_nodes=choice.min_nodes, zones=choice.zones)
    sizer = PoolSizer([pod.workload()], rules)
    ranker = Ranker(sizer, choice, is_one_shape=True, fills_nodes=pod.replicas is None)
    sized = ranker.rank(read_offers(small, choice)).sized
    packed = [each.to_record() for each in fit_rows(small, sized, pod, "")]
    arguments = choice.arguments() | {
        "memory_limit_mib": pod.memory_limit / MI or None,
        "gpus": pod.gpus,
        "replicas": pod.replicas,
        "min_nodes": choice.min_nodes,
    }
    call = f"from fit({pod.cpu}, $memory, {', '.join(f'{name} := ${name}' for name in arguments)})"
    listed = database.records(small.execute(call, arguments | {"memory": pod.memory / MI}))
    by_type = {each["instance_type"]: each for each in listed}
    assert len(packed) == len(listed)
    for ours in packed:
        macros = by_type[ours["instance_type"]]
        assert {name: ours[name] for name in macros} == plain(macros)
        if ours["nodes"] and ours["usd_per_hour"]:
            parts = [ours[f"{part}_usd_per_month"] for part in ("used", "reserved", "unused")]
            assert min(parts) >= 0
            assert sum(parts) == pytest.approx(float(ours["usd_per_hour"]) * 730 * ours["nodes"])


@pytest.mark.parametrize("by_efficiency", [False, True])
def test_packing_only_the_contenders_gives_the_same_best(by_efficiency):
    rng = random.Random(7)
    sizes = [(rng.randint(2, 16), rng.randint(8, 64), rng.choice([8, 30, 110])) for _ in range(25)]
    connection = catalogue(
        *(
            (f"t{n}", v, g, (v * 950, g * 900, pods), round(v * 0.03 + g * 0.004, 3), {})
            for n, (v, g, pods) in enumerate(sizes)
        )
    )
    for _ in range(8):
        workloads = [
            Workload(
                ("Job", "", str(n)),
                rng.randint(1, 30),
                rng.randint(1, 1800),
                rng.randint(1, 6 * GI),
            )
            for n in range(6)
        ]
        ranker = Ranker(PoolSizer(workloads, PoolRules()), NodeFilter(), by_efficiency)
        offers = read_offers(connection, NodeFilter())
        some, every = (
            in_order(
                fit_rows(connection, ranker.rank(offers, limit).sized, None, ""),
                "efficiency" if by_efficiency else "cost",
            )
            for limit in (3, 0)
        )
        assert some[:3] == every[:3]
