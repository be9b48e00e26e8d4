"""`--pricing`, and the prices that `catalog show` prints."""

import json
import re

import duckdb
import pytest

from catalog.common import models
from catalog.common.errors import InputError
from catalog.nodes.pricing import checked


@pytest.fixture(scope="module")
def plans():
    connection = duckdb.connect()
    models.run(connection, ["plans"])
    return connection


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        *((typed, "on-demand") for typed in ("on-demand", "On Demand", "on_demand", "OnDemand")),
        *((typed, "3yr") for typed in ("3yr", " 3 years", "3-Year", "3y", "3")),
        ("SPOT", "spot"),
        ("sustained-use", "sustained_use"),
        ("reserved:1yr", "reserved:1"),
        ("Savings-Plan-Compute : 3 : All Upfront", "savings_plan_compute:3:all_upfront"),
    ],
)
def test_any_spelling_gives_one_value(plans, typed, value):
    assert checked(plans, typed) == value


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "Give on-demand, spot, 1yr, 3yr"),
        ("2yr", "'2yr' is not known"),
        ("comitted_use:1", "Did you mean committed_use"),
        ("reserved", "needs a term of 1 or 3 years"),
        ("reserved:5", "needs a term"),
        ("reserved:1:monthly", "Give no_upfront, partial_upfront, all_upfront"),
        ("reserved:1:no_upfront:x", "is not known"),
        ("spot:1", "has no term"),
        ("x'); drop table plans; --", "is not known"),
    ],
)
def test_a_wrong_value_names_its_cause(plans, typed, message):
    with pytest.raises(InputError, match=message):
        checked(plans, typed)


def cells(text, start):
    return re.search(rf"(?m)^{start} .*", text)[0].split()[1:]


def test_plans_stand_side_by_side_with_their_saving_and_break_even(run):
    """Three years of m5.large cost $949 up front, against $2,523 on demand."""
    text = run("show", "m5.large")
    assert cells(text, "on-demand") == ["0.096000", "70.08", "0.188000"]
    assert cells(text, "reserved_standard:3:all_upfront") == [
        "0.036111",
        "26.36",
        "949.00",
        "62%",
        "38%",
    ]
    assert cells(text, "spot") == ["0.043660", "31.87", "55%"]
    assert "Spot is the price in the region's cheapest zone." in text


def test_pricing_chooses_what_a_core_costs(run):
    """Google's three years of n2-standard-4 cost $0.0874 an hour, and GKE leaves 3.92 cores."""
    text = run("show", "n2-standard-4", "--pricing", "3yr")
    *_, usd, per_core, _, per_work, plan = cells(text, "us-east1")
    assert float(per_work) == pytest.approx(0.087412 / (4 * 0.88), rel=1e-3)
    assert (float(usd), float(per_core)) == pytest.approx((0.087412, 0.0223), rel=1e-3)
    assert plan == "committed_use"
    assert "not sold under 1yr" in run("show", "d4s_v5", "--pricing", "1 year")


def test_auto_modes_fee_is_in_the_price_but_not_in_the_break_even(run):
    text = run("show", "m5.large", "--profile", "eks-auto")
    assert cells(text, "us-east-1")[:2] == ["0.10752", "0.05518"]
    assert cells(text, "reserved_standard:3:all_upfront")[-2:] == ["56%", "38%"]


def test_with_pricing_json_and_csv_carry_the_price(run):
    asked = ("show", "m5.large", "--pricing", "reserved_standard:3:all_upfront", "--format")
    (price,) = json.loads(run(*asked, "json"))["prices"]
    assert (price["region"], price["upfront_usd"]) == ("us-east-1", 949)
    assert price["usd_per_hour"] == pytest.approx(949 / 26280)
    assert ",us-east-1,reserved_standard,3,all_upfront," in run(*asked, "csv")


def test_pricing_needs_a_type(run):
    with pytest.raises(InputError, match="`pricing=` needs an instance type"):
        run("show", "--capacity-cpu", "4", "--capacity-memory", "16Gi", "--pricing", "spot")


def test_a_region_by_its_display_name(run):
    assert cells(run("show", "m5.large", "--region", "US East (N. Virginia)"), "us-east-1")
    with pytest.raises(InputError, match="this release has no region 'atlantis'"):
        run("show", "m5.large", "--region", "Atlantis")
