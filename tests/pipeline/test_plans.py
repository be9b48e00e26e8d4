"""Commitments, Windows prices and fees go through the one mechanism of history and staleness."""

import pytest

from catalog.pipeline.archive.records import Unit
from catalog.releases.open import open_release
from tests.fakes import nights, world
from tools import replies

NEW_SOURCES = [
    *(f"aws/{name}" for name in ("windows_prices", "windows_spot", "savings_plans")),
    *(f"aws/{name}" for name in ("disk_prices", "public_disk_prices", "eks_prices")),
    *(f"azure/{name}" for name in ("reservations", "disk_prices", "aks_prices")),
    "aws/spot_advisor",
    "gcp/gke_skus",
]
CHARGES = """(
    select cloud, source, region, instance_type, plan, effective_usd_per_hour, is_stale from rates
    union all
    select cloud, source, region, instance_type, fee, effective_usd_per_hour, is_stale from fees
)"""
FIGURE = "effective_usd_per_hour"
FIGURES = f"select * exclude (is_stale) from {CHARGES} order by all"


def test_new_sources_that_never_answered_spoil_nothing(clouds):
    for scope in NEW_SOURCES:
        clouds.fail(scope, "deny")
    nights.night()
    assert open_release().facts["incomplete_units"] == 0
    assert (nights.price("m5.large", "us-east-1"), nights.stale_regions()) == (0.096, set())
    assert nights.query("from fees") == []


@pytest.mark.slow
def test_plans_arrive_quietly_then_change_and_are_carried_forward(first, clouds, later):
    world.add_plans(clouds.rows)
    later(1)
    nights.night()
    assert nights.query("from changes") == []

    clouds.rows[Unit("aws", "savings_plans", "us-east-1")][0]["rate"] = "0.069"
    clouds.rows[Unit("aws", "disk_prices")][0] = replies.aws_gp3("us-east-1", 0.073)
    later(2)
    nights.night()
    assert nights.query("select key, new from changes order by all") == [
        (f"aws/m5.large/us-east-1/linux/savings_plan_compute/1/no_upfront/{FIGURE}", "0.069"),
        (f"aws/us-east-1/disk/gp3/capacity/{FIGURE}", "0.0001"),
    ]
    history = """select effective_usd_per_hour, valid_to is null from rate_history
        where plan = 'savings_plan_compute' and term_years = 1 order by valid_from"""
    assert nights.query(history) == [(0.071, False), (0.069, True)]

    figures = nights.query(FIGURES)
    for scope in NEW_SOURCES:
        clouds.fail(scope, "deny")
    later(3)
    nights.night()
    assert (nights.query(FIGURES), nights.stale_regions()) == (figures, set())
    stale = nights.query(f"select distinct cloud || '/' || source from {CHARGES} where is_stale")
    without_rows = {"aws/spot_advisor", "aws/public_disk_prices"}  # The API's gp3 price leads.
    assert {name for (name,) in stale} == set(NEW_SOURCES) - without_rows
    assert nights.query("select distinct interruption_band from spot_prices order by all") == [
        ("5-10%",),
        (None,),
    ]
