"""History only grows: `pull`, `build` and `export-site` refuse a shorter one."""

import json
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from catalog.common.errors import Blocked
from catalog.pipeline.modeling import builder
from catalog.pipeline.publishing.publish import publish
from catalog.releases.history import layout
from catalog.releases.open import open_release
from tests import frozen
from tests.consumers.small_releases import Files, contents, hosting
from tests.fakes import edits, nights
from tests.support import invoke

ROWS = "from rate_history order by all"


@pytest.fixture
def at(home, monkeypatch):
    """Moves to another home, by name."""

    def move(name):
        monkeypatch.setenv("CATALOG_HOME", str(home.with_name(name)))
        return home.with_name(name)

    return move


def current():
    return nights.releases().current()


def next_night(clouds, later, day, factor=1.1):
    later(day)
    edits.scale_azure(clouds, "eastus", factor, "Standard_D2s_v5")
    return nights.night(["azure"]).version


def test_a_site_that_answers_404_for_a_moment_keeps_its_history(
    first_home, clouds, later, at, tmp_path
):
    class Blinking(Files):
        def do_GET(self):
            self.send_error(404) if is_down else super().do_GET()

    site = first_home / "releases"
    with hosting(site, Blinking) as url:
        is_down = True
        assert invoke("pull", url, "--missing-ok")[0] == 0
        is_down = False
        short = next_night(clouds, later, 1)
        status, _, message = invoke("export-site", tmp_path / "site", "--replaces", url)
        assert (status, "--restart-history" in message) == (1, True)
        assert not (tmp_path / "site").exists()
        forced = invoke("export-site", tmp_path / "site", "--replaces", url, "--restart-history")
        assert forced[0] == 0

    at("backup")
    assert invoke("pull", site)[0] == 0
    long, before = current(), contents(at("backup") / "releases")
    for options in ((), ("--no-history",), ("--release", "latest")):
        status, _, message = invoke("pull", tmp_path / "site", *options)
        assert (status, f"--release {short}" in message) == (1, True)
    assert contents(at("backup") / "releases") == before
    assert (invoke("pull", tmp_path / "site", "--release", short)[0], current()) == (0, short)
    assert long in nights.releases().folders()

    # Nor does a build go on from a shorter history that took the place of its own.
    shutil.copytree(first_home / "raw", at("emptied") / "raw")
    assert invoke("pull", tmp_path / "site")[0] == 0
    nights.scrape(["azure"])
    with pytest.raises(Blocked, match=f"Release {long} was built from this archive"):
        nights.build()


def test_a_step_back_is_followed_only_where_the_publisher_recorded_it(
    first, first_home, home, clouds, later, at, tmp_path
):
    second = next_night(clouds, later, 1)
    assert [name.partition("@")[0] for name in open_release().facts["ancestors"]] == [first]
    live = tmp_path / "live"
    assert invoke("export-site", live)[0] == 0
    for reader in ("prompt", "late"):
        at(reader)
        assert invoke("pull", live)[0] == 0
    assert (invoke("pull", first_home / "releases")[0], current()) == (1, second)

    at("home")
    assert invoke("rollback")[0] == 0
    assert invoke("export-site", tmp_path / "next", "--replaces", live)[0] == 0
    at("prompt")
    assert (invoke("pull", tmp_path / "next")[0], current()) == (0, first)
    assert nights.releases().rolled_back()  # Those who pull from it in turn follow too.

    at("home")
    third = next_night(clouds, later, 2, 0.8)
    at("late")
    assert (invoke("pull", home / "releases")[0], current()) == (0, third)

    # A site has the history in its latest release only.
    assert [path.parent.name for path in live.glob("v1/*/rate_history")] == [second]
    at("curious")
    status, _, message = invoke("pull", live, "--release", first)
    assert (status, "Pulled without its history" in message) == (0, True)
    assert nights.price("m5.large", "us-east-1") == 0.096


@pytest.mark.parametrize("commit", frozen.COMMITS)
def test_releases_without_a_lineage_are_judged_by_their_rows(commit, home, at, tmp_path):
    publisher = frozen.unpack(commit, home) / "releases"
    oldest, *_, newest = nights.releases().folders()
    behind = shutil.copytree(publisher, tmp_path / "behind")
    (behind / "v1/latest.json").write_text(json.dumps({"version": oldest}))
    for reader in ("late", "reader"):
        at(reader)
        assert invoke("pull", behind)[0] == 0
    assert (invoke("pull", publisher)[0], current()) == (0, newest)
    assert (invoke("pull", behind)[0], current()) == (1, newest)

    at("home")
    migrated, rows = nights.build().version, nights.query(ROWS)
    for live in (behind, at("reader") / "releases"):
        at("home")
        site = tmp_path / f"after-{live.name}"
        assert invoke("export-site", site, "--replaces", live)[0] == 0
    for reader in ("late", "reader"):
        at(reader)
        assert (invoke("pull", site)[0], current()) == (0, migrated)
        assert nights.query(ROWS) == rows


@pytest.mark.slow
def test_a_damaged_release_does_not_expose_the_history_before_it(first, first_home, clouds, later):
    second, _ = next_night(clouds, later, 1), next_night(clouds, later, 2)
    for name in open_release().history_files:
        open_release().file(name).unlink()
    assert f"history that this home's {second} has" in invoke("pull", first_home / "releases")[2]


def redated(target, days):
    """The current release, as if an older version had made it, and its clock had been out."""
    release, moment = open_release(), datetime.now(UTC) + timedelta(days=days)
    version = f"{moment:%Y.%m.%d}.7"
    folder = shutil.copytree(release.file(""), target / "v1" / version)
    (target / "v1/latest.json").write_text(json.dumps({"version": version}))
    changed = {"version": version, "created": f"{moment:%Y-%m-%dT%H:%M:%SZ}", "catalog": {}}
    (folder / "datapackage.json").write_text(json.dumps(release.manifest | changed))
    return target


@pytest.mark.slow
def test_the_history_decides_and_not_the_publishers_clock(first, clouds, later, tmp_path):
    older_named_later = redated(tmp_path / "ahead", 365)
    next_night(clouds, later, 1)
    newer_named_earlier = redated(tmp_path / "behind", -365)
    assert "lacks history" in invoke("pull", older_named_later)[2]
    assert invoke("rollback")[0] == 0
    assert invoke("pull", newer_named_earlier)[0] == 0
    assert nights.query("select count(valid_to) from price_history") == [(1,)]


@pytest.mark.slow
@pytest.mark.parametrize(("own_factor", "status"), [(1, 0), (1.2, 1)])
def test_a_branch_gives_way_only_if_it_recorded_no_price_of_its_own(
    first, first_home, home, clouds, later, at, own_factor, status
):
    next_night(clouds, later, 1, own_factor)
    shutil.copytree(first_home, at("publisher"))
    next_night(clouds, later, 2)
    at("home")
    assert invoke("pull", home.with_name("publisher") / "releases")[0] == status


@pytest.mark.slow
def test_a_release_that_another_machine_published_meanwhile_is_not_replaced(
    first, home, clouds, later, at, monkeypatch
):
    later(1)
    nights.scrape(["azure"])
    with builder.workspace() as folder:
        draft = builder.build(nights.archive(), nights.releases(), folder)
        archive = nights.archive()
        monkeypatch.setenv("CATALOG_RELEASES", str(home / "releases"))
        at("other")
        theirs = next_night(clouds, later, 2)
        with pytest.raises(Blocked, match=f"{theirs} became current"):
            publish(draft, nights.releases(), archive)
    assert layout.OPEN in open_release().files
    assert current() == theirs
