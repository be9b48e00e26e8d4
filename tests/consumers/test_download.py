"""A pull over a bad link, and the address that it keeps."""

import os
import signal
import subprocess
import sys
import threading
from collections import Counter
from contextlib import suppress

import pytest

from catalog.releases.pull.origin import locate
from tests.consumers.small_releases import NEW, OLD, Files, contents, hosting, publish
from tests.support import invoke


@pytest.fixture
def origin(tmp_path):
    publish(tmp_path / "origin", OLD)
    return tmp_path / "origin"


def trickling(started, ended):
    class Trickles(Files):
        def copyfile(self, source, output):
            if not self.path.endswith(".duckdb"):
                return super().copyfile(source, output)
            started.set()
            with suppress(OSError):
                while not ended.wait(0.05):
                    output.write(source.read(1))
            return None

    return Trickles


@pytest.mark.parametrize("names_its_length", [True, False])
@pytest.mark.parametrize(("cuts", "status"), [(2, 0), (3, 1)])
def test_a_cut_file_gets_three_tries(origin, home, names_its_length, cuts, status):
    asked = Counter()

    class Cuts(Files):
        def send_header(self, name, value):
            if names_its_length or name != "Content-Length":
                super().send_header(name, value)

        def copyfile(self, source, output):
            asked[name := self.path.rpartition("/")[2]] += 1
            output.write(source.read(99 if name.endswith("duckdb") and asked[name] <= cuts else -1))

    with hosting(origin, Cuts) as url:
        assert invoke("pull", url)[0] == status
    assert (asked["catalog.duckdb"], asked["prices.parquet"]) == (3, 1)
    assert contents(home / "releases/v1" / OLD) == ({} if status else contents(origin / "v1" / OLD))
    assert not (home / "download").exists()


def test_a_trickle_is_given_up(origin, home, monkeypatch):
    monkeypatch.setenv("CATALOG_TIMEOUT_SECONDS", "0.5")
    ended = threading.Event()
    with hosting(origin, trickling(threading.Event(), ended)) as url:
        status, _, message = invoke("pull", url)
        ended.set()
    assert status == 1
    assert "too slow" in message
    assert set(contents(home)) <= {"writer.lock"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_pull_waits_for_no_download_and_leaves_nothing(origin, home, tmp_path, stop):
    started, ended = threading.Event(), threading.Event()
    (temporary := tmp_path / "temporary").mkdir()
    env = os.environ | {"TMPDIR": str(temporary), "CATALOG_TIMEOUT_SECONDS": "600"}
    with hosting(origin, trickling(started, ended)) as url:
        command = [sys.executable, "-m", "catalog", "pull", url]
        with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as pulling:
            try:
                assert started.wait(60)
                pulling.send_signal(stop)
                message = pulling.communicate(timeout=60)[1]
            finally:
                ended.set()
    assert (pulling.returncode, message.strip()) == (130, "")
    assert {path.name for path in [*home.iterdir(), *temporary.iterdir()]} <= {"writer.lock"}


def test_the_next_pull_clears_what_a_killed_one_left(origin, home):
    (home / "download/release").mkdir(parents=True)
    (home / "download/release/left.parquet").write_bytes(b"half")
    assert invoke("pull", origin)[0] == 0
    assert contents(home / "releases/v1" / OLD) == contents(origin / "v1" / OLD)
    assert not (home / "download").exists()


def test_the_last_address_that_worked_is_remembered(origin, home, monkeypatch):
    status, _, message = invoke("pull")
    assert status == 2
    assert "catalog pull URL" in message
    monkeypatch.chdir(origin.parent)
    assert invoke("pull", f"origin/v1/{OLD}")[0] == 0
    assert invoke("pull", "nowhere")[0] == 1
    publish(origin, NEW)
    monkeypatch.chdir(home)
    assert f"Release {NEW}, " in invoke("pull")[2]


def test_a_signature_is_not_remembered(origin, home):
    class Signed(Files):
        def do_GET(self):
            super().do_GET() if self.path.endswith("?sig=s3cret") else self.send_error(403)

    with hosting(origin, Signed) as url:
        assert invoke("pull", url.replace("//", "//me:s3cret@") + "/?sig=s3cret")[0] == 0
        status, _, message = invoke("pull")
    assert status == 1
    assert "give the whole address again" in message
    assert b"s3cret" not in b"".join(contents(home).values())


@pytest.mark.parametrize(
    ("address", "kept"),
    [
        ("s3://key:se/cret@bucket/releases", "s3://bucket/releases"),
        ("az://container/releases?sig=secret", "az://container/releases"),
        ("abfs://box@account.dfs.example/releases", "abfs://box@account.dfs.example/releases"),
        ("https://me:secret@example.org/data@main", "https://example.org/data@main"),
    ],
)
def test_an_address_loses_its_secrets_and_nothing_else(address, kept):
    assert str(locate(address)[0]) == kept
