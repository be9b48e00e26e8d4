"""`catalog run` as a user starts it, with its own temporary Prefect server."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.fakes import nights
from tests.support import catalog, free_port, invoke


@pytest.mark.slow
def test_a_run_with_a_dead_region_publishes_the_rest_and_says_so(clouds, home):
    clouds.fail("aws/spot/eu-west-1", "deny")
    done = catalog("run", "--azure-offer", "MS-AZR-0003P")
    assert done.returncode == 3
    assert "aws: 21 of 22 units scraped, 1 failed." in done.stderr
    assert "azure: 10 of 10 units scraped." in done.stderr
    assert f"{home}/releases/v1/" in done.stdout
    assert "Missing: aws/spot/eu-west-1: denied: HTTP 403 UnauthorizedOperation." in done.stdout
    assert nights.price("Standard_D2s_v5", "eastus", "offer_usd_per_hour") == 0.048
    suggested = done.stdout.partition('Try: catalog sql "')[2].partition('"')[0]
    assert len(json.loads(invoke("sql", suggested, "--format", "json")[1])) == 5


@pytest.mark.slow
def test_the_sample_needs_no_account(home):
    done = catalog("run", "--sample")
    assert (done.returncode, done.stdout[:24]) == (0, "Published SAMPLE release")
    assert not (home / "raw").exists()
    assert nights.price("m5.large", "us-east-1") == 0.096
    counts = nights.query(
        "select count(on_demand_usd_per_hour), count(*) from prices group by cloud"
    )
    assert len(counts) == 3
    assert all(35 <= priced == listed <= 50 for priced, listed in counts)


@pytest.mark.slow
def test_a_run_that_can_scrape_nothing_fails_and_points_to_public_sources(home):
    done = catalog("run", "--cloud", "gcp", env={"GOOGLE_APPLICATION_CREDENTIALS": "missing.json"})
    assert done.returncode == 1
    assert "gcloud auth application-default login" in done.stderr
    assert "catalog run --public" in done.stderr
    assert (home / "summary.md").read_text().startswith("# The run failed")


@pytest.mark.slow
def test_the_copy_of_prefects_empty_database_is_reused_and_mended(home):
    assert catalog("run", "--sample").returncode == 0
    (copy,) = (home / "prefect-cache").iterdir()
    made = copy.stat().st_mtime_ns
    assert catalog("run", "--sample").returncode == 0
    assert copy.stat().st_mtime_ns == made

    copy.write_bytes(copy.read_bytes()[:5000])
    assert catalog("run", "--sample").returncode == 0
    with closing(sqlite3.connect(copy)) as database:
        assert database.execute("select count(*) from flow_run").fetchall() == [(0,)]


def test_a_prefect_server_that_is_down_is_named():
    done = catalog(
        "run", "--sample", env={"PREFECT_API_URL": f"http://127.0.0.1:{free_port()}/api"}
    )
    assert done.returncode == 1
    assert "does not answer" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --cloud amazon", "Choose from aws, gcp, azure"),
        ("run --sample --cloud aws", "--sample scrapes nothing"),
        ("run --azure-offer x'or'1", "no Azure offer id"),
        ("run --cloud aws --azure-offer MS-AZR-0003P", "needs Azure"),
        ("schedule --cron nightly", "five cron fields"),
        ("schedule --timezone Mars/Olympus", "IANA time zone"),
        ("schedule", "prefect server start"),
    ],
)
def test_wrong_usage_is_refused(arguments, message):
    done = catalog(*arguments.split())
    assert done.returncode == 2
    assert message in done.stderr


def test_a_wrong_setting_is_named_and_its_value_is_not(monkeypatch):
    monkeypatch.setenv("CATALOG_THREADS", "hunter2")
    status, _, message = invoke("run")
    assert (status, message[:16]) == (2, "CATALOG_THREADS:")
    assert "hunter2" not in message
