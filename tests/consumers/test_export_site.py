"""`catalog export-site`, and `pull --missing-ok`: the two ends of a night on a static host."""

import json
import shutil
import socket
from pathlib import Path

import pytest

from tests.consumers.small_releases import FILES, NEW, OLD, Files, contents, hosting, publish
from tests.support import invoke

OLDEST = "2026.01.04.1"
MEGABYTE = bytes(10**6)
# Ten megabytes, of which the calculator reads one. The calculator itself is far smaller.
TEN = FILES | {"catalog.duckdb": MEGABYTE * 9, "json/index.json": MEGABYTE}


@pytest.fixture
def three(home):
    """A home with three releases of ten megabytes, each following the one before."""
    for previous, version in (None, OLDEST), (OLDEST, OLD), (OLD, NEW):
        facts = {"previous": previous}
        publish(home / "releases", version, TEN, lambda m, facts=facts: m.update(catalog=facts))
    return home / "releases"


def versions(site, file):
    return {path.parts[len(site.parts) + 1] for path in site.glob(f"v1/*/{file}")}


@pytest.mark.parametrize(
    ("limit", "whole", "with_json", "status"),
    [
        (1000, {NEW, OLD, OLDEST}, {NEW, OLD, OLDEST}, 0),
        (50, {NEW, OLD}, {NEW, OLD, OLDEST}, 0),
        (30, {NEW}, {NEW, OLD}, 0),
        (12.3, {NEW}, {NEW, OLD}, 3),
        (10.9, {NEW}, {NEW}, 3),
    ],
)
def test_earlier_releases_make_room(three, tmp_path, limit, whole, with_json, status):
    site = tmp_path / "site"
    done = invoke("export-site", site, "--max-mb", limit)
    assert done[0] == status
    assert ("It grows with its price history" in done[2]) == bool(status)
    assert versions(site, "datapackage.json") == versions(site, "catalog.duckdb") == whole
    assert versions(site, "json/index.json") == with_json
    assert sum(map(len, contents(site).values())) <= limit * 10**6
    assert contents(site / "v1" / NEW) == contents(three / "v1" / NEW)
    assert json.loads((site / "v1/latest.json").read_text())["version"] == NEW
    assert (site / "index.html").is_file()


def test_a_release_past_the_limit_is_refused_and_nothing_is_written(three, tmp_path):
    status, _, message = invoke("export-site", tmp_path / "out/site", "--max-mb", 10)
    assert status == 1
    assert "limit is 10.0 MB. Nothing was written. Move the releases to a bucket" in message
    assert not (tmp_path / "out").exists()


def test_only_what_a_manifest_lists_is_published(three, tmp_path):
    for name in ("raw/page.json", f"v1/{NEW}/notes.txt", "v1/2026.01.07.1/unfinished.parquet"):
        (three / name).parent.mkdir(exist_ok=True)
        (three / name).write_text("private")
    assert invoke("export-site", tmp_path / "site")[0] == 0
    assert b"private" not in contents(tmp_path / "site").values()


def test_a_damaged_release_is_not_published(three, tmp_path):
    (three / "v1" / NEW / "prices.parquet").write_bytes(b"PRICES")
    status, _, message = invoke("export-site", tmp_path / "out")
    assert (status, list((tmp_path / "out").iterdir())) == (1, [])
    assert "prices.parquet is damaged" in message


def test_a_folder_that_holds_files_is_left_alone(three, home):
    before = contents(three)
    for target in three, three / "v1/latest.json":
        status, _, message = invoke("export-site", target)
        assert (status, "is not an empty folder" in message) == (2, True)
    assert contents(three) == before


@pytest.mark.parametrize("moved", [[], ["v1/latest.json", "index.html"]])
def test_an_export_that_was_killed_starts_again(three, tmp_path, moved):
    for name in (".unfinished-export/v1/half.parquet", *moved):
        (tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site" / name).write_text("half")
    (mine := tmp_path / "site/notes.txt").write_text("mine")
    assert (invoke("export-site", tmp_path / "site")[0], mine.read_text()) == (2, "mine")
    mine.unlink()
    assert invoke("export-site", tmp_path / "site")[0] == 0
    assert invoke("export-site", tmp_path / "clean")[0] == 0
    assert contents(tmp_path / "site") == contents(tmp_path / "clean")


def test_the_working_folder_is_filled_and_not_replaced(three, tmp_path, monkeypatch):
    (tmp_path / "site").mkdir()
    monkeypatch.chdir(tmp_path / "site")
    assert invoke("export-site", ".")[0] == 0
    assert {path.name for path in Path().iterdir()} >= {"calculator", "index.html", "v1"}


def test_a_site_with_no_pointer_is_a_first_night(tmp_path, home):
    with hosting(tmp_path) as url:
        assert invoke("pull", f"{url}/project")[0] == 1
        status, _, message = invoke("pull", f"{url}/project", "--missing-ok")
    assert (status, message.endswith("Nothing was fetched.\n")) == (0, True)
    assert not (home / "releases").exists()


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        *(("latest.json", status) for status in (200, 403, 410, 503)),
        ("datapackage.json", 404),
        ("prices.parquet", 404),
    ],
)
def test_no_other_failure_is_a_first_night(tmp_path, name, reply):
    class Failing(Files):
        def do_GET(self):
            return self.send_error(reply) if self.path.endswith(name) else super().do_GET()

    publish(tmp_path / "origin", OLD)
    with hosting(tmp_path / "origin", Failing) as url:
        assert invoke("pull", url, "--missing-ok")[0] == 1
        shutil.rmtree(tmp_path / "origin/v1")
        assert invoke("pull", url, "--missing-ok", "--release", OLD)[0] == 1


def test_a_server_that_is_down_is_no_first_night():
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{refusing.getsockname()[1]}"
        assert invoke("pull", url, "--missing-ok")[0] == 1
