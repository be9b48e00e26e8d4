"""Retries, waits, rates and time limits. Waits pass on the simulated `clock`."""

import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st

from catalog.common import settings
from catalog.pipeline.archive.records import Unit
from catalog.pipeline.sources import errors
from catalog.pipeline.sources.calls import Call, RateLimiter
from tests.fakes import nights

APIS = [
    "aws/offerings/eu-west-1",
    "aws/prices/eu-west-1",
    "gcp/machine_types/global",
    "gcp/skus/global",
    "azure/skus/eastus",
    "azure/prices/eastus",
]


@pytest.mark.parametrize("kind", ["throttle", "outage", "cut", "garbage", "hang", "trickle"])
def test_a_passing_fault_is_retried_on_every_api(clouds, monkeypatch, kind):
    if kind in ("hang", "trickle"):
        # On a busy machine a good reply may miss this limit too, and is then tried again.
        monkeypatch.setenv("CATALOG_TIMEOUT_SECONDS", "0.4")
        monkeypatch.setenv("CATALOG_RETRY_SECONDS", "3600")
    for api in APIS:
        clouds.fail(api, kind, times=1)
    attempts = nights.scrape()
    assert [fault["times"] for fault in clouds.faults] == [0] * len(APIS)
    for api in APIS:
        assert attempts[api].error is None
        assert attempts[api].row_count == len(clouds.rows[Unit(*api.split("/"))])


def test_a_denial_is_not_retried_and_fails_alone(clouds):
    for api in APIS:
        clouds.fail(api, "deny")
    failed = {unit: attempt.error for unit, attempt in nights.scrape().items() if attempt.error}
    assert failed == {
        "aws/offerings/eu-west-1": "denied: HTTP 403 UnauthorizedOperation",
        "aws/prices/eu-west-1": "denied: HTTP 400 AccessDeniedException",
        "gcp/machine_types/global": "denied: HTTP 403 forbidden",
        "gcp/skus/global": "denied: HTTP 403 PERMISSION_DENIED",
        "azure/skus/eastus": "denied: HTTP 403 AuthorizationFailed",
        "azure/prices/eastus": "denied: HTTP 403 AuthorizationFailed",
    }
    assert [len(clouds.calls_to(api)) for api in APIS] == [1] * len(APIS)


@pytest.mark.parametrize("api", ["azure/skus/eastus", "azure/prices/eastus"])
def test_each_wait_header_is_obeyed_but_not_on_a_good_reply(clouds, api):
    clouds.fail(api, "throttle", times=1)
    nights.scrape(["azure"])
    refused, retried, following = clouds.calls_to(api)[:3]
    assert retried.at - refused.at >= 1
    assert following.at - retried.at < 30


@pytest.mark.parametrize("kind", ["throttle", "throttle as 200"])
def test_retails_named_wait_is_sat_out_five_times_however_long_that_takes(
    clouds, monkeypatch, kind
):
    """Five waits of 1 s are nearly three times what the retry period of 0.6 s allows."""
    monkeypatch.setenv("CATALOG_RETRY_SECONDS", "0.6")
    clouds.fail("azure/prices/eastus", kind, times=5)
    assert nights.scrape(["azure"], ["eastus"])["azure/prices/eastus"].error is None


def test_a_wait_of_an_hour_is_not_sat_out(clock):
    def request():
        raise errors.refusal(429, None, {"Retry-After": "3600"})

    with pytest.raises(errors.ThrottleError):
        Call(20, 30, RateLimiter(None)).send(request)


def test_resource_skus_may_take_six_times_as_long_as_other_replies(clouds, monkeypatch):
    silences, whole_replies = {}, set()
    send, within = requests.Session.send, Call._within

    def sending(session, request, **options):
        limit = options["timeout"]
        api = request.path_url.partition("?")[0].rpartition("/")[2]
        silences[api] = limit[1] if isinstance(limit, tuple) else limit
        return send(session, request, **options)

    monkeypatch.setattr(requests.Session, "send", sending)
    monkeypatch.setattr(Call, "_within", lambda *a: (whole_replies.add(a[1]), within(*a))[1])
    monkeypatch.setenv("CATALOG_TIMEOUT_SECONDS", "100")
    nights.scrape(["azure"], ["eastus"])
    assert (silences["skus"], silences["prices"]) == (600, 100)
    assert whole_replies == {1200, 200}


