import http.client
import signal
import subprocess
import sys

import pytest
import requests

from catalog import web
from catalog.common.storage import Store
from catalog.web.server import Site
from tests.consumers.small_releases import NEW, OLD, contents, hosting, publish, running
from tests.support import catalog


@pytest.fixture
def site(home):
    publish(home / "releases", NEW)
    with running(Site(Store(str(home / "releases")), 0)) as url:
        yield url


def status(url, path, **headers):
    """Without a client that tidies the path first."""
    connection = http.client.HTTPConnection(url.removeprefix("http://"))
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as reply:
        return reply.status


def test_serves_the_page_and_the_releases(site):
    front = requests.get(site)
    assert front.headers["Content-Type"] == "text/html"
    assert front.content == (web.STATIC / "index.html").read_bytes()
    assert requests.get(f"{site}/v1/latest.json").json() == {"version": NEW}
    head = requests.head(f"{site}/v1/{NEW}/prices.parquet")
    assert (head.headers["Content-Length"], head.content) == ("6", b"")


def test_text_is_compressed_for_a_client_that_takes_that(site):
    script = (web.STATIC / "calculator/form.js").read_bytes()
    for codings, expected in {"br, gzip;q=0.5": "gzip", "gzip;q=0": None, "identity": None}.items():
        reply = requests.get(f"{site}/calculator/form.js", headers={"Accept-Encoding": codings})
        assert (reply.headers.get("Content-Encoding"), reply.content) == (expected, script)
        assert (int(reply.headers["Content-Length"]) < len(script) / 2) == bool(expected)
    assert catalog("pull", site).returncode == 0


@pytest.mark.parametrize(
    "path", ["/notes.txt", "/v1/../notes.txt", "/v1/%2e%2e/notes.txt", f"/v1/{NEW}", "/v1/absent"]
)
def test_serves_nothing_else(site, home, path):
    (home / "releases/notes.txt").write_text("private")
    assert status(site, path) == 404


def test_only_pages_on_this_machine_may_read(site):
    def allowed(origin):
        reply = requests.get(f"{site}/v1/latest.json", headers={"Origin": origin})
        return reply.headers.get("Access-Control-Allow-Origin")

    assert allowed("http://localhost:5173") == "http://localhost:5173"
    assert allowed("http://localhost.invalid") is None
    assert status(site, "/", Host="other.invalid") == 403


def test_serves_from_a_bucket(tmp_path):
    store = Store(f"memory://{tmp_path.name}")
    store.write("v1/latest.json", b"{}")
    with running(Site(store, 0)) as url:
        assert requests.get(f"{url}/v1/latest.json").content == b"{}"
        assert status(url, "/v1/absent.json") == 404


def test_install_writes_only_what_differs(tmp_path):
    web.install(Store(str(tmp_path)))
    (tmp_path / "index.html").write_text("an older page")
    inodes = {name: (tmp_path / name).stat().st_ino for name in web.files()}
    web.install(Store(str(tmp_path)))
    assert [n for n in inodes if (tmp_path / n).stat().st_ino != inodes[n]] == ["index.html"]
    assert contents(tmp_path) == contents(web.STATIC)


def test_the_command_prints_its_address_and_stops_quietly(home):
    publish(home / "releases", OLD)
    publish(home / "releases", NEW)
    command = [sys.executable, "-m", "catalog", "site", "--port", "0", "--release", OLD]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background would hand down a Ctrl-C that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.endswith(f"/#release={OLD}")
            assert requests.get(url).status_code == 200
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 0


def test_no_release_and_a_taken_port_each_get_one_message(home):
    assert "No release in" in catalog("site").stderr
    publish(home / "releases", NEW)
    with hosting(home) as url:
        done = catalog("site", "--port", url.rpartition(":")[2])
    assert done.returncode == 1
    assert "Choose another with --port" in done.stderr
