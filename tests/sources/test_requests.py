"""What the real SDKs send and how they page, against the fake clouds."""

import time
from datetime import UTC, datetime
from unittest.mock import Mock

import botocore.compat
import pytest
import zstandard
from azure.core.credentials import AccessToken
from google.auth.exceptions import OAuthError

from catalog.common.errors import CatalogError, InputError
from catalog.pipeline.archive.records import Unit
from catalog.pipeline.sources import session
from catalog.pipeline.sources.gcp import compute
from tests.fakes import nights, world
from tests.fakes.server import ACCOUNTS
from tools import replies


def test_every_unit_is_fetched_whole(clouds):
    world.add_plans(clouds.rows)
    attempts = nights.scrape(offer="ms-azr-0003p")
    expected = {str(unit): len(rows) for unit, rows in clouds.rows.items()}
    expected["azure/regions/global"] = 2  # The logical location is no region.
    expected["aws/public_disk_prices/global"] = 2  # The fake makes it from `disk_prices`.
    assert {unit: each.row_count for unit, each in attempts.items() if each.row_count} == expected
    assert not any(attempt.error for attempt in attempts.values())


def test_pages_are_archived_as_they_came(clouds):
    unit = Unit("aws", "offerings", "eu-west-1")
    attempt, archive = nights.scrape(["aws"])[str(unit)], nights.archive()
    stored = archive.store.read(archive.page_path(unit, attempt.run_id, attempt.pages[0].name))
    assert zstandard.decompress(stored) == replies.page(*unit[:2], clouds.rows[unit][:8], "8")


def test_a_region_that_no_list_knows_is_scraped(clouds):
    clouds.rows[Unit("aws", "regions")].append({"regionName": "xx-moon-1"})
    assert nights.scrape(["aws"])["aws/spot/xx-moon-1"].error is None


def test_a_region_name_cannot_leave_the_archive(clouds):
    clouds.rows[Unit("azure", "regions")].append(replies.azure_location("../../x' or 1"))
    assert nights.scrape(["azure"])["azure/regions/global"].regions == ("eastus", "westeurope")


def test_aws_asks_for_linux_on_demand_by_region_code(clouds):
    nights.scrape(["aws"])
    call = clouds.calls_to("aws/prices/eu-west-1")[0]
    assert {each["Field"]: each["Value"] for each in call.query["Filters"]} == {
        "regionCode": "eu-west-1",
        "operatingSystem": "Linux",
        "tenancy": "Shared",
        "preInstalledSw": "NA",
        "capacitystatus": "Used",
        "marketoption": "OnDemand",
    }
    assert "/us-east-1/pricing/" in call.headers["Authorization"]


def test_aws_asks_for_enabled_regions_all_shapes_zone_ids_and_current_spot(clouds):
    began = datetime.now(UTC).replace(microsecond=0)
    nights.scrape(["aws"])
    first = {call.unit.source: call.query for call in reversed(clouds.calls)}
    assert "AllRegions" not in first["regions"]
    assert first["instance_types"]["IncludeUnsupportedInRegion"] == "true"
    assert first["offerings"]["LocationType"] == "availability-zone-id"
    assert first["spot"]["ProductDescription.1"] == "Linux/UNIX"
    assert began <= datetime.fromisoformat(first["spot"]["StartTime"]) <= datetime.now(UTC)


def test_aws_lists_from_a_second_region_when_the_first_is_down(clouds):
    clouds.dead_endpoints.add("us-east-1")
    assert nights.scrape(["aws"])["aws/regions/global"].error is None
    signed = [
        call.headers["Authorization"].split("/")[2] for call in clouds.calls_to("aws/regions")
    ]
    assert set(signed[:-1]) == {"us-east-1"}
    assert signed[-1] == "us-west-2"


@pytest.mark.parametrize("unit", ["aws/instance_types/global", "gcp/machine_types/global"])
def test_an_empty_page_is_not_the_end(clouds, unit):
    clouds.fail(unit, "blank", times=1)
    attempt = nights.scrape([unit.split("/")[0]])[unit]
    assert attempt.row_count == len(clouds.rows[Unit(*unit.split("/"))])


def test_a_short_scrape_never_passes_as_whole(clouds, monkeypatch):
    clouds.fail("aws/offerings/eu-west-1", offset=16)
    clouds.fail("aws/prices/eu-west-1", "loop", offset=8)
    attempts = nights.scrape(["aws"])
    assert attempts["aws/offerings/eu-west-1"].error == "unavailable: HTTP 503 Unavailable"
    assert attempts["aws/offerings/eu-west-1"].pages == ()
    assert attempts["aws/prices/eu-west-1"].error == "the pages run in a circle"
    monkeypatch.setattr(session, "MOST_PAGES", 2)
    assert nights.scrape(["azure"])["azure/prices/eastus"].error == "more than 2 pages"


