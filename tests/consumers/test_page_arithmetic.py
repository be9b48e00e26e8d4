"""The page's copy of the formulas, run against the originals."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.common import quantity
from catalog.common.database import literal, records
from catalog.common.errors import InputError
from catalog.pipeline.publishing import vectors
from catalog.planning.packing.bin_packing import Demand, Shape, node_count, pack
from catalog.planning.resources import Resources
from tests.consumers.page_modules import about


def published(release, name):
    return json.loads(release.file(f"json/{name}.json").read_bytes())


def check_nodes(js, cases, rules):
    answers = js("nodes", cases, rules)
    for case, answer in zip(cases, answers, strict=True):
        assert answer == case["expected"], case


def check_plans(js, cases):
    answers = js("plans", cases)
    for case, answer in zip(cases, answers, strict=True):
        expected = case["expected"]
        assert {name: answer[name] for name in expected} == about(expected), case


def test_the_published_vectors_hold(js, sample):
    cases, rules = published(sample, "vectors"), published(sample, "profiles")
    assert {case["profile"] for case in cases["nodes"]} == {p["profile"] for p in rules["profiles"]}
    assert {case["expected"]["limited_by"] for case in cases["fits"]} == {"cpu", "memory", "pods"}
    assert len(cases["packings"]) == 40
    check_nodes(js, cases["nodes"], rules)
    check_plans(js, cases["fits"] + cases["packings"])


def test_the_vectors_agree_with_worked_examples(sample):
    found = {
        (case["profile"], *map(case["machine"].get, ("vcpus", "memory_mib", "max_pods"))): (
            case["expected"]["kube_reserved_cpu_millicores"],
            case["expected"]["kube_reserved_memory_kib"] / 1024,
        )
        for case in published(sample, "vectors")["nodes"]
    }
    assert found["eks-al2023", 2, 8192, 110] == (70, 574)
    assert found["eks-bottlerocket", 2, 8192, 110] == (70, 1465)
    assert found["gke-136", 4, 16384, 256] == (480, 2623)
    assert found["aks-128", 3, 7168, 30] == (120, 1638)


def test_random_machines_get_the_reservations_of_the_sql(js, sample):
    rng, rules = random.Random(6), published(sample, "profiles")
    machines = [
        {
            "profile": profile["profile"],
            "vcpus": rng.choice([rng.randint(1, 9), rng.randint(1, 600)]),
            "memory_mib": (mib := int(2 ** rng.uniform(7, 24))),
            "capacity_memory_kib": mib * rng.randint(900, 1023) if profile["cloud"] else None,
            "max_enis": rng.choice([None, rng.randint(1, 15)]),
            "ipv4_per_eni": rng.randint(2, 50),
            "hypervisor": rng.choice(["nitro", "xen"]),
            "max_pods": rng.choice([None, rng.randint(1, 512)]),
        }
        for profile in rules["profiles"] * 100
    ]
    labelled = json.dumps([machine | {"label": at} for at, machine in enumerate(machines)])
    types = json.dumps([vectors.MACHINE | {"profile": "varchar", "label": "varchar"}])
    rows = sample.connect().execute(f"""
        with drawn as (
            select unnest(from_json({literal(labelled)}, {literal(types)}), recursive := true)
        )
        select {", ".join(vectors.TERMS)} from node_terms('drawn') order by label::integer
    """)
    cases = [
        {"profile": machine["profile"], "machine": machine, "expected": row}
        for machine, row in zip(machines, records(rows), strict=True)
    ]
    check_nodes(js, cases, rules)


def test_random_mixes_pack_as_in_python(js):
    """Round sizes, so that shares tie and the order among equals matters."""
    rng, cases = random.Random(6), []
    for _ in range(1000):
        room = Resources(
            rng.choice([4000, 7910]), rng.choice([8, 29]) << 30, rng.choice([5, 27, 110]), 2
        )
        groups = [
            (
                Shape(
                    cpu=250 * rng.randint(0, rng.choice([2, 16])),
                    memory=rng.randint(0, rng.choice([2, 16])) << 29,
                    gpus=int(rng.random() < 0.05),
                ),
                rng.randint(1, rng.choice([3, 200])),
            )
            for _ in range(rng.randint(2, 20))
        ]
        demand = Demand(groups)
        cases.append(
            {
                "pods": [
                    {"cpu_millicores": s.cpu, "memory_bytes": s.memory, "gpus": s.gpus, "count": n}
                    for s, n in groups
                ],
                "node": dict(zip(vectors.NODE[2:], room, strict=True)),
                "expected": {
                    "nodes": node_count(pack(demand, room)),
                    "nodes_lower_bound": demand.lower_bound(room),
                    "limited_by": demand.limited_by(room),
                },
            }
        )
    check_plans(js, cases)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1", [100, 1]),
        ("1.1", [1100, 2]),
        ("400m", [400, 1]),
        ("1E3", [1_000_000, 1000]),
        ("1.5Gi", [None, 1_610_612_736]),
        ("129M", [None, 129_000_000]),
        *(
            (wrong, [None, None])
            for wrong in ("512MB", "1K", "1mi", "0,5", "-1", ".", "1e3Ki", "1E")
        ),
    ],
)
def test_quantities_follow_kubernetes(js, text, expected):
    assert js("quantities", text) == expected


def test_quantities_are_read_as_on_the_command_line(js):
    def ours(parse, text, most):
        try:
            return amount if (amount := parse(text)) <= most else None
        except InputError:
            return None

    @given(st.from_regex(r"\+?[0-9]{0,4}\.?[0-9]{0,5}([KMG]i|[numkKM]|e-?[0-9])?", fullmatch=True))
    def agree(text):
        expected = [ours(quantity.millicores, text, 10**9), ours(quantity.byte_count, text, 2**50)]
        assert js("quantities", text) == expected

    agree()
