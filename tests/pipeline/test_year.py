"""Nights with nobody watching, against the providers' own truth. `make year` runs 365 of them."""

import os
import shutil
from collections import Counter
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import groupby
from random import Random
from unittest.mock import patch

import pytest

from catalog.common import steps
from catalog.pipeline.archive import archive
from catalog.pipeline.archive.records import Unit
from catalog.pipeline.publishing import json_files, type_files
from catalog.releases.store import ReleaseStore
from tests.consumers.small_releases import Files, hosting
from tests.fakes import edits, gcp_public, nights, troubles, year
from tests.support import invoke

pytestmark = pytest.mark.slow

NIGHTS = int(os.environ.get("NIGHTS", "10"))
SEED = int(os.environ.get("SEED", "365"))
SHAPES = (
    "select cloud, instance_type, vcpus, memory_mib, max_enis, ipv4_per_eni from instance_types"
)
HISTORY = """
    select
        concat_ws('/', cloud, instance_type, region, fee, os, plan, valid_from),
        effective_usd_per_hour, valid_to
    from rate_history"""
# The ages at which a price is stale and expires, by whether it is from GCP's weekly file.
AGES = {False: (timedelta(hours=36), timedelta(days=8.5)), True: (timedelta(10), timedelta(40))}


class Killed(BaseException):
    pass


class NotFound(Files):
    def do_GET(self):
        self.send_error(404)


def published(source="prices", *parameters):
    columns = "cloud, instance_type, region, on_demand_usd_per_hour::double"
    rows = nights.query(f"select {columns} from {source}", *parameters)
    return {row[:3]: row[3] for row in rows if row[3]}


def of(cloud, prices):
    return {key: usd for key, usd in prices.items() if key[0] == cloud}


@contextmanager
def elsewhere(home):
    with patch.dict(os.environ, CATALOG_HOME=str(home.with_name("elsewhere"))):
        yield home.with_name("elsewhere")
    shutil.rmtree(home.with_name("elsewhere"))


def killed_run(dice):
    """It dies with its scrapes made, before it builds or just before it moves the pointer."""
    scrape_all = nights.scrape_all

    def scrape_and_die(*arguments):
        scrape_all(*arguments)
        raise Killed

    before_build = patch.object(nights, "scrape_all", scrape_and_die)
    before_pointer = patch.object(ReleaseStore, "point_at", side_effect=Killed)
    with dice.choice([before_build, before_pointer]), pytest.raises(Killed):
        nights.night()


def site_answers_404(home):
    """A new runner then starts from nothing, and its release must take no history's place."""
    site = shutil.move(home / "releases", home.with_name("site"))
    shutil.rmtree(home)
    with hosting(site) as url, hosting(site, NotFound) as url_when_down:
        assert invoke("pull", url)[0] == 0
        with elsewhere(home) as runner:
            assert invoke("pull", url_when_down, "--missing-ok")[0] == 0
            nights.night(["azure"])
            status, _, message = invoke("export-site", runner / "site", "--replaces", url)
            assert (status, "history" in message) == (1, True)
            with patch.dict(os.environ, CATALOG_HOME=str(home)):
                assert invoke("pull", runner / "releases")[0] == 1
    shutil.rmtree(site)


def no_price_is_older_than_it_says(night, now, stated):
    """`stated` has, for each day, the prices that a source truly gave on it."""
    for *key, plan, usd, stated_at, is_stale, credit in nights.query("""
        select
            cloud, instance_type, region, plan, effective_usd_per_hour, stated_at, is_stale, credit
        from rates"""):
        stale_after, expires_after = AGES[bool(credit)]
        assert now - stated_at < (expires_after if is_stale else stale_after), (key, plan)
        if plan == "on_demand":
            assert stated[stated_at.date()].get(tuple(key)) == pytest.approx(usd), (key, stated_at)
            if (night.event, key[0]) == ("lost sign-in", "gcp") and not credit:
                assert stated_at.date() < now.date(), key
            # A weekly file's price stays fresh while the account that follows it is failing.
            if not (is_stale or night.is_upset(key[0]) or (credit and key[0] in night.faults)):
                assert stated_at.date() == now.date(), key


