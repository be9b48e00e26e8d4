"""Wrong clocks, clouds that are left out or given up, and releases that are lost or pulled."""

import shutil
from datetime import UTC, datetime

import pytest

from catalog.common.errors import Blocked
from tests.fakes import edits, nights
from tests.support import invoke

pytestmark = pytest.mark.slow

STEPS = """select on_demand_usd_per_hour::double from price_history
    where instance_type = 'Standard_D2s_v5' and region = 'eastus' order by valid_from"""


def night_with_a_new_price(clouds, usd):
    edits.rows(clouds, "azure/prices/eastus")[0]["retailPrice"] = usd
    summary = nights.night(["azure"])
    assert nights.price("Standard_D2s_v5", "eastus") == usd
    return summary


@pytest.mark.parametrize("days", [365, -365, 2])
def test_one_night_with_a_wrong_clock_freezes_nothing_and_loses_no_price(
    first, clouds, later, days
):
    later(days)
    assert bool(night_with_a_new_price(clouds, 0.1).warnings) == (days < 0)
    later(0.01)
    assert bool(night_with_a_new_price(clouds, 0.105).warnings) == (days > 0)
    assert nights.build().is_new is False
    assert nights.query(STEPS) == [(0.096,), (0.1,), (0.105,)]
    later(1)
    summary = night_with_a_new_price(clouds, 0.11)
    assert summary.remarks() == []
    assert (datetime.fromisoformat(summary.created) - datetime.now(UTC)).days == 0
    within = (
        "select min(valid_from) > now() - interval 2 day, max(valid_from) < now() + interval 2 day"
    )
    assert nights.query(f"{within} from price_history") == [(True, True)]


def test_rolling_back_a_night_with_the_clock_ahead_undoes_it(first, clouds, later):
    later(365)
    night_with_a_new_price(clouds, 0.1)
    later(0.01)
    assert invoke("rollback")[0] == 0
    nights.build()
    assert nights.query("select count(*), count(valid_to) from price_history") == [(60, 0)]
    assert night_with_a_new_price(clouds, 0.105).remarks() == []
    assert nights.query(STEPS) == [(0.096,), (0.105,)]


def test_a_cloud_that_is_left_out_rings_no_alarm(first, clouds):
    clouds.fail("gcp", "deny")
    edits.set_azure(clouds, "Standard_D32s_v5", 0.01)
    assert nights.night().is_incomplete
    assert not nights.night(["aws"]).is_incomplete
    assert invoke("status")[0] == 0
    assert nights.stale_regions() == {"us-east1", "europe-west1", "eastus", "westeurope"}


def test_a_cloud_or_region_is_given_up_and_taken_up_again(first, clouds):
    clouds.fail("gcp", "deny")
    clouds.fail("aws/prices/eu-west-1", "deny")
    nights.night()
    status, _, message = invoke("give-up", "eu-west-1")
    assert (status, "Did you mean aws/eu-west-1?" in message) == (2, True)
    assert invoke("give-up", "GCP", "aws/eu-west-1")[0] == 0
    clouds.calls.clear()
    assert nights.night().remarks() == ["Given up: aws/eu-west-1, gcp."]
    assert not [c for c in clouds.calls if c.unit.cloud == "gcp" or c.unit.region == "eu-west-1"]
    assert nights.query("select count(*), count(valid_to) from price_history") == [(60, 30)]
    clouds.faults.clear()
    invoke("give-up", "--undo", "gcp", "aws/eu-west-1")
    assert nights.night().remarks() == []
    assert nights.query("select count(on_demand_usd_per_hour) from prices") == [(60,)]


def test_deleted_releases_do_not_restart_the_history_unasked(first, home, later):
    shutil.move(home / "releases", home / "backup")
    later(1)
    with pytest.raises(Blocked, match=f"Release {first} was built from this archive"):
        nights.night(["aws"])
    assert nights.releases().folders() == []
    assert invoke("build", "--restart-history")[0] == 0

    later(2)
    shutil.rmtree(home / "releases" / "v1" / nights.night(["gcp"]).version)
    (home / "releases" / "v1" / "latest.json").unlink()  # So the release before would stand in.
    with pytest.raises(Blocked, match="but it has gone"):
        nights.build()

    shutil.rmtree(home / "releases")
    (home / "raw" / "v1" / "history.json").unlink()  # As in an archive of the first release.
    assert "history starts again" in nights.build().warnings[0]


def test_what_a_run_does_not_scrape_carries_on_from_the_release(first, clouds, home, later):
    edits.set_azure(clouds, "Standard_D32s_v5", 0.01)
    nights.night(["azure"])
    # What is left out grows stale, but does not expire.
    unaged = "columns(lambda name: name not similar to 'is_stale|is_left_out|.*(stale|expires)_at')"
    others = f"select {unaged} from {{}} where cloud != 'aws' order by all"
    tables = ("prices", "rates", "offerings", "instance_types", "sources", "price_history")
    tables += ("spot_prices", "regions", "attachable_gpus", "fees")
    before = [nights.query(others.format(table)) for table in tables]
    shutil.rmtree(home / "raw")
    clouds.fail("aws/prices/eu-west-1", "deny")
    later(3)
    assert nights.night(["aws"]).incomplete_units == 1
    assert [nights.query(others.format(table)) for table in tables] == before
    assert nights.price("m5.large", "eu-west-1") == 0.107
    assert nights.query("select distinct cloud, nights from doubts") == [("azure", 1)]
    assert nights.query("from changes") == []
    shutil.rmtree(home / "raw")
    later(9)  # Past 36 hours and 7 days.
    nights.night(["aws"])
    assert nights.price("m5.large", "eu-west-1") is None
