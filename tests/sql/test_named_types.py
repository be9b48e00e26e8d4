"""GCP's custom types, and N1 with GPUs. Rates and limits are Google's, for us-central1."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.common import database
from catalog.common.errors import InputError
from catalog.nodes import lookup, measured, named_types, own
from catalog.pipeline.archive.records import Unit
from tools.replies import gcp_accelerator, gcp_sku, gcp_type, gcp_zone

HERE = "us-central1"
A, B = ZONES = ("us-central1-a", "us-central1-b")
RATES = {
    "N2 Custom Instance Core": 0.033174,
    "N2 Custom Instance Ram": 0.004446,
    "N2 Custom Extended Instance Ram": 0.00955,
    "Spot Preemptible N2 Custom Instance Core": 0.008,
    "N2 Instance Core": 0.031611,
    "N2 Instance Ram": 0.004237,
    "Custom Instance Core": 0.033174,
    "Custom Instance Ram": 0.004446,
    "N1 Predefined Instance Core": 0.031611,
    "N1 Predefined Instance Ram": 0.004237,
    "Nvidia Tesla T4 GPU": 0.35,
}


def sku(part, usd, usage="OnDemand"):
    unit = "GiBy.h" if "Ram" in part else "h"
    return gcp_sku(part, f"{part} running in Americas", [HERE], usd, unit, usage)


@pytest.fixture(scope="module")
def release(modelled):
    shapes = {"n2-standard-2": 2, "n2-standard-8": 8, "n1-standard-4": 4, "n1-standard-64": 64}
    shapes |= {f"{series}-standard-2": 2 for series in ("e2", "n2d", "n4", "n4a", "n4d")}
    types = [gcp_type(name, zone, v, v * 3840) for name, v in shapes.items() for zone in ZONES]
    skus = [sku(*rate) for rate in RATES.items()]
    skus.append(sku("Commitment v1: N2 Cpu", 0.019915, "Commit1Yr"))
    skus.append(sku("Commitment v1: N2 Ram", 0.002669, "Commit1Yr"))
    rows = {
        Unit("gcp", "regions"): [{"name": HERE}],
        Unit("gcp", "zones"): [gcp_zone(zone, HERE) for zone in ZONES],
        Unit("gcp", "machine_types"): [*types, gcp_type("n2-standard-32", A, 32, 131072)],
        Unit("gcp", "accelerator_types"): [
            gcp_accelerator("nvidia-tesla-t4", A, 4),
            gcp_accelerator("nvidia-tesla-t4", B, 1),
            gcp_accelerator("nvidia-tesla-v100", A, 8),
        ],
        Unit("gcp", "skus"): skus,
    }
    macros = ("named_shapes()", "named_rates()", "node_terms()")
    return modelled(rows, ("prices", "nodes", "fees", *macros))


@pytest.fixture
def db(release):
    """Temporary views belong to one connection."""
    return release.cursor()


def rows_of(db, name, query):
    name = lookup.find_type(db, name)["instance_type"]
    return db.execute(f"{query} where instance_type = ? order by all", [name]).fetchall()


def rates(db, name):
    query = "select concat_ws(':', plan, term_years), effective_usd_per_hour from rates"
    return dict(rows_of(db, name, query))


def test_a_custom_type_has_the_shape_of_its_name(db):
    found = lookup.find_type(db, " N2-Custom-12-32768 ")
    expected = {"instance_type": "n2-custom-12-32768", "vcpus": 12, "memory_mib": 32768}
    expected |= {"cores": 6, "family": "n2", "gpus": 0, "network_gbps": 16, "shape_source": "name"}
    assert found.items() >= expected.items()
    node = lookup.listed_node(db, found, "gke-136")
    assert node["allocatable_cpu_millicores"] == 11900


def test_a_custom_type_is_priced_from_the_custom_skus(db):
    on_demand = 8 * 0.033174 + 32 * 0.004446
    assert rates(db, "n2-custom-8-32768") == pytest.approx(
        {
            "on_demand": on_demand,
            "sustained_use": on_demand * 0.8002,
            "flexible_commitment:1": on_demand * 0.72,
            "flexible_commitment:3": on_demand * 0.54,
            "committed_use:1": (8 * 0.019915 + 32 * 0.002669) * 1.05,
        }
    ), "and spot, which lacks the RAM's rate, is no partial sum"


def test_extended_memory_has_its_own_rate_and_no_commitment(db):
    on_demand = 2 * 0.033174 + 16 * 0.004446 + 16 * 0.00955
    expected = {"on_demand": on_demand, "sustained_use": on_demand * 0.8002}
    assert rates(db, "n2-custom-2-32768-ext") == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "usd"),
    [
        ("n1-standard-4+1xT4", 0.54),
        ("n1-standard-4+2xt4", 0.89),
        ("custom-4-8192+1xT4", 4 * 0.033174 + 8 * 0.004446 + 0.35),
        ("n1-custom-4-8192", 4 * 0.033174 + 8 * 0.004446),
    ],
)
def test_n1(db, name, usd):
    ((price,),) = rows_of(db, name, "select on_demand_usd_per_hour::double from prices")
    assert price == pytest.approx(usd, abs=1e-5)
    assert rates(db, name)["sustained_use"] == pytest.approx(usd * 0.7, abs=1e-5)


def test_attached_cards_are_hardware(db):
    found = lookup.find_type(db, "n1-standard-4+2xt4")
    expected = {"instance_type": "n1-standard-4+2xT4", "gpus": 2, "gpu_model": "T4"}
    assert found.items() >= (expected | {"accelerator_memory_gib": 16}).items()


def test_a_part_without_a_rate_leaves_no_price(db):
    query = "select on_demand_usd_per_hour, unpriced_reason from prices"
    assert rows_of(db, "n1-standard-4+1xV100", query) == [(None, "no rate for one of its parts")]


@pytest.mark.parametrize(
    ("name", "zones"),
    [
        ("n2-custom-8-8192", [A, B]),
        ("n2-custom-10-8192", [A]),
        ("n2-custom-36-18432", []),
        ("n1-standard-4+1xT4", [A, B]),
        ("n1-standard-4+2xT4", [A]),
        ("n1-standard-4+1xP4", []),
    ],
)
def test_zones(db, name, zones):
    assert [zone for (zone,) in rows_of(db, name, "select zone from offerings")] == zones


def test_googles_examples_of_valid_types(db):
    names = "n4a-custom-5-14336 n4d-custom-32-16384 n4-custom-36-73728 n2d-custom-2-7168"
    names += " n2-custom-36-18432 e2-custom-32-16384 custom-32-29696 custom-1-1024"
    assert named_types.attach_possible(db, names.split()) == {}
    assert len(db.execute("from instance_types where shape_source = 'name'").fetchall()) == 8


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("n2-custom-34-34816", "36 to 128 in steps of 4"),
        ("n2d-custom-34-34816", "16 to 96 in steps of 16"),
        ("custom-3-4096", "4 to 96 in steps of 2"),
        ("n4-custom-2-512", "at least 4096 MiB"),
        ("n2-custom-8-32", "in MiB, and must be a multiple of 256"),
        ("n2-custom-2-32768", "at most 16384 MiB, or more if it ends in -ext"),
        ("n2-custom-2-999936-ext", "at most 884736 MiB"),
        ("e2-custom-2-32768-ext", "no extended memory"),
        ("c3-custom-4-8192", "custom types of e2, n1"),
        ("n2-custom-8-99999999999999999999", "n2-custom-VCPUS-MIB"),
        ("n2-standard-8+1xT4", "only to n1"),
        ("n1-standard-4+1xA100", "P100, P4, T4, V100"),
        ("n1-standard-4+3xT4", "one of 1, 2, 4"),
        ("n1-standard-64+2xT4", "at most 48 vCPUs and 312 GiB"),
        ("n1-standard-5+1xT4", "lists no n1-standard-5"),
        ("n1-standard-4+T4'; --", r"n1-standard-4\+1xT4"),
    ],
)
def test_what_google_would_refuse_is_refused_with_the_cause(db, name, cause):
    with pytest.raises(InputError, match=cause):
        lookup.find_type(db, name)


@given(
    st.lists(st.from_regex(r"(n2-|n1-|)custom-\d{1,5}-\d{1,12}(-ext)?(\+\d+xT4)?", fullmatch=True))
)
def test_a_name_is_added_or_has_a_problem(release, names):
    db = release.cursor()
    database.load(db, "asked", {"name": "varchar"}, [{"name": name} for name in set(names)])
    found = db.execute("select name, coalesce(problem, model_type) from named_shapes('asked')")
    assert sorted(name for name, verdict in found.fetchall() if verdict) == sorted(set(names))


def test_only_what_is_named_is_added_and_only_once(db):
    count = "select count(*) from instance_types"
    ((before,),) = db.execute(count).fetchall()
    for names in (["n2-custom-*", "n2-standard-8"], ["custom-2-2048"], ["CUSTOM-2-2048"]):
        named_types.attach(db, names)
    named_types.attach(db, ["n1-standard-4+1xT4", "n1-standard-4+1xt4"])
    assert db.execute(count).fetchall() == [(before + 2,)]
    assert not db.execute(
        "select instance_type, profile from nodes group by all having count(*) > 1"
    ).fetchall()


def test_beside_a_users_machines_and_measurements(db, tmp_path):
    (tmp_path / "machines.csv").write_text("name,vcpus,memory_gib\ncustom-box,8,32\n")
    measured.save({("gcp", "n2-custom-8-16384"): 16380004})
    own.attach(db, tmp_path / "machines.csv")
    node = lookup.listed_node(db, lookup.find_type(db, "n2-custom-8-16384"), "gke-136")
    assert (node["capacity_memory_kib"], node["capacity_source"]) == (16380004, "measured")
    assert node["allocatable_memory_kib"] == 13591652
    assert lookup.find_type(db, "custom-box")["cloud"] == "own"
