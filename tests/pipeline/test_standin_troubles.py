"""The stand-in clouds' troubles, in one region of AWS and Azure, and all of GCP's."""

import json
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.fakes import nights
from tests.support import shared

pytestmark = [pytest.mark.standins, pytest.mark.slow]

REGIONS = ["us-east-1", "us-east1", "eastus"]
KEPT = [
    "select * exclude (scraped_at, is_stale) from rates order by all",
    "from instance_types order by all",
    "from offerings order by all",
    "from rate_history order by all",
]


@pytest.fixture
def standins(clock, monkeypatch):
    monkeypatch.setenv("CATALOG_TIMEOUT_SECONDS", "120")

    @contextmanager
    def serving(*troubles):
        command = [sys.executable, shared("clouds/serve"), *["--trouble"][: len(troubles)]]
        with subprocess.Popen([*command, *troubles], stdout=subprocess.PIPE) as server:
            try:
                for name, value in json.loads(server.stdout.readline()).items():
                    monkeypatch.setenv(name, value)
                yield
            finally:
                server.terminate()

    return serving


def kept():
    """Less the times that follow from a price's being stated again."""
    undated = "columns(lambda name: name not similar to '.*(stated|stale|expires)_at')"
    return [nights.query(f"select {undated} from ({query})") for query in KEPT]


def test_faults_change_nothing_and_real_changes_need_no_person(standins, later):
    with standins():
        assert nights.night(regions=REGIONS).doubts == []
    before = kept()
    prices = "azure-price=Standard_D96as_v5:0.01", "azure-price=Standard_D4s_v5:1e9"
    shapes = "absurd-vcpus", "absurd-memory", "few-addresses", "memory-unit"
    with standins("lost-rows", *prices, *shapes):
        later(1)
        assert nights.night(regions=REGIONS).is_incomplete
    assert kept() == before
    pods = "select max_pods from nodes where instance_type = 'm5.large' and profile = 'eks-al2023'"
    assert nights.query(pods) == [(29,)]

    with standins("retired", "price-cut"):
        for day, regions in (2, REGIONS), (3, ["us-east1"]):
            later(day)
            nights.night(regions=regions)
            assert nights.query("select distinct cloud from doubts") == [("gcp",)]
            assert nights.price("n2-standard-8", "us-east1") == 0.388472
        later(4)
        assert nights.night(["gcp"]).doubts == []
    assert nights.price("n2-standard-8", "us-east1") == pytest.approx(0.388472 * 0.6, rel=1e-6)
    assert nights.price("n2d-standard-8", "us-east1") == "no row"


def test_a_first_release_publishes_no_placeholder_and_takes_the_correction_at_once(standins):
    with standins("azure-price"):
        assert not nights.night(["azure"], ["eastus"]).is_incomplete
    assert (
        nights.query(
            "from rates where instance_type = 'Standard_D96as_v5' and effective_usd_per_hour < 0.1"
        )
        == []
    )
    with standins():
        assert nights.night(["azure"], ["eastus"]).doubts == []
    assert nights.price("Standard_D96as_v5", "eastus") == 4.128


def test_without_an_account_lost_rows_are_stale_for_the_night(standins, later):
    def night():
        return nights.night(["azure"], ["northeurope"], public=True)

    with standins():
        night()
    before = kept()
    with standins("lost-rows=1:northeurope"):
        later(1)
        assert night().is_incomplete
    assert kept() == before
    lost = "select instance_type from doubts where reason = 'no_longer_listed'"
    assert nights.query(
        f"select distinct is_stale from prices where instance_type in ({lost})"
    ) == [(True,)]


def test_a_wrong_first_shape_is_mended_by_the_third_night_of_the_true_one(standins, later):
    memory = "select memory_mib from instance_types where instance_type = 'e2-standard-8'"
    with standins("gcp-memory"):
        nights.night(["gcp"], ["us-central1"])
    assert nights.query(memory) == [(65536,)]
    with standins():
        for day in (1, 2, 3):
            later(day)
            assert nights.night(["gcp"], ["us-central1"]).is_incomplete == (day < 3)
            assert nights.query(memory) == [(32768,)]
            assert nights.price("e2-standard-8", "us-central1") > 0
    # Google's price page
    assert nights.price("e2-standard-8", "us-central1") == pytest.approx(0.268046, rel=1e-5)
    assert nights.query("from doubts") == []


def test_a_weeks_real_changes_raise_no_lasting_doubt(standins, later):
    """That week added 24 prices. Going back loses them, as another week's change could."""
    with standins("week-earlier"):
        nights.night(["gcp"], public=True)
    with standins():
        assert nights.night(["gcp"], public=True).doubts == []
    assert nights.query("from changes where kind = 'price_added'")
    with standins("week-earlier"):
        for day in (0, 1, 2):
            later(day)
            summary = nights.night(["gcp"], public=True)
    assert summary.doubts == []
