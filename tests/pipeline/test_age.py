"""A price is as old as the last time its source stated it, whatever kept it from being refreshed.

The limits expected here are 36 hours until a price is stale, and 7 days more until it expires.
"""

import shutil
from datetime import UTC, datetime, timedelta

import pytest

import catalog
from catalog.pipeline.archive.records import Unit
from tests.fakes import edits, nights, world
from tests.support import invoke
from tools import replies

GCP_PRICES = """
    select count(*), count(on_demand_usd_per_hour), count(*) filter (is_stale)
    from prices where cloud = 'gcp'"""
REASONS = "select distinct unpriced_reason[:21] from prices where cloud = 'gcp'"
EXPIRED = [("the price has expired",)]
CAUSES = "select distinct cause from changes"


@pytest.mark.slow
def test_a_failing_clouds_prices_expire_and_return_while_its_types_carry_on(first, clouds, later):
    clouds.fail("gcp", "deny")
    later(8)
    nights.night()
    assert nights.query(GCP_PRICES) == [(20, 20, 20)]

    later(9)
    summary = nights.night()
    assert nights.query(GCP_PRICES)[0][:2] == (20, 0)
    assert nights.query(REASONS) == EXPIRED
    assert nights.query(CAUSES) == [("gap",)]
    assert any(line.startswith("Expired: gcp/") for line in summary.remarks())
    assert (summary.doubts, invoke("status")[0]) == ([], 3)

    clouds.faults.clear()
    later(10)
    assert nights.night().remarks() == []
    assert nights.query(GCP_PRICES) == [(20, 20, 0)]
    assert nights.query(CAUSES) == [("gap",)]


@pytest.mark.slow
def test_what_the_user_left_out_shows_its_age_and_expires_only_once_it_is_asked_for(
    first, clouds, later, home
):
    later(40)
    summary = nights.night(["aws"], ["us-east-1"])
    assert nights.stale_regions() == {*world.AWS, *world.GCP, *world.AZURE} - {"us-east-1"}
    assert nights.query(GCP_PRICES) == [(20, 20, 20)]
    assert any(line.startswith("Left out: ") and "days" in line for line in summary.remarks())
    assert invoke("status")[0] == 0

    clouds.fail("gcp", "deny")
    later(41)
    nights.night()
    assert nights.query(REASONS) == EXPIRED

    # Leaving it out again brings nothing back, from the archive or, without one, from the release.
    for day in (42, 43):
        later(day)
        assert not nights.night(["aws"]).is_incomplete
        assert nights.query(REASONS) == EXPIRED
        shutil.rmtree(home / "raw")


@pytest.mark.slow
def test_what_only_an_account_priced_goes_stale_and_expires_without_it(clouds, later):
    world.add_plans(clouds.rows)
    nights.night(["aws"])
    retired = Unit("aws", "prices", "us-east-1")
    del clouds.rows[retired][1]  # m5.xlarge
    families = (
        "select count(*) > 0, bool_and(is_stale) from rates where plan = 'savings_plan_family'"
    )

    later(2)
    summary = nights.night(["aws"], public=True)
    assert nights.query(families) == [(True, True)]
    assert nights.price("m5.xlarge", "us-east-1") == 0.192
    assert [line for line in summary.remarks() if line.startswith("Old: ") and "aws/prices" in line]
    assert summary.is_incomplete

    later(40)
    summary = nights.night(["aws"], public=True)
    assert nights.query(families) == [(False, None)]
    assert nights.price("m5.xlarge", "us-east-1") is None
    assert nights.price("m5.large", "us-east-1") == 0.096
    assert (summary.remarks(), summary.is_incomplete) == ([], False)


@pytest.mark.parametrize(
    ("days", "spot_prices"), [pytest.param(3, 20, marks=pytest.mark.slow), (90, 0)]
)
def test_a_frozen_files_prices_are_as_old_as_the_file(clouds, days, spot_prices):
    world.add_plans(clouds.rows)
    clouds.frozen_at = datetime.now(UTC) - timedelta(days=days)
    summary = nights.night(["aws"], public=True)
    assert ("aws/public_spot/global", "frozen") in [
        (each["unit"], each["error_code"]) for each in summary.problems
    ]
    assert invoke("status")[0] == 3
    assert nights.query("""
        select
            count(*) filter (not is_stale_now(stale_at) and on_demand_usd_per_hour is not null),
            count(*) filter (is_stale_now(spot_stale_at) and round(age_days(spot_stated_at)) = 3),
            count(spot_usd_per_hour),
            count(spot_unpriced_reason)
        from prices""") == [(20, spot_prices, spot_prices, 20 - spot_prices)]


