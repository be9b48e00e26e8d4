"""The traps of GCP's second-hand files. The prices are Google's for us-central1, or else round."""

import csv
import gzip

import pytest
import yaml

import catalog
from catalog.pipeline.archive.records import Unit
from catalog.pipeline.sources.gcp import public_prices, public_types
from tests.fakes.gcp_public import HEADER
from tests.sql.priced import TARGETS, cluster_fees, disk, near, plans
from tests.support import shared

HERE, THERE = "us-central1", "asia-southeast3"
OFFERED = f"""{HEADER}
n2-standard-4;4;False;16.00;;{HERE}
e2-micro;2;True;1.00;;{HERE}
f1-micro;1;True;0.60;;{HERE}
c4a-standard-4;4;False;16.00;;{HERE}
c4-standard-4-lssd;4;False;15.00;;{THERE}
g2-standard-24;24;False;96.00;;{HERE}
g4-standard-12;12;False;45.00;;{HERE}
h4d-highmem-192-lssd;192;False;1488.00;;{HERE}
m2-ultramem-208;208;False;5888.00;;{HERE}
n1-ultramem-40;40;False;961.00;DEPRECATED;{HERE}
a4x-highgpu-4g;140;False;884.00;;{HERE}
ct6e-standard-8t;360;False;1440.00;;{HERE}
ct3-hightpu-4t;96;False;340.00;;{HERE}
g9-standard-8;8;False;32.00;;{HERE}
"""
N2 = {
    "hour": 0.194236,
    "hour_spot": 0.09212,
    "month": 113.462182456,
    "month_1y": 89.32572,
    "month_3y": 63.81076,
}
MACHINES = {
    "n2-standard-4": {"cpu": 4, "cost": {HERE: N2, THERE: N2}},
    "custom-example": {"cpu": 4, "cost": {HERE: N2}},
    "e2-micro": {"cpu": 0.25, "cost": {HERE: {"hour": 0.008376427500001}}},
    "f1-micro": {"cpu": 1, "cost": {HERE: {"hour": 0.0076, "month": 3.8836, "month_1y": 3.8836}}},
    "c4a-standard-4": {"cpu": 4, "cost": {HERE: {"hour": 0.1796, "hour_spot": None}}},
    "c4-standard-4-lssd": {"cpu": 4, "local-ssd": 375, "cost": {THERE: N2}},
    "g2-standard-24": {"cpu": 24, "l4": 2},
    "g4-standard-12": {"cpu": 12, "rtx6000": 0.25, "cost": {HERE: N2}},
    "h4d-highmem-192-lssd": {"cpu": 192, "local-ssd": 3750, "cost": {HERE: {"hour": 9}}},
    "m2-ultramem-208": {"cpu": 208, "cost": {HERE: {"hour": 42.111936, "month_1y": 18_500}}},
}
LICENCES = {"n2-standard-4": 0.184, "e2-micro": 0.0115, "f1-micro": 0.023, "c4a-standard-4": 0.184}
STORAGE = {
    "balanced": {HERE: {"month": 0.1}},
    "balanced-replicated": {HERE: {"month": 0.2}},
    "ssd": {HERE: {"month": 0.17}},
    "local": {HERE: {"month": 0.073}, THERE: {"month": 0.084}},
    "local-c4": {THERE: {}},
}


def model(modelled, offered, pricing):
    pages = {
        Unit("gcp", "public_types"): public_types.read(offered).body,
        Unit("gcp", "public_prices"): public_prices.read(pricing).body,
    }
    return modelled(pages, (*TARGETS, "prices"))


@pytest.fixture(scope="module")
def tables(modelled):
    compute = {
        "instance": MACHINES,
        "license": {name: {"cost": {"windows": {"hour": usd}}} for name, usd in LICENCES.items()},
        "storage": {name: {"cost": cost} for name, cost in STORAGE.items()},
    }
    pricing = yaml.safe_dump({"about": {"timestamp": 1785391997}, "compute": compute})
    return model(modelled, OFFERED.encode(), pricing.encode())


def test_every_plan_of_one_type(tables):
    linux = {
        "on_demand": 0.194236,
        "spot": 0.09212,
        "sustained_use": 113.462182456 / 730,
        "committed_use:1": 0.122364,
        "committed_use:3": 0.087412,
        "flexible_commitment:1": 0.194236 * (1 - 0.28),
        "flexible_commitment:3": 0.194236 * (1 - 0.46),
    }
    assert plans(tables, "n2-standard-4") == near(linux)
    windows = {plan: usd + 0.184 for plan, usd in linux.items()}
    assert plans(tables, "n2-standard-4", "windows") == near(windows)


def test_what_is_priced_but_not_offered_is_left_out(row):
    assert row("n2-standard-4", THERE) is row("custom-example", HERE) is None


def test_a_flexible_commitment_takes_more_off_the_local_ssd(tables):
    ssd = 3750 * 0.073 / 730
    found = plans(tables, "h4d-highmem-192-lssd")["flexible_commitment:1"]
    assert found == near(0.83 * (9 - ssd) + 0.72 * ssd)