def test_google_replies_bypass_the_sdk_models_and_a_dead_hook_is_noticed(clouds, monkeypatch):
    assert nights.scrape(["gcp"])["gcp/machine_types/global"].row_count == 20
    monkeypatch.setattr(compute, "leave_unparsed", lambda http: None)
    assert "no longer calls the response hook" in nights.scrape(["gcp"])["gcp/zones/global"].error


def test_billing_names_the_quota_project_unless_the_caller_may_not(clouds):
    nights.scrape(["gcp"])
    (call,) = clouds.calls_to("gcp/skus")
    assert call.headers["x-goog-user-project"] == ACCOUNTS["CATALOG_GCP_PROJECT"]
    clouds.barred.add(ACCOUNTS["CATALOG_GCP_PROJECT"])
    assert nights.scrape(["gcp"])["gcp/skus/global"].row_count == 4


def test_botocore_can_renew_the_credentials_of_aws_login():
    """They are signed with a key that only the `crt` extra can use."""
    assert botocore.compat.EC is not None


def test_azure_filters_by_region_and_never_sends_top_or_a_token_to_retail(clouds):
    nights.scrape(["azure"])
    assert clouds.calls_to("azure/skus/eastus")[0].query["$filter"] == "location eq 'eastus'"
    calls = clouds.calls_to("azure/prices/eastus")
    assert [call.offset for call in calls] == [0, 8, 16]
    assert all("$top" not in c.query and "Authorization" not in c.headers for c in calls)
    assert calls[0].query["$filter"] == (
        "serviceName eq 'Virtual Machines' and priceType eq 'Consumption' "
        "and armRegionName eq 'eastus'"
    )


def test_the_ratecard_is_fetched_only_for_an_offer_and_its_blob_gets_no_token(clouds):
    nights.scrape(["azure"])
    assert clouds.calls_to("azure/ratecard") == []
    nights.scrape(["azure"], offer="MS-AZR-0003P")
    card, blob = clouds.calls_to("azure/ratecard")
    assert card.query["$filter"] == (
        "OfferDurableId eq 'MS-AZR-0003P' and Currency eq 'USD' and Locale eq 'en-US' "
        "and RegionInfo eq 'US'"
    )
    assert "Authorization" in card.headers
    assert "Authorization" not in blob.headers


def test_the_subscription_is_the_one_that_the_credentials_name(clouds, monkeypatch, caplog):
    monkeypatch.delenv("AZURE_SUBSCRIPTION_ID")
    assert nights.scrape(["azure"])["azure/skus/eastus"].row_count == 10
    clouds.subscriptions.append(ACCOUNTS["AZURE_SUBSCRIPTION_ID"].replace("4711", "0815"))
    with pytest.raises(CatalogError):
        nights.scrape(["azure"])
    assert "set AZURE_SUBSCRIPTION_ID" in caplog.text


def test_regions_narrow_the_run_in_any_letter_case(clouds):
    attempts = nights.scrape(regions=["EU-West-1, westeurope"])
    assert {unit.split("/")[2] for unit in attempts} == {"global", "eu-west-1", "westeurope"}
    assert [call.unit.source for call in clouds.calls_to("gcp")] == ["regions"]


def test_a_misspelt_region_is_refused_with_a_suggestion(clouds):
    with pytest.raises(InputError, match="Did you mean eu-west-1"):
        nights.scrape(["aws"], ["eu-west1"])
    assert nights.archive().interrupted_run() is None


@pytest.mark.parametrize(
    "name", ["CATALOG_GCP_ENDPOINT", "CATALOG_AZURE_ENDPOINT", "AWS_ENDPOINT_URL_EC2"]
)
def test_plain_http_is_only_for_loopback(clouds, monkeypatch, name):
    monkeypatch.setenv(name, "http://cloud.invalid")
    with pytest.raises(InputError, match="http on loopback"):
        nights.scrape()


def test_azure_signs_in_once_for_all_units(clouds, monkeypatch):
    credential = Mock()
    credential.get_token.return_value = AccessToken("from-the-chain", int(time.time()) + 3600)
    monkeypatch.delenv("CATALOG_AZURE_TOKEN")
    monkeypatch.setattr(
        "catalog.pipeline.sources.azure.account.DefaultAzureCredential", lambda: credential
    )
    nights.scrape(["azure"])
    assert credential.get_token.call_count == 1
    assert clouds.calls_to("azure/skus")[0].headers["Authorization"] == "Bearer from-the-chain"


def test_a_refused_federated_sign_in_costs_only_its_cloud(clouds, monkeypatch, caplog):
    monkeypatch.delenv("CATALOG_GCP_TOKEN")
    monkeypatch.setattr("google.auth.default", Mock(side_effect=OAuthError("project 4711")))
    assert nights.scrape(["gcp", "azure"])["azure/skus/eastus"].error is None
    assert caplog.messages == ["gcp: no credentials: Google did not accept them (OAuthError)."]