def test_endless_throttling_ends_too(clouds):
    clouds.fail("gcp/skus", "throttle")
    error = nights.scrape(["gcp"])["gcp/skus/global"].error
    assert error == "throttled: HTTP 429 RESOURCE_EXHAUSTED"


def test_waits_between_tries_grow(clouds):
    clouds.fail("azure/skus/eastus", times=4)
    nights.scrape(["azure"])
    calls = clouds.calls_to("azure/skus/eastus")
    assert calls[4].at - calls[3].at >= 0.8


def test_an_outage_that_ends_within_the_patience_loses_nothing(clock):
    """Whole waits would put the tries at 1.5 to 1.9 s and then past 3.1 s."""
    ends = clock.now() + 2.4

    def request():
        if clock.now() < ends:
            raise errors.TransientError("down")
        return "up"

    assert Call(20, 2.5, RateLimiter(None)).send(request) == "up"


@pytest.mark.parametrize("wait", ["-3600", "Wed, 21 Oct 2015 07:28:00 GMT"])
def test_a_wait_that_is_over_is_no_wait(wait):
    assert errors.refusal(503, None, {"Retry-After": wait}).wait == 0


def test_calls_stay_under_the_rate_across_threads(clouds, clock, monkeypatch):
    monkeypatch.setenv("CATALOG_AZURE_PRICES_RATE", "5")
    began = clock.now()
    nights.scrape(["azure"])
    times = [call.at for call in clouds.calls_to("azure/prices")]
    assert len(times) == 6
    assert max(times) - began >= 1


def test_documented_rates_are_lifted_only_on_loopback():
    chosen = settings.load()
    assert chosen.rate("aws_pricing_rate", "https://api.pricing.us-east-1.amazonaws.com") == 5
    assert chosen.rate("aws_pricing_rate", "https://127.0.0.1.example.org") == 5
    assert chosen.rate("aws_pricing_rate", "http://127.0.0.1:8700") is None


@pytest.mark.parametrize("kind", ["outage", "hang"])
def test_a_cloud_that_is_down_costs_one_patience_not_one_for_each_unit(clouds, monkeypatch, kind):
    clouds.rows[Unit("aws", "regions")] += [{"regionName": f"xx-far-{n}"} for n in range(10)]
    nights.scrape(["aws"])
    if kind == "hang":
        monkeypatch.setenv("CATALOG_TIMEOUT_SECONDS", "0.05")
    monkeypatch.setenv("CATALOG_RETRY_SECONDS", "1.5")
    clouds.fail("aws", kind)
    clouds.calls.clear()
    attempts = nights.scrape(["aws"])
    assert len(attempts) == 102
    assert all(attempt.error for attempt in attempts.values())
    regional = [call for call in clouds.calls if call.unit.region != "global"]
    assert len(regional) <= 96  # One try for each unit.


def test_time_spent_hanging_counts_against_the_retry_period(clock):
    tries = []

    def request():
        tries.append(clock.advance(20))
        raise errors.TransientError("no reply")

    with pytest.raises(errors.TransientError):
        Call(20, 30, RateLimiter(None)).send(request)
    assert len(tries) == 2


def test_a_dead_region_does_not_take_the_others_with_it(clouds):
    for source in ("zones", "offerings", "prices", "spot"):
        clouds.fail(f"aws/{source}/eu-west-1")
    failed = {unit for unit, attempt in nights.scrape(["aws"]).items() if attempt.error}
    assert {unit.split("/")[2] for unit in failed} == {"eu-west-1"}


@given(st.integers(300, 599), st.text() | st.none(), st.text())
def test_a_fault_never_carries_a_number_or_markup_from_the_provider(status, code, wait):
    fault = errors.refusal(status, code, {"Retry-After": wait})
    rest = str(fault).partition(f"HTTP {status}")[2]
    assert all(letter.isalpha() or letter in " _." for letter in rest)
    assert fault.wait >= 0
