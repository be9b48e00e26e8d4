"""An Azure offer's rates reach no release unless the user asks for that."""

import json

import duckdb
import pytest

from tests import frozen
from tests.fakes import nights
from tests.support import invoke

OFFER = "MS-AZR-0003P"
D2 = "instance_type = 'Standard_D2s_v5' and region = 'eastus'"


def offer_rate():
    return nights.price("Standard_D2s_v5", "eastus", "offer_usd_per_hour")


def files_with_offer_rates(home):
    """Of the current release. In `changes` and `doubts` the column's name would be a value."""
    folder = home / "releases" / "v1" / nights.releases().current()
    found = set()
    with duckdb.connect(folder / "catalog.duckdb", read_only=True) as connection:
        tables = {f"'{path}'": path.name for path in folder.rglob("*.parquet")}
        tables |= dict.fromkeys(("prices", "rates", "offer_rates"), "catalog.duckdb")
        for table, name in tables.items():
            rows = connection.sql(f"from {table}")
            if "offer_rates" in (table, name.removesuffix(".parquet")):
                holds = "true"
            elif "offer_usd_per_hour" in rows.columns:
                holds = "offer_usd_per_hour is not null"
            else:
                holds = "row::varchar like '%offer_usd%'"
            if connection.sql(f"from {table} as row where {holds} limit 1").fetchall():
                found.add(name)
    for path in folder.glob("json/azure/prices/*.json"):
        if any(json.loads(path.read_text())["columns"]["offer_usd_per_hour"]):
            found.add("json")
    return found


@pytest.mark.slow
def test_offer_rates_stay_in_the_home_on_their_night_and_later(clouds, later, home):
    nights.night(["azure"], offer=OFFER)
    with_offer = nights.releases().current()
    assert offer_rate() == 0.048
    assert nights.query(f"select max(offer_usd_per_hour) from rates where {D2}") == [(0.048,)]
    assert files_with_offer_rates(home) == set()

    later(1)
    nights.night(["azure"])
    assert offer_rate() is None
    assert files_with_offer_rates(home) == set()
    assert nights.query("select count(valid_to) from rate_history") == [(0,)]
    past = f"select offer, usd_per_hour, valid_to is not null from offer_rates where {D2}"
    assert nights.query(past) == [(OFFER, 0.048, True)]
    then = f"select offer_usd_per_hour::double from prices where {D2}"
    assert nights.query(then, release=with_offer) == [(0.048,)]


@pytest.mark.slow
def test_they_are_published_only_while_the_user_asks(clouds, later, home, monkeypatch):
    monkeypatch.setenv("CATALOG_PUBLISH_OFFER", "true")
    nights.night(["azure"], offer=OFFER)
    assert files_with_offer_rates(home) == {
        *("prices.parquet", "rates.parquet", "offer_rates.parquet", "catalog.duckdb", "json")
    }
    monkeypatch.delenv("CATALOG_PUBLISH_OFFER")
    later(1)
    nights.night(["azure"], offer=OFFER)
    assert (offer_rate(), files_with_offer_rates(home)) == (0.048, set())


@pytest.mark.parametrize("commit", [pytest.param("21d71c3", marks=pytest.mark.slow), "9be78ae"])
def test_the_rates_in_an_old_home_are_moved_and_never_exported(commit, home, tmp_path):
    frozen.unpack(commit, home)
    status, _, message = invoke("export-site", tmp_path / "site")
    assert (status, "catalog build" in message) == (1, True)
    assert not (tmp_path / "site").exists()

    assert any("have moved" in line for line in nights.build().warnings)
    assert files_with_offer_rates(home) == set()
    assert offer_rate() == 0.048
    # Its spot price moved in that time, which split the old history's rows.
    assert nights.query(
        f"select usd_per_hour, valid_from::date::varchar, valid_to from offer_rates where {D2}"
    ) == [(0.048, "2026-11-28", None)]
    assert invoke("export-site", tmp_path / "site")[0] == 0
    exported = {path.name for path in (tmp_path / "site" / "v1").iterdir() if path.is_dir()}
    assert exported == {nights.releases().current()}
