"""Runs without an account, and moves between an account and public sources."""

import json
import logging
import os
import shutil
from contextlib import closing
from unittest.mock import patch

import pytest

from catalog.common.errors import InputError
from catalog.pipeline.archive.records import Unit
from catalog.releases.open import open_release
from tests.fakes import nights, world
from tests.fakes.server import SECRETS, Clouds
from tests.support import invoke
from tools import replies

RATES = """
    select cloud, instance_type, region, os, plan, term_years, payment, effective_usd_per_hour,
        upfront_usd
    from rates order by all"""
CLOSED = "select count(valid_to) from rate_history where plan is distinct from 'spot'"
EAST = Unit("aws", "prices", "us-east-1")


@pytest.fixture(scope="session")
def homes(home_made_once):
    """After one night with every plan: by whether it was public. Tests must not change them."""

    def night(public):
        rows = world.add_plans(world.plain())
        with closing(Clouds(rows)) as fake, patch.dict(os.environ, fake.env):
            nights.night(public=public)

    return {
        public: home_made_once(f"public-{public}", lambda public=public: night(public))
        for public in (True, False)
    }


@pytest.fixture
def start(homes, home, clouds):
    def start(*, public, only="."):
        world.add_plans(clouds.rows)
        shutil.copytree(homes[public] / only, home / only)

    return start


@pytest.fixture
def signed_out(clouds, monkeypatch):
    for name in (*SECRETS, "AWS_ACCESS_KEY_ID"):
        monkeypatch.delenv(name)


def table(home, query):
    with patch.dict(os.environ, CATALOG_HOME=str(home)):
        return nights.query(query)


def cut_price(clouds, usd):
    clouds.rows[EAST][1] = replies.aws_product("m5.xlarge", "us-east-1", usd, "SKU-m5.xlarge")


def test_public_sources_give_an_accounts_prices_and_nodes(homes):
    public, signed = homes[True], homes[False]
    assert table(public, RATES) == [
        r for r in table(signed, RATES) if r[4] != "savings_plan_family"
    ]
    for query in (
        "select * exclude (max_volumes) from nodes order by all",
        "select * exclude (is_stale, stated_at, stale_at, expires_at) from disk_prices "
        "order by all",
    ):
        assert table(public, query) == table(signed, query)
    pods = "select max_pods from nodes where instance_type = 'm5.large' and profile = 'eks-al2023'"
    assert table(public, pods) == [(29,)]  # AWS's eni-max-pods.txt


def test_what_public_sources_cannot_know_is_null_with_a_reason(homes):
    home = homes[True]
    assert table(home, "select count(*), count(zone) from offerings") == [(60, 0)]
    assert table(home, "select count(*), count(zone) from spot_prices") == [(41, 0)]
    assert table(home, "select bool_or(has_known_zones) from regions") == [(False,)]
    shapes = (
        "select distinct shape_source, cores, unknown_reason like '%cores%' from instance_types"
    )
    assert set(table(home, shapes)) >= {("public_prices", None, True), ("calculator", None, True)}


def test_gcp_is_second_hand_and_credits_its_author(homes):
    for name in ("rates", "prices", "regions", "sources"):
        query = f"select distinct cloud, credit like 'Nils Knieling%' from {name} order by all"
        assert table(homes[True], query) == [("aws", None), ("azure", None), ("gcp", True)]
        assert table(homes[False], f"select count(credit) from {name}") == [(0,)]
    (manifest,) = homes[True].glob("releases/v1/*/datapackage.json")
    assert "second hand from Nils Knieling" in manifest.read_text()


def test_public_asks_for_no_credentials(clouds, monkeypatch, caplog):
    monkeypatch.setattr("catalog.pipeline.sources.session.Session.account", None)
    world.add_plans(clouds.rows)
    caplog.set_level(logging.INFO, "catalog.pipeline.access")
    attempts = nights.scrape(public=True)
    assert not [attempt for attempt in attempts.values() if attempt.error]
    assert not [call for call in clouds.calls if "Authorization" in call.headers]
    assert "gcp/public_prices/global" in attempts
    assert not caplog.messages


def test_a_plain_run_without_credentials_turns_to_public_sources(clouds, signed_out, caplog):
    world.add_plans(clouds.rows)
    caplog.set_level(logging.INFO, "catalog.pipeline.access")
    summary = nights.night()
    assert [row["cloud"] for row in summary.clouds] == ["aws", "azure", "gcp"]
    assert not summary.is_incomplete
    assert not summary.problems
    (fallback,) = caplog.messages
    assert fallback.startswith("aws, gcp, azure: no credentials found, so public sources are used")