@pytest.mark.slow
def test_the_price_that_stands_in_for_a_doubted_one_expires_by_its_own_age(first, clouds, later):
    clouds.rows[Unit("azure", "prices", "eastus")][0] |= {"retailPrice": 1e9, "unitPrice": 1e9}
    later(7)  # The doubt begins now, but the price was last stated a week ago.
    nights.night(["azure"])
    assert nights.price("Standard_D2s_v5", "eastus") == 0.096
    later(9)
    nights.night(["azure"])
    assert nights.price("Standard_D2s_v5", "eastus") is None
    assert nights.query("select distinct is_standing_in from doubts") == [(False,)]


@pytest.mark.slow
def test_inherited_rows_keep_their_reason_for_having_no_price(clouds, home):
    skus = clouds.rows[Unit("gcp", "skus")]
    skus[:] = [sku for sku in skus if "Ram" not in sku["description"]]
    reasons = "select instance_type, region, unpriced_reason from prices where cloud = 'gcp'"
    nights.night(["aws", "gcp"])
    before = nights.query(reasons)
    assert all("ram" in reason.lower() for *_, reason in before)
    shutil.rmtree(home / "raw")
    nights.night(["aws"])
    assert nights.query(reasons) == before


@pytest.mark.slow
def test_a_region_that_the_account_lacks_is_refreshed_from_public_sources(clouds, later):
    world.add_plans(clouds.rows)
    nights.night(["aws", "azure"], public=True)
    del clouds.rows[Unit("aws", "regions")][1], clouds.rows[Unit("azure", "regions")][1]
    ireland = clouds.rows[Unit("aws", "prices", "eu-west-1")]
    for day, usd in ((1, 0.1), (60, 0.11)):
        later(day)
        ireland[0] = replies.aws_product("m5.large", "eu-west-1", usd, "SKU-m5.large")
        edits.scale_azure(clouds, "westeurope", 1.1, "Standard_D2s_v5")
        summary = nights.night(["aws", "azure"])
        assert nights.price("m5.large", "eu-west-1") == usd
        assert (summary.remarks(), summary.is_incomplete) == ([], False)
    assert nights.price("Standard_D2s_v5", "westeurope") == pytest.approx(0.115 * 1.1 * 1.1)
    assert nights.price("m5.large", "eu-west-1", "spot_usd_per_hour") == 0.0428
    assert nights.query("from rates where is_stale") == []
    public = "select distinct region from rates where source like 'public%'"
    assert nights.query(public) == [("eu-west-1",)]


@pytest.fixture
def read_later(monkeypatch):
    """Moves the readers' clock on by some days."""

    def move(days):
        class Clock(datetime):
            @classmethod
            def now(cls, tz=None):
                return datetime.now(UTC) + timedelta(days=days)

        monkeypatch.setattr("catalog.releases.ages.datetime", Clock)

    return move


POD = {"cpu": "1", "memory": "1Gi", "replicas": 3, "cloud": "aws"}


def test_every_answer_from_an_old_download_gives_its_age(first, read_later):
    assert [note for note in catalog.fit(**POD).notes if note.code == "stale"] == []

    read_later(5.5)
    for rows in (catalog.fit(**POD), catalog.fit(**POD, spot=True), catalog.plan(**POD)):
        assert round(rows[0].price_age_days) in (5, 6)
        assert [note for note in rows.notes if "5 days old" in note.text]
    for command in (
        "show m5.large",
        "fit --cpu 1 --memory 1Gi --replicas 3 --cloud aws",
        "fit --cpu 1 --memory 1Gi --replicas 3 --emit eksctl",
        "plan --cpu 1 --memory 1Gi --replicas 3 --cloud aws --emit terraform",
    ):
        assert "5 days old" in invoke(*command.split())[1], command
    assert nights.query(
        "select bool_and(is_stale), floor(min(price_age_days)) from node_prices"
    ) == [(True, 5)]
    status, output, _ = invoke("status")
    assert (status, "Old: " in output) == (3, True)


def test_an_old_downloads_prices_expire_unless_the_user_allows_them(first, read_later, monkeypatch):
    read_later(9)
    rows = catalog.fit(**POD)
    assert (len(rows), [note.code for note in rows.notes].count("expired")) == (0, 1)
    assert "has expired" in invoke("show", "m5.large")[1]
    assert nights.query("from rates_for('on-demand')") == []
    assert nights.query("select count(on_demand_usd_per_hour) from node_prices") == [(0,)]
    assert nights.query("select boot_disk_usd_per_month('aws', 'us-east-1', 'gp3', 20)") == [
        (None,)
    ]

    assert catalog.fit(**POD, release=first)[0].price_age_days >= 9
    monkeypatch.setenv("CATALOG_MAX_STALE_DAYS", "8")
    assert catalog.fit(**POD)[0].price_age_days >= 9


def test_the_sample_never_ages(sample_home, read_later, monkeypatch):
    monkeypatch.setenv("CATALOG_HOME", str(sample_home))
    read_later(1000)
    best = catalog.fit(**POD)[0]
    assert (best.usd_per_month > 0, best.price_age_days) == (True, None)
