import json
import os
import pty
import subprocess
import sys
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.common.errors import CatalogError, InputError
from catalog.common.storage import Store
from catalog.releases.manifest import SAFE_PATH
from catalog.releases.pull import pull
from catalog.releases.pull.origin import locate
from catalog.releases.store import ReleaseStore
from tests.consumers.small_releases import (
    FILES,
    NEW,
    OLD,
    Files,
    contents,
    hosting,
    hosting_https,
    publish,
)
from tests.support import catalog, free_port


@pytest.fixture
def origin(tmp_path):
    # Its files differ from the later one's, or a pull of that would need none.
    publish(tmp_path / "origin", OLD, {name: data[::-1] for name, data in FILES.items()})
    publish(tmp_path / "origin", NEW)
    return tmp_path / "origin"


@pytest.fixture
def releases(home):
    return ReleaseStore(Store(str(home / "releases")))


def fetch(address, releases, version=None):
    return pull(str(address), version, releases, lambda more, total: None)


def refused(address, origin, releases, message):
    """The pull fails, and every byte of the release pulled earlier stays."""
    fetch(origin, releases, OLD)
    before = contents(releases.store.local.parent)
    with pytest.raises(CatalogError, match=message):
        fetch(address, releases)
    assert contents(releases.store.local.parent) == before
    assert (releases.current(), releases.folders()) == (OLD, [OLD])


@pytest.mark.parametrize(
    ("tail", "version"),
    [
        ("", NEW),
        ("/", NEW),
        ("/index.html", NEW),
        ("/v1", NEW),
        ("/v1/latest.json", NEW),
        (f"/v1/{OLD}/", OLD),
        (f"/v1/{OLD}/datapackage.json", OLD),
    ],
)
def test_any_address_of_a_release_gives_an_exact_copy(origin, tmp_path, tail, version):
    with hosting(origin) as url:
        for at, address in enumerate([url + tail, f"{url}{tail}#pod=1", f"{origin}{tail}"]):
            releases = ReleaseStore(Store(str(tmp_path / str(at))))
            fetch(address, releases)
            assert releases.current() == version
            assert contents(releases.store.local / "v1" / version) == contents(
                origin / "v1" / version
            )


def test_progress_adds_up_to_the_whole(origin, releases):
    seen = []
    pull(str(origin), None, releases, lambda more, total: seen.append((more, total)))
    assert sum(more for more, _ in seen) == 7008
    assert {total for _, total in seen} == {7008}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"PRICES", "does not match its checksum"),
        (b"pri", "cut short"),
        (b"prices and more", "longer than 6 bytes"),
        (None, "prices.parquet is missing"),
    ],
)
def test_an_altered_file_changes_nothing(origin, releases, data, message):
    file = origin / "v1" / NEW / "prices.parquet"
    file.write_bytes(data) if data else file.unlink()
    with hosting(origin) as url:
        refused(url, origin, releases, message)
    refused(origin, origin, releases, message)


def test_a_connection_that_breaks_changes_nothing(origin, releases):
    class Breaks(Files):
        def copyfile(self, source, output):
            output.write(source.read(100 if self.path.endswith(".duckdb") else -1))

    with hosting(origin, Breaks) as url:
        refused(url, origin, releases, "cut short")


@pytest.mark.parametrize(
    "path",
    [
        "../latest.json",
        "json/../../../outside",
        "/outside",
        "..\\outside",
        "C:outside",
        "%2e%2e/outside",
        "http://127.0.0.1/outside",
        "json//index.json",
        "index.json\n",
        "",
    ],
)
def test_a_path_that_leaves_the_folder_changes_nothing(origin, releases, path):
    publish(origin, NEW, edit=lambda manifest: manifest["resources"][1].update(path=path))
    refused(origin, origin, releases, "not a plain path inside")


@given(st.from_regex(SAFE_PATH, fullmatch=True))
def test_an_accepted_path_stays_inside_on_any_system(path):
    for parsed in (PurePosixPath(path), PureWindowsPath(path)):
        assert not parsed.anchor
        assert ".." not in parsed.parts
        assert parsed.as_posix() == path


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda m: m.update(version=OLD), f"describes release '{OLD}'"),
        (lambda m: m.update(created="yesterday"), "created"),
        (lambda m: m.update(created="2026-01-05T03:00:00"), "timezone"),
        (lambda m: m.update(catalog=[1]), "catalog"),
        (lambda m: m.pop("resources"), "resources"),
        (lambda m: m["resources"].pop(0), "lists no catalog.duckdb"),
        (lambda m: m["resources"][1].pop("hash"), "hash"),
        (lambda m: m["resources"][1].update(hash="md5:" + "0" * 32), "hash"),
        (lambda m: m["resources"][1].update(bytes=2**40), "limit of 8 GiB"),
        (lambda m: m["resources"][1].update(path="Catalog.duckdb"), "two files"),
        (lambda m: m["resources"][1].update(path="datapackage.json"), "two files"),
        (lambda m: m["resources"][1].update(path="json/aws"), "both a file and a folder"),
    ],
)
def test_an_unusable_manifest_changes_nothing(origin, releases, edit, message):
    publish(origin, NEW, edit=edit)
    refused(origin, origin, releases, message)