@pytest.mark.parametrize(
    ("cloud", "setting"),
    [
        ("aws", "AWS_PROFILE"),
        ("azure", "AZURE_CLIENT_ID"),
        ("gcp", "GOOGLE_APPLICATION_CREDENTIALS"),
    ],
)
def test_credentials_that_are_set_up_but_unusable_stay_an_error(
    signed_out, monkeypatch, cloud, setting
):
    monkeypatch.setenv(setting, "broken")
    attempts = nights.scrape()
    assert attempts[f"{cloud}/regions/global"].error_code == "no_credentials"
    assert f"{cloud}/public_regions/global" not in attempts


def test_refused_credentials_stay_an_error(clouds):
    clouds.fail("aws/regions", "deny")
    attempts = nights.scrape(["aws"])
    assert attempts["aws/regions/global"].error_code == "denied"
    assert "aws/public_regions/global" not in attempts


def test_what_needs_an_account_is_refused_with_public(clouds):
    with pytest.raises(InputError, match="leave out `public=`"):
        nights.scrape(offer="MS-AZR-0003P", public=True)


@pytest.mark.parametrize(
    ("unit", "body"),
    [
        (
            ("aws", "public_prices", "eu-west-1"),
            '{"manifest": {"currencyCode": "USD"}, "rows": []}',
        ),
        (
            ("aws", "public_prices", "eu-west-1"),
            '{"manifest": {"currencyCode": "CNY"}, "regions": {}}',
        ),
        (("aws", "public_prices", "us-east-1"), None),
        (("aws", "public_spot"), 'callback({"config": {}});'),
        (("aws", "public_instance_info"), '{"instanceType": "m5.large", "enis": 3}'),
        (("aws", "public_hardware"), "SKU,Type\n1,m5.large\n"),
        (("gcp", "public_prices"), "about: {timestamp: 1}\ncompute: {instance: {}}"),
        (("gcp", "public_prices"), "about: !!python/object/apply:os.getpid []"),
        (("azure", "calculator"), '{"offers": {"linux-d2sv5-standard": {"vcpus": 2}}}'),
    ],
)
def test_a_feed_whose_form_has_changed_fails_alone(clouds, unit, body):
    world.add_plans(clouds.rows)[Unit(*unit)] = body
    attempts = nights.scrape([unit[0]], public=True)
    assert [name for name, attempt in attempts.items() if attempt.error] == [str(Unit(*unit))]


@pytest.mark.slow
def test_an_account_is_missed_once_it_has_been_used(start, signed_out):
    start(public=False)
    assert nights.night().is_incomplete
    assert not nights.night(public=True).is_incomplete
    assert nights.night().is_incomplete


@pytest.mark.slow
@pytest.mark.parametrize("only", [".", "releases"], ids=["own archive", "pulled"])
def test_moving_to_public_sources_is_no_change_loss_or_doubt(start, homes, only):
    start(public=False, only=only)
    summary = nights.night(public=True)
    assert (summary.changes, summary.remarks(), summary.is_incomplete) == ([], [], False)
    for name in ("instance_types", "offerings", "nodes", "spot_prices", "rate_history", "regions"):
        query = f"select columns(lambda c: c != 'credit') from {name} order by all"
        assert nights.query(query) == table(homes[False], query)
    for releases in [], [open_release().facts["previous"]]:
        assert "aws moved between an account and public sources" in invoke("diff", *releases)[2]


@pytest.mark.slow
def test_giving_up_public_places_is_a_change_and_no_move(start):
    start(public=True)
    assert invoke("give-up", "gcp", "aws/eu-west-1")[0] == 0
    lost = (
        "select distinct cloud, kind from changes where kind in ('type_removed', 'price_removed')"
    )
    assert set(nights.query(lost)) >= {("gcp", "type_removed"), ("aws", "price_removed")}
    for releases in [], [open_release().facts["previous"]]:
        _, changes, notes = invoke("diff", *releases, "--format", "json")
        assert {change["cause"] for change in json.loads(changes)} == {"gap"}
        assert "moved between" not in notes


@pytest.mark.slow
def test_moving_to_an_account_corrects_public_sources_without_change_or_doubt(start, homes, clouds):
    start(public=True)
    shape = clouds.rows[Unit("aws", "instance_types")][0]
    shape["memoryInfo"] = {"sizeInMiB": 8000}
    del clouds.rows[Unit("azure", "skus", "westeurope")][2:]  # Priced, but not offered.
    for _ in range(2):
        summary = nights.night()
        assert (summary.changes, summary.remarks(), summary.is_incomplete) == ([], [], False)
    assert nights.query("select memory_mib from nodes where instance_type = 'm5.large'")[0] == (
        8000,
    )
    assert nights.query("select count(*) from prices where region = 'westeurope'") == [(2,)]
    public = "select source from sources where source similar to 'public_.*|calculator'"
    assert nights.query(public) == [("public_disk_prices",)]
    assert nights.query("select count(*) = count(zone) from offerings") == [(True,)]
    assert nights.query(f"{CLOSED} and region != 'westeurope'") == [(0,)]


