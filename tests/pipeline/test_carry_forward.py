"""Failed units, staleness, and resuming."""

import errno
import os
import subprocess
import sys

import pytest

from catalog.common import locations
from catalog.common.errors import CatalogError
from catalog.pipeline.archive import lock
from catalog.pipeline.archive.records import Unit
from catalog.pipeline.request import RunRequest
from catalog.pipeline.run_plan import RunPlan
from tests.fakes import edits, nights
from tests.support import invoke


def test_one_dead_region_is_carried_forward_and_is_no_price_change(first, clouds, later):
    before = nights.query(nights.PRICES)
    later(1)
    clouds.fail("aws/prices/eu-west-1")
    summary = nights.night()
    assert nights.query(nights.PRICES) == before
    assert nights.stale_regions() == {"eu-west-1"}
    assert summary.remarks() == [
        "Stale: aws/prices/eu-west-1: unavailable: HTTP 500 InternalErrorException."
    ]
    assert nights.query("from changes") == []
    assert nights.query("select count(*), count(valid_to) from price_history") == [(60, 0)]
    days = "select count(distinct scraped_at::date) from prices"
    assert nights.query(days) == [(2,)]
    assert invoke("build")[0] == invoke("status")[0] == 3


def test_a_region_that_never_answered_is_flagged_and_the_rest_published(clouds):
    clouds.fail("aws/prices/eu-west-1", "deny")
    assert nights.night(["aws"]).incomplete_units == 1
    assert nights.price("m5.large", "us-east-1") == 0.096
    reasons = "select distinct unpriced_reason from prices where region = 'eu-west-1'"
    assert nights.query(reasons) == [("the price scrape failed; see sources",)]


def test_without_a_listing_the_known_units_are_scraped_and_stay_fresh(first, clouds):
    clouds.fail("azure/regions", "deny")
    edits.scale_azure(clouds, "eastus", 1.1, "Standard_D2s_v5")
    assert nights.night().incomplete_units == 1
    assert nights.price("Standard_D2s_v5", "eastus") == 0.1056
    assert nights.stale_regions() == set()


def test_a_damaged_page_falls_back_to_the_scrape_before(first, home):
    attempt = nights.scrape(["aws"])["aws/spot/eu-west-1"]
    page = nights.archive().page_path(attempt.unit, attempt.run_id, attempt.pages[0].name)
    (home / "raw" / page).write_bytes(b"rot")
    assert nights.build().remarks() == [
        "Stale: aws/spot/eu-west-1: its archived pages are damaged."
    ]
    assert nights.price("m5.large", "eu-west-1", "spot_usd_per_hour") == 0.0428


@pytest.mark.slow
def test_the_ratecard_fails_no_run_and_belongs_to_the_run_that_asked(first, clouds):
    def offer():
        return nights.price("Standard_D2s_v5", "eastus", "offer_usd_per_hour")

    nights.night(["azure"], offer="MS-AZR-0003P")
    assert offer() == 0.048
    clouds.fail("azure/ratecard", "deny")
    summary = nights.night(["azure"], offer="MS-AZR-0003P")
    assert (summary.incomplete_units, len(summary.remarks()), offer()) == (0, 1, 0.048)
    assert nights.stale_regions() == set()
    nights.night(["azure"], offer="MS-AZR-0063P")
    assert offer() is None
    assert nights.night(["azure"]).remarks() == []


def interrupt_after(units):
    with (
        pytest.raises(KeyboardInterrupt),
        RunPlan(nights.archive(), RunRequest.checked([], [], None), None) as plan,
    ):
        for unit in units:
            plan.scraper.scrape(Unit(*unit.split("/")))
        raise KeyboardInterrupt


def test_an_interrupted_run_resumes_without_fetching_finished_units(clouds):
    clouds.fail("aws/spot/eu-west-1", "deny", times=1)
    interrupt_after(["aws/prices/eu-west-1", "aws/spot/eu-west-1"])
    clouds.calls.clear()
    assert not any(attempt.error for attempt in nights.scrape().values())
    assert clouds.calls_to("aws/prices/eu-west-1") == []
    assert clouds.calls_to("aws/spot/eu-west-1")
    nights.scrape()
    assert clouds.calls_to("aws/prices/eu-west-1")


@pytest.mark.parametrize(("days", "asked"), [(1, []), (0, ["aws"])], ids=["next night", "narrower"])
def test_only_the_same_run_on_the_same_night_is_resumed(clouds, later, days, asked):
    interrupt_after(["aws/prices/eu-west-1"])
    clouds.calls.clear()
    later(days)
    nights.scrape(asked)
    assert clouds.calls_to("aws/prices/eu-west-1")


@pytest.mark.parametrize("writes", [5, 30])
@pytest.mark.slow
def test_a_full_disk_leaves_the_release_and_the_run_is_resumed(first, monkeypatch, writes):
    room, sync = iter(range(writes)), os.fsync

    def full(file):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        sync(file)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(CatalogError, match="No space left on device"):
            nights.night(["azure"] if writes > 5 else [])
    assert nights.releases().current() == first
    assert nights.price("m5.large", "us-east-1") == 0.096
    assert nights.night().incomplete_units == 0


def test_a_second_writer_is_refused_and_a_dead_ones_lock_frees_itself():
    script = """
from catalog.common import locations
from catalog.pipeline.archive import lock
with lock.hold(locations.archive()):
    input("held\\n")"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        assert holder.stdout.readline() == b"held\n"
        for command in ("run", "build", "prune", "rollback"):
            status, _, message = invoke(command)
            assert (status, message[:26]) == (1, "Another run is in progress")
        holder.kill()
    with lock.hold(locations.archive()):
        assert invoke("prune")[0] == 0


@pytest.mark.slow
def test_a_cloud_that_never_answered_stops_counting_once_it_is_left_out(clouds):
    clouds.fail("gcp", "deny")
    assert nights.night().incomplete_units == 4
    assert nights.night(["aws", "azure"]).incomplete_units == 0
