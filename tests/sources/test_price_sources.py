"""What the sources of plans and fees ask for, and how they take a refusal."""

import gzip

import pytest

from catalog.pipeline.archive.records import Unit
from tests.fakes import nights, world
from tools import replies

ADVISOR = Unit("aws", "spot_advisor")


def test_savings_plans_are_paged_by_their_own_token_for_both_systems(clouds):
    rate = replies.aws_plan_rate("m5.large", "us-east-1", 0.071, "Compute", 1, "No Upfront")
    clouds.rows[Unit("aws", "savings_plans", "us-east-1")] = [rate] * 20
    assert nights.scrape(["aws"])["aws/savings_plans/us-east-1"].row_count == 20
    calls = clouds.calls_to("aws/savings_plans/us-east-1")
    assert [call.query.get("nextToken") for call in calls] == [None, "8", "16"]
    assert calls[0].query["operations"] == ["RunInstances", "RunInstances:0002"]
    assert {"name": "tenancy", "values": ["shared"]} in calls[0].query["filters"]


def test_windows_is_asked_for_with_its_licence(clouds):
    nights.scrape(["aws"])
    (call,) = clouds.calls_to("aws/windows_prices/eu-west-1")
    assert {each["Field"]: each["Value"] for each in call.query["Filters"]}.items() >= {
        "operation": "RunInstances:0002",
        "tenancy": "Shared",
        "capacitystatus": "Used",
    }.items()


def test_a_file_may_be_gzipped_without_saying_so_and_gets_no_credential(clouds):
    body = replies.page(*ADVISOR[:2], clouds.rows[ADVISOR])
    clouds.recordings[ADVISOR] = [gzip.compress(body)]
    assert nights.scrape(["aws"])[str(ADVISOR)].row_count == 1
    calls = clouds.calls_to(str(ADVISOR)) + clouds.calls_to("aws/eks_prices")
    assert [call for call in calls if "Authorization" in call.headers] == []


@pytest.mark.parametrize("kind", ["throttle", "outage", "cut", "garbage"])
def test_a_passing_fault_loses_nothing(clouds, kind):
    world.add_plans(clouds.rows)
    for source in ("savings_plans", "eks_prices", "spot_advisor"):
        clouds.fail(f"aws/{source}", kind, times=1)
    attempts = nights.scrape(["aws"])
    assert [unit for unit, attempt in attempts.items() if attempt.error] == []
    assert attempts["aws/savings_plans/us-east-1"].row_count == 4


def test_anonymous_requests_name_us_and_fix_the_calculators_language(clouds):
    nights.scrape(["aws", "azure"], public=True)
    assert {call.headers["User-Agent"].split("/")[0] for call in clouds.calls} == {
        "instance-catalog"
    }
    (call,) = clouds.calls_to("azure/calculator")
    assert call.query == {"culture": "en-us"}
