"""What the page decides before it draws, without a browser."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

AZURE = "cloud=azure,eastus,aks-overlay"


def test_a_type_is_the_cheapest_only_with_its_system_pool(js, sample):
    def headline(link):
        return js("headline", sample.releases.store.local, link)

    on_azure = headline(f"pod=300m,1Gi,100&{AZURE}&prices=spot")
    assert (on_azure["title"], on_azure["system"]["nodes"]) == ("Cheapest", 2)

    both = headline(f"pod=100m,6Gi,2&{AZURE}&machine=rack,8,32Gi,0.2,kubeadm&prices=spot")
    assert (both["title"], both["instance_type"], both["system"]) == ("Cheapest", "rack", None)
    assert both["rank"] > 1
    assert "but AKS also needs a system pool, which adds $" in both["why_not_first"]

    # Two or more nodes of 4 vCPUs on demand are a system pool themselves.
    assert headline(f"pod=3,1Gi,9&{AZURE}")["system"] is None
    lone = headline(f"pod=3,1Gi,1&{AZURE}")
    assert (lone["system"]["nodes"], lone["system"]["type"]) == (1, lone["instance_type"])
    no_count = headline(f"pod=300m,1Gi&{AZURE}&prices=spot")
    assert no_count["title"].startswith("Cheapest without AKS")


@given(st.lists(st.floats(0, 1e7), min_size=1, max_size=7))
def test_rounded_parts_add_up(js, parts):
    rounded = js("apportioned", parts)
    assert abs(sum(rounded) - sum(parts)) <= 0.5 + 1e-6
    assert all(abs(whole - part) <= 1 for whole, part in zip(rounded, parts, strict=True))


def test_nought_has_no_sign(js):
    assert [js("percent", share) for share in (-0.001, -0.0, -0.02)] == ["0%", "0%", "-2%"]


@pytest.mark.parametrize("count", ["0", "-1", "many"])
def test_no_message_suggests_a_count_of_0(js, count):
    [remark] = js("remarks", f"pod=1,1Gi,{count}")
    assert "Write 1 or more" in remark or "from 1 to 150,000" in remark


def test_a_download_is_given_up_on_silence_only(js):
    """Each list has the seconds between the parts of one file."""
    assert js("downloads", [[5] * 8]) == ["whole"]
    assert js("downloads", [[5] * 8, [38]]) == ["whole", "whole"]  # The second waited its turn.
    assert js("downloads", [[5, 90]]) == ["Cannot read json/0.json (no answer in 15 seconds)."]


def test_json_of_another_shape_is_refused_by_name(js, sample):
    folder = sample.file("json/index.json").parent
    kinds = {}
    for path in sorted(folder.rglob("*.json")):
        name = path.relative_to(folder).as_posix()
        if not name.startswith(("schema/", "vectors")):
            kinds.setdefault(name.split("/")[:2][-1] if "history" not in name else "history", name)
    assert len(kinds) >= 9
    for name in kinds.values():
        whole = json.loads((folder / name).read_bytes())
        emptied = {key: {} for key in whole}
        outcomes = [js("read", name, each) for each in (whole, {}, [], None, 7, "text", emptied)]
        refusal = f"Cannot read json/{name} (it is JSON, but not what a release has there)."
        assert outcomes == ["whole", *[refusal] * 6]


def test_the_page_judges_age_by_the_visitors_clock(js):
    """A price stated on 1 March is stale 36 hours later, and expires 7 days after that."""
    stated = datetime(2027, 3, 1, tzinfo=UTC)

    def at(hours):
        return f"{stated + timedelta(hours=hours):%Y-%m-%dT%H:%M:%SZ}"

    usual = {"stated_at": at(0), "stale_at": at(36), "expires_at": at(204)}
    periods = [
        {"kinds": ["linux/on_demand"], "instance_types": None, **usual},
        {"kinds": ["linux/spot"], "instance_types": None, **usual, "expires_at": None},
        {"kinds": ["linux/spot"], "instance_types": ["old"], **usual}
        | {"stated_at": at(-48), "stale_at": at(0)},
    ]
    ages = {"regions": [{"region": "here", "periods": periods}]}
    listing = {"region": "here", "scraped_at": at(0), "is_stale": False}

    def judged(hours, kind, name="m5", path="aws/ages.json"):
        cloud = {"cloud": "aws", "regions": [listing], "ages_path": path}
        index = {"created": at(0), "clouds": [cloud]}
        found = js("freshness", index, ages, at(hours), f"linux/{kind}", name)
        return found["staleAge"] and found["staleAge"] / 3_600_000, found["isExpired"]

    for path in ("aws/ages.json", None):  # An older release has one time for each region.
        found = [judged(hours, "on_demand", path=path) for hours in (35, 37, 203, 205)]
        assert found == [(None, False), (37, False), (203, False), (205, True)]
    assert judged(900, "spot") == (900, False)
    assert judged(1, "spot", "old") == (49, False)
    assert judged(-500, "spot", "old") == (48, False)  # A clock that is behind.
    assert judged(1, "spot") == (None, False)
