"""A release: its files, the pointer, and building it again."""

import hashlib
import json
import shutil

import duckdb
import pytest
import zstandard

from catalog.common import database
from catalog.common.errors import Blocked, CatalogError
from catalog.common.marts import marts
from catalog.common.storage import Store
from catalog.pipeline.archive.archive import Archive
from catalog.pipeline.modeling import checks
from catalog.pipeline.publishing import json_files
from catalog.releases.open import open_release
from tests.fakes import nights
from tests.fakes.server import ACCOUNTS, AWS_ACCOUNT, SECRETS, SIGNATURE
from tests.support import invoke


def files(home, version):
    folder = home / "releases" / "v1" / version
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


def test_a_night_publishes_the_providers_prices(first):
    assert nights.price("m5.large", "eu-west-1") == 0.107
    assert nights.price("n2-standard-8", "us-east1") == 0.388472
    assert nights.price("Standard_D4s_v5", "westeurope") == 0.23
    assert nights.query("select count(*), count(*) filter (is_stale) from prices") == [(60, 0)]


def test_the_manifest_lists_every_file_and_column(first, home):
    found = files(home, first)
    resources = json.loads(found.pop("datapackage.json"))["resources"]
    assert {each["path"]: (each["bytes"], each["hash"]) for each in resources} == {
        name: (len(data), f"sha256:{hashlib.sha256(data).hexdigest()}")
        for name, data in found.items()
    }
    comments = nights.query(
        "select table_name, column_name, comment from duckdb_columns() where not internal"
    )
    assert {table for table, _, _ in comments} == set(marts())
    assert all(comment for _, _, comment in comments)
    described = {
        (each["name"], field["name"], field["description"])
        for each in resources
        for field in each.get("schema", {}).get("fields", ())
    }
    assert described
    assert described <= set(comments)


def test_a_rebuild_needs_no_network_and_gives_the_same_bytes_a_month_on(first, home, clouds, later):
    before = files(home, first)
    shutil.rmtree(home / "releases")
    later(30)
    status, output, _ = invoke("build")
    after = files(home, first)
    assert (status, clouds.calls) == (0, [])
    assert f"Published release {first}" in output
    for volatile in ("catalog.duckdb", "datapackage.json"):
        del before[volatile], after[volatile]
    assert after == before


def test_the_same_build_is_not_published_twice_unless_its_release_is_damaged(first, home):
    before = files(home, first)
    assert "Nothing new" in invoke("build")[1]
    assert (nights.releases().folders(), files(home, first)) == ([first], before)
    (home / "releases" / "v1" / first / "catalog.duckdb").write_bytes(b"cut")
    assert nights.build().version != first
    assert nights.price("m5.large", "us-east-1") == 0.096


@pytest.mark.parametrize(("indent", "padding"), [(2, 0), (None, 40 << 20), (2, 40 << 20)])
@pytest.mark.slow
def test_a_reply_may_have_many_lines_and_any_size(first, monkeypatch, indent, padding):
    add_page, prices = Archive.add_page, nights.query(nights.PRICES)

    def respelt(archive, unit, run_id, name, body):
        more = {"unknownField": "x" * padding} if unit.region == "eastus" else {}
        text = json.dumps(json.loads(body) | more, indent=indent)
        return add_page(archive, unit, run_id, name, text.encode())

    monkeypatch.setattr(Archive, "add_page", respelt)
    nights.night(["gcp", "azure"], offer="MS-AZR-0003P")
    assert (nights.query(nights.PRICES), nights.stale_regions()) == (prices, set())
    assert nights.price("Standard_D2s_v5", "eastus", "offer_usd_per_hour") == 0.048


@pytest.mark.parametrize("name", ["h[o]me", "ho*", "it's a=1"])
@pytest.mark.slow
def test_a_folders_name_is_never_a_pattern(first, home, clouds, monkeypatch, name):
    odd = shutil.copytree(home, home.with_name(name))
    monkeypatch.setenv("CATALOG_HOME", str(odd))
    for decoy in home.glob("**/*.*"):  # Which the name would match as a pattern.
        if decoy.is_file():
            decoy.write_bytes(b"not ours")
    nights.night(["aws"])
    assert nights.query("select count(*), count(valid_to) from price_history") == [(60, 0)]
    assert invoke("sql", "select count(*) from price_history")[1].split()[-1] == "60"
    assert invoke("rollback")[0] == 0


