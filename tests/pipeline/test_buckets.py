"""The archive and the releases on a real S3 server."""

import json
import shutil
import time
import uuid
from contextlib import ExitStack

import fsspec
import pytest
import requests

from catalog.common import locations
from catalog.common.errors import CatalogError
from catalog.common.storage import Store
from catalog.pipeline.archive import lock
from tests import frozen
from tests.fakes import edits, nights
from tests.programs import running, until
from tests.support import catalog, free_port, invoke, tool

pytestmark = pytest.mark.tools

KEYS = {"key": "fake-bucket-key", "secret": "fake-bucket-secret"}


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    weed, folder = tool("weed"), tmp_path_factory.mktemp("seaweed")
    ports = {name: free_port() for name in ("master", "volume", "filer", "s3")}
    options = [f"-{name}.port={port}" for name, port in ports.items()]
    options += [f"-{name}.port.grpc={free_port()}" for name in ports]
    options += ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.volumeSizeLimitMB=64"]
    options += ["-volume.max=100", "-master.telemetry=false", "-s3.port.iceberg=0"]
    admin = {"AWS_ACCESS_KEY_ID": KEYS["key"], "AWS_SECRET_ACCESS_KEY": KEYS["secret"]}
    url = f"http://127.0.0.1:{ports['s3']}"
    with running(weed, "server", "-s3", f"-dir={folder}", *options, env=admin, log=folder / "log"):
        until(lambda: requests.get(f"{url}/healthz", timeout=5).ok)
        yield KEYS | {"endpoint_url": url}


@pytest.fixture
def bucket(s3, clouds, monkeypatch):
    """An empty bucket that holds this test's archive and releases."""
    name = uuid.uuid4().hex
    monkeypatch.setenv("FSSPEC_S3", json.dumps(s3))
    monkeypatch.setitem(fsspec.config.conf, "s3", s3)
    monkeypatch.setenv("CATALOG_ARCHIVE", f"s3://{name}/raw")
    monkeypatch.setenv("CATALOG_RELEASES", f"s3://{name}/releases")
    fsspec.filesystem("s3").mkdir(name)
    return name


@pytest.fixture
def dead():
    """Options for a server that is not there."""
    once = {"retries": {"max_attempts": 0}}
    return KEYS | {"endpoint_url": f"http://127.0.0.1:{free_port()}", "config_kwargs": once}


@pytest.mark.slow
def test_a_runner_with_an_empty_disk_keeps_history_and_carry_forward(bucket, clouds, home, later):
    assert catalog("run").returncode == 0
    first = nights.releases().current()
    shutil.rmtree(home)
    later(1)
    clouds.fail("aws/prices/eu-west-1", "deny")
    edits.scale_azure(clouds, "eastus", 1.1, "Standard_D2s_v5")
    second = nights.night().version
    assert nights.price("m5.large", "eu-west-1") == 0.107
    assert nights.stale_regions() == {"eu-west-1"}
    assert nights.query("select count(*), count(valid_to) from price_history") == [(61, 1)]

    def headers(name):
        found = fsspec.filesystem("s3").call_s3(
            "head_object", Bucket=bucket, Key=f"releases/{name}"
        )
        return found["ContentType"], found["CacheControl"]

    assert headers("v1/latest.json") == ("application/json", "no-cache")
    assert headers("index.html") == ("text/html", "no-cache")
    assert headers(f"v1/{second}/json/index.json")[1] == "public, max-age=31536000, immutable"

    assert invoke("rollback")[0] == 0
    assert nights.releases().current() == first
    assert invoke("rollback", second)[0] == invoke("prune", "--keep", 1)[0] == 0
    assert locations.releases().files(f"v1/{first}") == []
    assert nights.build().is_new is False


def test_the_server_copies_a_month_that_has_not_changed(bucket, tmp_path, monkeypatch):
    releases, month = nights.releases(), "rate_history/2027-01.parquet"
    releases.store.write(f"v1/2027.02.01.1/{month}", b"january", immutable=True)
    (tmp_path / "datapackage.json").write_text("{}")
    with monkeypatch.context() as patch:
        patch.delattr(Store, "read")
        releases.add("2027.02.02.1", tmp_path, {month: "2027.02.01.1"})
    releases.store.remove("v1/2027.02.01.1")
    assert releases.store.read(f"v1/2027.02.02.1/{month}") == b"january"
    key = f"releases/v1/2027.02.02.1/{month}"
    found = fsspec.filesystem("s3").call_s3("head_object", Bucket=bucket, Key=key)
    assert found["CacheControl"] == "public, max-age=31536000, immutable"


@pytest.mark.slow
def test_a_fault_during_the_upload_leaves_the_previous_release(
    bucket, clouds, dead, later, monkeypatch
):
    first = nights.night(["azure"]).version
    later(1)
    edits.scale_azure(clouds, "eastus", 1.1, "Standard_D2s_v5")
    nights.scrape(["azure"])
    write = Store.write

    def flaky(store, name, *rest, **options):
        lost = name.endswith("prices.parquet")
        write(Store(store.url, dead) if lost else store, name, *rest, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Store, "write", flaky)
        with pytest.raises(CatalogError, match=r"Cannot write s3://.*prices\.parquet"):
            nights.build()
    assert nights.releases().current() == first
    assert nights.price("Standard_D2s_v5", "eastus") == 0.096
    cut = nights.releases().folders()[-1]
    assert invoke("sql", "--release", cut, "select 1")[0] == 2
    assert nights.build().version not in (first, cut)
    assert nights.price("Standard_D2s_v5", "eastus") == 0.1056


def test_a_bucket_that_does_not_answer_is_never_taken_for_an_empty_one(dead):
    store = Store("s3://absent/raw", dead)
    for ask in (store.read, store.files, store.children):
        with pytest.raises(CatalogError, match="s3://absent/raw"):
            ask("v1")


@pytest.mark.parametrize("place", [locations.archive, locations.releases])
def test_another_machines_lease_refuses_a_run_until_it_runs_out(bucket, place):
    store = place()

    def lease(seconds_left):
        held = {"machine": "other", "holder": "other", "until": time.time() + seconds_left}
        store.write("leases/7.json", json.dumps(held).encode())

    lease(3600)
    status, _, message = invoke("run")
    assert (status, message[:26]) == (1, "Another run is in progress")
    lease(-1)
    assert invoke("prune")[0] == 0
    assert store.children("leases") == ["8.json"]
    with lock.lease(store, "other"):
        assert invoke("prune")[0] == 1


def test_of_two_machines_that_both_find_the_lease_free_only_one_gets_it(bucket, monkeypatch):
    """The second starts and wins between the first one's look and its write."""
    store, create = locations.archive(), Store.create
    with ExitStack() as second:

        def overtaken(*arguments):
            monkeypatch.setattr(Store, "create", create)
            second.enter_context(lock.lease(store, "second"))
            create(*arguments)

        monkeypatch.setattr(Store, "create", overtaken)
        with pytest.raises(CatalogError, match="Another run"), lock.lease(store, "first"):
            pass
        assert json.loads(store.read("leases/1.json"))["machine"] == "second"


def test_an_old_release_takes_no_private_rates_into_a_bucket(bucket, tmp_path, monkeypatch):
    frozen.unpack("9be78ae", tmp_path / "old")
    status, _, message = invoke("pull", tmp_path / "old" / "releases")
    assert (status, "private" in message) == (1, True)
    assert locations.releases().files("v1") == []
    monkeypatch.setenv("CATALOG_PUBLISH_OFFER", "true")
    assert invoke("pull", tmp_path / "old" / "releases")[0] == 0