def test_windows_is_licensed_as_with_an_account(tables):
    assert plans(tables, "e2-micro", "windows")["on_demand"] == near(0.008376 + 2 * 0.046)
    assert plans(tables, "f1-micro", "windows")["on_demand"] == near(0.0306)
    assert plans(tables, "c4a-standard-4", "windows") == {}


@pytest.mark.parametrize(
    ("name", "region", "left", "reason"),
    [
        ("c4-standard-4-lssd", THERE, set(), "leaves out the local SSD"),
        ("g4-standard-12", HERE, set(), "13% too low"),
        ("m2-ultramem-208", HERE, {"on_demand", "sustained_use", "flexible_commitment:3"}, "M2's"),
        ("f1-micro", HERE, {"on_demand", "sustained_use"}, "Google sells none"),
    ],
)
def test_a_price_that_is_known_to_be_wrong_is_withheld(tables, row, name, region, left, reason):
    assert plans(tables, name).keys() == left
    found = row(name, region)
    assert reason in found["withheld_reason"]
    assert found["unpriced_reason"] == (None if left else found["withheld_reason"])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("e2-micro", {"vcpus": 2, "is_burstable": True, "on_demand_usd_per_hour": 0.008376428}),
        ("f1-micro", {"memory_mib": 614, "gpus": 0, "local_disk_gib": 0}),
        ("c4a-standard-4", {"architecture": "arm64"}),
        ("h4d-highmem-192-lssd", {"architecture": "amd64", "local_disks": 10}),
        ("g2-standard-24", {"gpus": 2, "gpu_model": "L4"}),
        ("g4-standard-12", {"gpus": 0.25}),
        ("a4x-highgpu-4g", {"gpus": 4, "gpu_model": "GB200", "architecture": "arm64"}),
        ("ct6e-standard-8t", {"gpus": 0, "accelerators": 8, "accelerator_kind": "tpu"}),
        ("ct3-hightpu-4t", {"accelerator_model": "TPU v3"}),
        ("g9-standard-8", {"gpus": None, "gpu_model": None, "accelerator_kind": "gpu"}),
        ("n1-ultramem-40", {"is_deprecated": True, "local_disk_gib": None}),
        ("n1-ultramem-40", {"unpriced_reason": "the second-hand price list lacks it"}),
    ],
)
def test_facts(row, name, expected):
    found = row(name, HERE)
    assert {column: found[column] for column in expected} == expected
    assert "second hand, from Nils Knieling" in found["unknown_reason"]


def test_disks_and_the_cluster_fee(tables):
    assert disk(tables, "gcp", HERE, "pd-balanced", 100) == 10
    assert disk(tables, "gcp", HERE, "hyperdisk-balanced", 100) is None
    ranked = "select boot_disk_ranking_usd_per_month('gcp', ?, 'hyperdisk-balanced', 100)"
    assert tables.execute(ranked, [HERE]).fetchall() == [(17,)]  # What Google charges for it.
    assert cluster_fees(tables, HERE)["standard"] == 0.1


def against_googles_page(connection):
    """The page's prices that we lack, by series, and those that differ from ours."""
    query = """select
        instance_type,
        concat_ws('_', regexp_replace(plan, '_use|_commitment', ''), term_years),
        effective_usd_per_hour
        from rates where region = 'us-central1' and os = 'linux'"""
    ours = {(name, plan): usd for name, plan, usd in connection.execute(query).fetchall()}
    lines = shared("clouds/recordings/gcp_price_page_us-central1.csv").read_text().splitlines()
    page = {
        (row["type"], plan): float(usd)
        for row in csv.DictReader(lines)
        for plan, usd in row.items()
        # Where a series has no such plan, the page repeats the on-demand price.
        if plan == "on_demand" or (plan != "type" and usd != row["on_demand"])
    }
    assert len(page) > 400
    lacking = {name.partition("-")[0] for name, _ in page.keys() - ours.keys()}
    differing = [key for key in page.keys() & ours.keys() if abs(ours[key] / page[key] - 1) > 1e-6]
    return lacking, differing


SLIP = ("c2d-highcpu-112", "committed_3")
"""The page repeats the one-year price there."""


@pytest.mark.standins
def test_the_recorded_files_agree_with_googles_page(modelled):
    offered, pricing = (
        gzip.decompress(shared(f"clouds/gcp/public/{name}.gz").read_bytes())
        for name in ("machinetyperegion.csv", "pricing.yml")
    )
    connection = model(modelled, offered, pricing)
    assert against_googles_page(connection) == ({"h4d", "m2"}, [SLIP])
    priced = "select count(distinct instance_type) from rates where plan = 'on_demand'"
    assert connection.execute(priced).fetchall()[0][0] >= 450


@pytest.mark.standins
def test_an_accounts_prices_agree_with_googles_page(full_home, monkeypatch):
    monkeypatch.setenv("CATALOG_HOME", str(full_home))
    with catalog.connect() as connection:
        assert against_googles_page(connection) == ({"h4d"}, [SLIP])  # The stand-in lacks H4D.
