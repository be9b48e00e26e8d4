"""What a fresh release cannot show: many nights, old prices, doubts, and a host that compresses."""

import gzip
import os
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

import pytest
from playwright.sync_api import expect

from catalog.web.server import Site
from tests.consumers import browser, browsing
from tests.consumers.altered import altered, release_in
from tests.consumers.small_releases import Files, hosting, running
from tests.fakes import nights, world
from tests.fakes.server import Clouds
from tests.pipeline import aged

pytestmark = [pytest.mark.tools, pytest.mark.slow]

M5 = "cloud=aws&type=m5.large"
CHOICE = "pod=100m,256Mi,10&cloud=aws&type=aws,m5.large"


@pytest.fixture(scope="module")
def first_home(home_made_once):
    def night():
        with closing(Clouds(world.plain())) as fake, patch.dict(os.environ, fake.env):
            nights.night()

    return home_made_once("first-home", night)


@pytest.fixture(scope="module")
def old(first_home, home_made_once):
    """A release with over a year of history."""
    return release_in(home_made_once("aged-home", lambda: aged.make(first_home)))


def serving(release):
    return running(Site(release.releases.store, 0))


def test_the_chart_covers_the_whole_history_from_the_types_own_files(page, old):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    with serving(old) as url:
        shown = browsing.lines(browsing.visit(page, url, "type", M5), "#history", "day")
    loaded = [each for each in asked if "/history/" in each]
    assert 2 <= len(loaded) <= 4
    assert len({each.rpartition("/")[2] for each in loaded}) == 1

    mine = "instance_type = 'm5.large' and region = 'us-east-1'"
    with old.connect() as connection:
        old.open_history(connection)
        [(began,)] = connection.execute(
            f"select min(valid_from) from rate_history where {mine}"
        ).fetchall()
        assert datetime.fromisoformat(min(shown)) - began < timedelta(7)
        assert old.created.replace(tzinfo=None) - began > timedelta(365)
        assert len(shown) > 10
        for day in [each for each in shown if datetime.fromisoformat(each).weekday() == 0][::5]:
            query = f"""
                select on_demand_usd_per_hour::double, spot_usd_per_hour::double
                from prices_at(timestamp '{day} 23:59:59') where {mine}"""
            [expected] = connection.execute(query).fetchall()
            assert list(map(browsing.number, shown[day])) == pytest.approx(expected, abs=6e-5)


def test_one_release_is_fresh_then_stale_then_expired_as_the_clock_moves(page, first_home):
    release = release_in(first_home)

    def after(days):
        page.clock.set_fixed_time(release.created + timedelta(days, hours=1))

    with serving(release) as url:
        after(1)
        assert "stale" not in browser.visit(page, url, CHOICE).inner_text("body")

        after(5)  # In a tab that stayed open.
        page.get_by_label("Count").fill("11")
        expect(page.locator("#chosen h2")).to_contain_text("stale, 5 days")
        expect(page.locator("#answer")).to_contain_text("$70.08 a month, stale, 5 days")
        expect(page.locator("#notices")).to_contain_text("stale prices, up to 5 days old")
        assert set(page.locator("#ranking .caution").all_text_contents()) == {"stale, 5 days"}
        browsing.visit(page, url, "catalogue", "search=m5.large")
        expect(page.locator("[data-type] .tag").first).to_have_text("stale, 5 days")
        saved = browsing.downloaded(page)[0]
        assert (saved["is_stale"], saved["price_age_days"]) == ("true", "5")
        browsing.visit(page, url, "type", M5)
        for card in ("#summary", "#plans", "#regions"):
            expect(page.locator(card)).to_contain_text("stale, 5 days")

        after(9)
        browser.visit(page, url, "cloud=aws")
        expect(page.locator("#chosen")).to_contain_text("have expired")
        expect(page.locator("#notices")).to_contain_text("expired prices, up to 9 days old")
        assert "$" not in page.inner_text("#results")
        for view, link in {"catalogue": "search=m5.large", "type": M5}.items():
            said = browsing.visit(page, url, view, link).inner_text("main")
            assert ("expired" in said, "$70.08" in said) == (True, False)

        # A link that names the release asks for its prices as they were.
        browser.visit(page, url, f"{CHOICE}&release={release.version}")
        expect(page.locator("#answer")).to_contain_text("$70.08 a month, stale, 9 days")


def test_only_the_prices_that_are_old_and_the_shapes_in_doubt_are_marked(
    page, first_home, tmp_path
):
    then = datetime.now(UTC) - timedelta(3, hours=1)
    doubt = "Its memory_mib is in doubt: 8192 before, 16384 now. 8192 is used."
    changes = f"""
        update rates set stated_at = '{then:%Y-%m-%d %H:%M}', stale_at = '{then:%Y-%m-%d %H:%M}'
        where instance_type = 'm5.xlarge' and plan = 'spot';
        update instance_types set shape_doubt = '{doubt}' where instance_type = 'm5.large'"""
    with serving(altered(release_in(first_home), tmp_path, changes)) as url:
        marks = page.locator("#ranking .caution")
        browser.visit(page, url, CHOICE)
        assert marks.all_text_contents() == ["shape in doubt"]
        expect(page.locator("#chosen")).to_contain_text(doubt)
        browser.visit(page, url, f"{CHOICE}&prices=spot")
        assert sorted(marks.all_text_contents()) == ["shape in doubt", "stale, 3 days"]
        browsing.visit(page, url, "catalogue", "search=m5.large")
        expect(page.locator("[data-type] .tag").first).to_have_attribute("title", doubt)
        expect(browsing.visit(page, url, "type", M5).locator("#summary")).to_contain_text(doubt)


class SlowCompressingHost(Files):
    """Compresses as GitHub Pages does, and takes 18 seconds over one file, without a long pause."""

    def do_GET(self):
        if not self.path.endswith(".json"):
            return super().do_GET()
        data = gzip.compress(Path(self.translate_path(self.path)).read_bytes())
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        is_slow, step = "/aws/nodes/" in self.path, len(data) // 9 + 1
        for start in range(0, len(data), step):
            time.sleep(2 * is_slow)
            self.wfile.write(data[start : start + step])
        return None


def test_a_slow_host_that_compresses_gives_the_whole_answer(page, sample):
    page.set_default_timeout(90_000)
    with hosting(sample.releases.store.local, SlowCompressingHost) as url:
        browser.visit(page, url, CHOICE)
    expect(page.locator("#answer")).to_contain_text("m5.large × 1, $70.08")