def no_history_row_is_lost(before):
    """An open row may end. Nothing else of a row changes. Returns tonight's rows."""
    rows = {key: row for key, *row in nights.query(HISTORY)}
    for key, (usd, valid_to) in before.items():
        assert key in rows
        assert rows[key] == [usd, valid_to or rows[key][1]], key
    return rows


def no_plausible_doubt_outlives_its_limit(night, settled, now):
    """`settled` are the clouds that have said the same for three nights, with nothing amiss."""
    prices, truth = published(), night.true_prices()
    doubts = nights.query("select cloud, is_confirmed_by_repetition, key, last_seen_at from doubts")
    for cloud, is_plausible, key, last_seen_at in doubts:
        assert cloud not in settled, key
        is_unreachable = cloud in night.faults or night.event == "lost sign-in"
        assert not is_plausible or is_unreachable or now - last_seen_at <= timedelta(7), key
    for cloud in settled:
        assert of(cloud, prices) == pytest.approx(of(cloud, truth))
    if "aws" in settled:
        addresses = 15 if troubles.more_addresses in night.real["aws"] else 10
        assert ("aws", "m5.large", 2, 8192, 3, addresses) in nights.query(SHAPES)


def no_ruling_reaches_beyond_its_line(line, home):
    """On a copy, so that the year itself has no person's help."""

    def is_shown(cloud, name, region):
        types, regions = line["instance_types"] or [name], line["regions"] or [region]
        return cloud == line["cloud"] and name in types and region in regions

    doubts = "select cloud, instance_type, region, reason, can_be_accepted, key from doubts"
    held, prices, shapes = set(nights.query(doubts)), published(), set(nights.query(SHAPES))
    with elsewhere(home) as copy:
        shutil.copytree(home, copy)
        status, _, message = invoke("build", "--accept", line["scope"])
        # After a move to public sources, the account's doubts outlast its scrapes.
        assert status in (0, 3) or "Nothing was accepted" in message
        still_held = {key for *_, key in nights.query(doubts)}
        changed = {key for key, _ in prices.items() ^ published().items()}
        reshaped = {row[1] for row in shapes ^ set(nights.query(SHAPES))}
    ended = [row for row in held if row[-1] not in still_held and row[-2]]
    assert len(ended) <= line["doubts"]
    assert all(is_shown(*row[:3]) and row[3] == line["reason"] for row in ended), ended
    assert all(is_shown(*key) for key in changed), changed
    assert reshaped <= set(line["instance_types"])
    return len(ended)


def is_settled(plan, number, cloud):
    last = plan[max(0, number - 2) : number + 1]
    is_quiet = not any(night.is_upset(cloud) or cloud in night.faults for night in last)
    return is_quiet and len({night.real[cloud] for night in last}) == 1


def may_be_late(plan, cloud):
    """The nights whose history may miss the truth: nothing is known of what a run cannot see, and
    a real change during a fault can only be dated from when it is next seen."""
    for _, span in groupby(range(len(plan)), lambda number: is_settled(plan, number, cloud)):
        numbers = list(span)
        span = plan[max(0, numbers[0] - 1) : numbers[-1] + 1]
        has_changed = len({night.real[cloud] for night in span}) > 1
        faulty = sum(cloud in night.faults for night in span)
        is_long = faulty > 8  # So that a price which stands in expires.
        if any(night.is_upset(cloud) for night in span) or is_long or (faulty and has_changed):
            yield from numbers