@pytest.mark.parametrize("pointer", ["<html>", "[]", '{"version": 1}', '{"version": "../x"}'])
def test_a_pointer_that_names_no_release(origin, releases, pointer):
    (origin / "v1/latest.json").write_text(pointer)
    refused(origin, origin, releases, "does not name a release")


def test_pulling_again_fetches_only_what_is_damaged(origin, releases):
    fetch(origin, releases)
    assert fetch(origin, releases).fetched_files == 0
    (releases.store.local / "v1" / NEW / "prices.parquet").write_bytes(b"rotten")
    assert fetch(origin, releases).fetched_files == 1
    (releases.store.local / "v1" / NEW / "datapackage.json").write_bytes(b"{")
    assert fetch(origin, releases).fetched_files == 3
    assert contents(releases.store.local / "v1" / NEW) == contents(origin / "v1" / NEW)


def test_what_an_interrupted_writer_left_is_replaced(origin, releases):
    releases.store.write(f"v1/{NEW}/left-over.parquet", b"half")
    fetch(origin, releases)
    assert contents(releases.store.local / "v1" / NEW) == contents(origin / "v1" / NEW)


def test_another_release_of_the_same_name_is_not_overwritten(origin, releases):
    mine = publish(releases.store.local, NEW, FILES | {"prices.parquet": b"my own"})
    with pytest.raises(CatalogError, match="different release"):
        fetch(origin, releases)
    assert (mine / "prices.parquet").read_bytes() == b"my own"


def test_wrong_versions(origin, releases):
    with pytest.raises(InputError, match="not a version"):
        fetch(origin, releases, "../v2")
    with pytest.raises(InputError, match="`release=` names"):
        fetch(origin / "v1" / OLD, releases, NEW)
    with pytest.raises(CatalogError, match=r"No release 2020\.01\.01\.1 at"):
        fetch(origin, releases, "2020.01.01.1")
    with pytest.raises(CatalogError, match="No releases at"):
        fetch(origin / "elsewhere", releases)


def test_plain_http_is_for_loopback_only():
    with pytest.raises(InputError, match="Use https"):
        locate("http://127.1/")  # loopback, but not by a name that is accepted


def test_a_redirect_is_followed_unless_it_leads_to_plain_http(origin, releases):
    class Moved(Files):
        def do_GET(self):
            _, host, path = self.path.split("/", 2)
            self.send_response(302)
            self.send_header("Location", f"{target.replace('127.0.0.1', host)}/{path}")
            self.end_headers()

    with hosting(origin) as target, hosting(origin, Moved) as url:
        refused(f"{url}/127.1", origin, releases, "redirects to plain http")
        assert fetch(f"{url}/127.0.0.1", releases).version == NEW


def test_a_public_s3_bucket_needs_no_account(origin, home):
    pytest.importorskip("s3fs")
    with hosting(origin.parent) as url:
        done = catalog("pull", "s3://origin", env={"AWS_ENDPOINT_URL": url})
    assert done.returncode == 0, done.stderr
    assert contents(home / "releases/v1" / NEW) == contents(origin / "v1" / NEW)


def test_a_signature_goes_with_every_request_and_into_no_message(origin, releases):
    class Signed(Files):
        def do_GET(self):
            super().do_GET() if self.path.endswith("?sig=s3cret") else self.send_error(403)

    with hosting(origin, Signed) as url:
        assert fetch(f"{url}/?sig=s3cret", releases).version == NEW
        with pytest.raises(CatalogError, match="HTTP 403") as denied:
            fetch(f"{url}/?sig=s3cret2", releases)
    with pytest.raises(CatalogError, match="cannot be reached") as down:
        fetch(f"http://me:s3cret@127.0.0.1:{free_port()}/?sig=s3cret", releases)
    assert "s3cret" not in f"{denied.value}{down.value}"


def test_a_passing_server_error_is_retried(origin, releases):
    failed = set()

    class Flaky(Files):
        def do_GET(self):
            is_first = self.path not in failed
            failed.add(self.path)
            self.send_error(503) if is_first else super().do_GET()

    with hosting(origin, Flaky) as url:
        assert fetch(url, releases).version == NEW


@pytest.mark.tools
def test_https_needs_a_trusted_certificate(origin, releases, tmp_path, monkeypatch):
    certificate = tmp_path / "certificate.pem"
    with hosting_https(origin, certificate) as url:
        refused(url, origin, releases, "certificate")
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
        assert fetch(url, releases).version == NEW


def test_the_command_imports_neither_prefect_nor_an_sdk(origin, home):
    with hosting(origin) as url:
        done = catalog("pull", url, "--release", OLD, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert (done.returncode, done.stdout) == (0, "")
    assert f"Release {OLD}, " in done.stderr
    assert json.loads((home / "releases/v1/latest.json").read_text())["version"] == OLD
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "requests" in imported
    assert not imported & {"prefect", "boto3", "botocore", "google", "azure"}


def test_a_terminal_shows_a_progress_bar(origin):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "catalog", "pull", origin]
    subprocess.run(command, stderr=theirs, env=os.environ | {"TERM": "xterm"}, check=True)
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    assert "Downloading" in shown
    assert "7.0/7.0 kB" in shown


def test_the_command_puts_the_pages_beside_the_release(origin, home):
    assert catalog("pull", origin).returncode == 0
    assert (home / "releases" / "index.html").exists()