@pytest.mark.slow
def test_regions_that_the_account_lacks_carry_on(start, clouds):
    start(public=True)
    before = nights.query(RATES)
    del clouds.rows[Unit("aws", "regions")][1], clouds.rows[Unit("azure", "regions")][1]
    for _ in range(2):
        summary = nights.night()
        assert (summary.changes, summary.remarks()) == ([], [])
    assert set(nights.query(RATES)) >= set(before)
    unknown = nights.query("select region from regions where not has_known_zones order by 1")
    assert unknown == [("eu-west-1",), ("westeurope",)]


@pytest.mark.slow
def test_public_sources_refresh_an_accounts_catalogue(start, clouds, later):
    start(public=False)
    cut_price(clouds, 0.18)
    clouds.rows[Unit("aws", "instance_types")].append(world.aws_type("m9i.large", 2, 8192))
    clouds.rows[EAST].append(replies.aws_product("m9i.large", "us-east-1", 0.1, "SKU-new"))
    later(1)
    nights.night(public=True)
    assert nights.price("m5.xlarge", "us-east-1") == 0.18
    assert nights.price("m9i.large", "us-east-1") == "no row"  # The account's list still holds.

    later(9)
    summary = nights.night(public=True)
    assert nights.price("m9i.large", "us-east-1") == 0.1
    assert nights.query("select count(zone) from offerings where cloud = 'aws'") == [(40,)]
    assert not summary.doubts
    # limits.go lacks it, so no figure is given that depends on its interfaces.
    profiles = {
        row[0]
        for row in nights.query("select profile from nodes where instance_type = 'm9i.large'")
    }
    assert "tiered" in profiles
    assert "eks-al2023" not in profiles
    (reason,) = nights.query("select unknown_reason from instance_types where family = 'm9i'")[0]
    assert "limits.go" in reason


@pytest.mark.slow
def test_an_accounts_old_scrape_does_not_undo_a_newer_public_price(start, clouds):
    start(public=False)
    cut_price(clouds, 0.18)
    nights.night(public=True)
    nights.night(regions=["eu-west-1"])
    assert nights.price("m5.xlarge", "us-east-1") == 0.18


@pytest.mark.slow
@pytest.mark.parametrize("only", [".", "releases"], ids=["own archive", "pulled"])
@pytest.mark.parametrize(
    "failing",
    [
        ["aws/public_hardware", "aws/eni_limits", "aws/public_spot", "azure/calculator"],
        ["aws/public_prices/eu-west-1", "aws/public_reserved", "azure/prices/eastus"],
        ["aws/public_instance_info"],
        ["gcp/public_prices"],
        ["aws/public_regions", "azure/public_regions", "gcp/public_types"],
    ],
    ids=["whole files", "regions", "instance info", "gcp prices", "listings"],
)
def test_a_failed_feeds_last_good_copy_carries_on(start, homes, clouds, only, failing):
    start(public=True, only=only)
    for scope in failing:
        clouds.fail(scope, "garbage")
    summary = nights.night(public=True)
    assert summary.is_incomplete
    assert (summary.changes, summary.doubts) == ([], [])
    failed = [problem["unit"] for problem in summary.problems]
    assert all(any(unit.startswith(scope) for unit in failed) for scope in failing), failed
    for query in (RATES, "from instance_types order by all", "from offerings order by all"):
        assert nights.query(query) == table(homes[True], query)


def test_the_calculators_shapes_must_agree_with_name_and_series(clouds):
    """Two faults that Azure's calculator really has, and a constrained size that is right."""
    offers = {f"d{v}aldsv7": (v, 2 * v) for v in (2, 4, 8)} | {"d128aldsv7": (128, 512)}
    offers |= {"e8sv6": (8, 64), "e16sv6": (16, 128), "e16-4sv6": (4, 128), "e96-24sv6": (96, 768)}
    clouds.rows[Unit("azure", "calculator")] = json.dumps(
        {"offers": {f"linux-{k}-standard": {"cores": v, "ram": g} for k, (v, g) in offers.items()}}
    )
    sizes = ["D2alds", "D4alds", "D8alds", "D128alds", "E8s", "E16s", "E16-4s", "E96-24s"]
    clouds.rows[Unit("azure", "prices", "eastus")] = [
        replies.azure_price(
            f"Standard_{size}_v{7 if size[0] == 'D' else 6}", "eastus", gib / 64, size
        )
        for size, (_, gib) in zip(sizes, offers.values(), strict=True)
    ]
    summary = nights.night(["azure"], public=True)
    assert nights.query(
        "select instance_type[10:], vcpus, memory_mib from instance_types order by 1"
    ) == [
        ("D2alds_v7", 2, 4096),
        ("D4alds_v7", 4, 8192),
        ("D8alds_v7", 8, 16384),
        ("E16-4s_v6", 4, 131072),
        ("E16s_v6", 16, 131072),
        ("E8s_v6", 8, 65536),
    ]
    assert any("left out" in line and "Standard_D128alds_v7" in line for line in summary.warnings)