def test_the_catalogue_and_its_history_stay_true(clouds, later, home, monkeypatch):
    # No later night reads the JSON, and threads only slow so small a build.
    monkeypatch.setattr(json_files, "write_files", lambda *_, **__: None)
    monkeypatch.setattr(type_files, "write", lambda *_, **__: None)
    monkeypatch.setattr(steps, "AT_ONCE", 1)
    dice = Random(SEED)
    plan = year.plan(NIGHTS, dice)
    assert {night.event for night in plan} == {None, *year.EVENTS}
    stated, times, history, true_shapes, seen = {}, {}, {}, set(), Counter()
    for number, night in enumerate(plan):
        print(number, night.event, *(fault.apply.__name__ for fault in night.faults.values()))
        if night.event != "frozen file":
            clouds.frozen_at = None
            clouds.rows.pop(Unit("gcp", "public_prices"), None)
        elif not clouds.frozen_at:  # As it was last night.
            plan[number - 1].make_real(clouds)
            clouds.frozen_at = archive.now()
            clouds.rows[Unit("gcp", "public_prices")] = gcp_public.pricing(clouds.rows)
            stated[clouds.frozen_at.date()] |= of("gcp", plan[number - 1].true_prices())
        later(number)
        stated[archive.now().date()] = night.stated_prices()
        night.make_real(clouds)
        clouds.calls.clear()
        edits.scale_azure(clouds, "eastus", dice.uniform(0.8, 1.2), spot=True)
        for fault in night.faults.values():
            fault.apply(clouds)
        if night.event == "kill":
            killed_run(dice)
            continue
        if night.event == "404":
            site_answers_404(home)
        elif plan[number - 1].event != "kill" and dice.random() < 0.3:
            shutil.rmtree(home / "raw", ignore_errors=True)  # A runner that keeps no archive.
        with patch.dict(os.environ):
            if night.event == "lost sign-in":
                del os.environ["CATALOG_GCP_TOKEN"]
            summary = nights.night(public=night.is_public)
        times[number] = summary.created
        now = datetime.fromisoformat(summary.created).replace(tzinfo=None)
        seen.update(alarms=summary.is_incomplete, confirmations=bool(summary.confirmed))

        no_price_is_older_than_it_says(night, now, stated)
        history = no_history_row_is_lost(history)
        settled = [cloud for cloud in year.CLOUDS if is_settled(plan, number, cloud)]
        no_plausible_doubt_outlives_its_limit(night, settled, now)
        lines = [line for line in summary.doubts if line["can_be_accepted"]]
        if lines and (dice.random() < 0.1 or not seen["values accepted"]):
            accepted = no_ruling_reaches_beyond_its_line(dice.choice(lines), home)
            seen.update({"rulings": 1, "values accepted": accepted})
        shapes = set(nights.query(SHAPES))
        true_shapes = true_shapes or shapes | {("aws", "m5.large", 2, 8192, 3, 15)}
        assert shapes <= true_shapes
        spot = "select min(spot_usd_per_hour / on_demand_usd_per_hour), max(spot_usd_per_hour)"
        ((least_share, dearest),) = nights.query(f"{spot} from prices")
        assert least_share > 0.19 and dearest < 1
        for version in set(nights.releases().folders()) - {summary.version}:
            shutil.rmtree(home / "releases" / "v1" / version)

    assert (summary.is_incomplete, summary.doubts) == (False, [])
    excused = {cloud: set(may_be_late(plan, cloud)) for cloud in year.CLOUDS}
    for number, time in times.items():
        then, truth = published("prices_at(?)", time), plan[number].true_prices()
        for cloud in year.CLOUDS:
            if of(cloud, then) != pytest.approx(of(cloud, truth)):
                assert number in excused[cloud], (number, cloud)
                seen.update(["nights of a cloud whose history is late or has a gap"])
    ((reverted,),) = nights.query("select count(*) filter (was_reverted) from rate_history")
    assert seen["alarms"] and seen["values accepted"]
    assert NIGHTS < 365 or (seen["confirmations"] and reverted)
    events = Counter(event for event, _ in groupby(night.event for night in plan) if event)
    print(f"{NIGHTS} nights with {dict(events)}: {dict(seen)}, {reverted} rows reverted")
