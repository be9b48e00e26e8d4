"""The page's copy of the rules for GCP's custom types, against the release's macros."""

import json
import random

import pytest

from catalog.common.database import records
from catalog.nodes import named_types
from catalog.pipeline.publishing.vectors import TERMS

FAMILIES = ("e2-", "n1-", "", "n2-", "n2d-", "n4-", "n4a-", "c3-")
# The page takes these from the listed type that the custom one is modelled on.
BORROWED = ("disk_gib", "allocatable_ephemeral_bytes", "max_volumes", "max_pods_reason")


def drawn_names(count):
    rng = random.Random(0)
    for _ in range(count):
        vcpus = rng.choice([1, 2, 3, 4, 6, 8, 16, 34, 48, 96])
        mib = vcpus * rng.choice([256, 1024, 2048, 4096, 6656, 8192, 12288]) + rng.choice(
            [0] * 9 + [1]
        )
        yield f"{rng.choice(FAMILIES)}custom-{vcpus}-{mib}{rng.choice(['', '', '-ext'])}"


def test_shapes_nodes_and_rates_are_those_of_sql(js, release):
    names = sorted(set(drawn_names(120)))
    ours = js("custom", release.releases.store.local, names)
    with release.connect() as connection:
        refused = named_types.attach_possible(connection, names)
        mine = "where instance_type like '%custom-%'"
        nodes = records(connection.execute(f"from nodes {mine}"))
        rates = records(connection.execute(f"from rates {mine}"))

    assert {name for name, found in ours.items() if "refusal" in found} == set(refused)
    assert 20 < len(refused) < len(names) - 20
    listed = {}
    for each in json.loads(release.file("json/index.json").read_bytes())["clouds"][2]["profiles"]:
        listed[each["profile"]] = json.loads(release.file(f"json/{each['path']}").read_bytes())
    for node in nodes:
        found, columns = ours[node["instance_type"]], listed[node["profile"]]["columns"]
        at = columns["instance_type"].index(found["model"])
        shown = {name: columns[name][at] for name in BORROWED} | found["nodes"][node["profile"]]
        compared = (*TERMS, *BORROWED, "unsupported_reason")
        assert {name: shown[name] for name in compared} == {name: node[name] for name in compared}
    assert {
        (name, region, rate["plan"], rate["term_years"]): rate["usd"]
        for name, found in ours.items()
        for region, some in found.get("rates", {}).items()
        for rate in some
    } == pytest.approx(
        {
            (r["instance_type"], r["region"], r["plan"], r["term_years"]): r[
                "effective_usd_per_hour"
            ]
            for r in rates
        }
    )
    assert len(rates) > (10 if release.is_sample else 50)  # The sample has one region.