def test_the_json_needs_no_table_that_it_does_not_wait_for(first, home, tmp_path):
    copy = shutil.copy(home / "releases" / "v1" / first / "catalog.duckdb", tmp_path)
    with database.connect(copy) as connection:
        for table in json_files.UNUSED_TABLES:
            connection.execute(f"drop table {table}")
        about = {"is_sample": False, "history_files": ["rate_history/open.parquet"]}
        json_files.write_files(connection, tmp_path, nights.releases().manifest(first) | about)
    assert (tmp_path / "json" / "index.json").read_bytes() == files(home, first)["json/index.json"]


def test_the_pointer_moves_last(first, clouds, monkeypatch):
    nights.scrape(["azure"])
    written, write = [], Store.write
    monkeypatch.setattr(Store, "write", lambda *a, **k: (written.append(a[1]), write(*a, **k)))
    version = nights.build().version
    assert written[-3:-1] == [f"v1/{version}/datapackage.json", "v1/latest.json"]
    assert written[-1] == "v1/history.json"  # in the archive


@pytest.mark.slow
def test_the_sample_says_so_and_never_mixes_with_scraped_data(clouds):
    sample = open_release(nights.build(sample=True).version)
    assert sample.manifest["catalog"]["is_sample"] is True
    assert "SAMPLE DATA" in invoke("sql", "select 1")[2]
    assert "Nothing new: SAMPLE release" in invoke("build")[1]
    assert invoke("status")[0] == 0

    scraped = nights.night(["azure"]).version
    assert nights.query("select distinct cloud from price_history") == [("azure",)]
    assert nights.query("from changes") == []
    assert nights.build(sample=True).is_new is False
    assert nights.releases().current() == scraped
    assert "SAMPLE" not in invoke("sql", "select 1")[2]
    assert "SAMPLE DATA" in invoke("sql", "--release", "sample", "select 1")[2]
    assert invoke("rollback", sample.version)[0] == invoke("diff", sample.version, scraped)[0] == 2


def test_a_failed_check_blocks_the_release(first, clouds, monkeypatch):
    broken = checks.Check(
        "No price may be 0.096", "from prices where on_demand_usd_per_hour = 0.096"
    )
    monkeypatch.setattr(checks, "_files", lambda folder: [broken])
    with pytest.raises(Blocked, match=r"No price may be 0.096.*aws m5\.large"):
        nights.night()
    assert nights.releases().current() == first


def test_a_run_with_nothing_publishes_nothing(clouds):
    clouds.fail("all", "deny")
    with pytest.raises(Blocked, match="aws/regions/global: denied"):
        nights.night()
    assert nights.releases().folders() == []


def test_an_empty_archive_and_a_damaged_release_get_a_message(first, home):
    (home / "releases" / "v1" / first / "rate_history/open.parquet").write_bytes(b"cut")
    with pytest.raises(CatalogError, match="does not match its checksum"):
        nights.build()
    shutil.rmtree(home)
    status, _, message = invoke("build")
    assert status == 1
    assert "Fill it with `catalog run`" in message


def test_no_secret_is_stored_and_no_account_is_published(first, clouds, home, caplog):
    caplog.set_level("DEBUG")
    for unit in ("aws/prices/eu-west-1", "gcp/zones", "azure/skus/eastus"):
        clouds.fail(unit, "deny")
    clouds.fail("azure/ratecard", "cut", times=1)
    version = nights.night(offer="MS-AZR-0003P").version
    stored = caplog.text.encode()
    for path in (home / "raw").rglob("*.*"):
        if path.is_file():
            data = path.read_bytes()
            stored += zstandard.decompress(data) if path.suffix == ".zst" else data
    published = b"".join(files(home, version).values()) + (home / "summary.md").read_bytes()
    for table in (home / "releases" / "v1" / version).glob("*.parquet"):
        published += str(duckdb.read_parquet(str(table)).fetchall()).encode()
    assert b"AccessDeniedException" in published
    for secret in (*SECRETS.values(), SIGNATURE):
        assert secret.encode() not in stored + published
    for account in (*ACCOUNTS.values(), AWS_ACCOUNT):
        assert account.encode() not in published
