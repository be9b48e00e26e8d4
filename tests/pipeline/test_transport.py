"""A large release's compact copy, what a nightly pull fetches, and `pull --no-history`."""

import json
import shutil

import pytest
import zstandard

from catalog.common import database
from catalog.common.errors import CatalogError
from catalog.common.marts import marts, single_file_tables
from catalog.common.storage import file_checksum
from catalog.pipeline.publishing import transport_files
from catalog.releases import transport
from catalog.releases.open import open_release
from tests.consumers.small_releases import Files, contents, hosting
from tests.fakes import edits, nights
from tests.pipeline.aged import days_to_aged_night
from tests.support import catalog, invoke

ENDED = "select count(valid_to) from price_history"


@pytest.fixture
def origin(aged_home, tmp_path):
    return shutil.copytree(aged_home / "releases", tmp_path / "origin")


def current(releases):
    return releases / "v1" / json.loads((releases / "v1/latest.json").read_text())["version"]


def edit_manifest(releases, edit=lambda manifest: None):
    """As its publisher would: with the checksums of the files that are there."""
    folder = current(releases)
    manifest = json.loads((folder / "datapackage.json").read_text())
    edit(manifest)
    for each in manifest["resources"]:
        file = folder / each["path"]
        each.update(bytes=file.stat().st_size, hash=file_checksum(file))
    (folder / "datapackage.json").write_text(json.dumps(manifest))


def edit_empty_database(releases, statements):
    file, plain = current(releases) / transport.EMPTY_DATABASE, releases / "empty.duckdb"
    with zstandard.open(file, "rb") as packed:
        plain.write_bytes(packed.read())
    with database.connect(plain) as connection:
        connection.execute(statements)
    file.write_bytes(zstandard.compress(plain.read_bytes()))
    edit_manifest(releases)


def everything(releases):
    """What a user can see of a release: rows in their order, types, comments, macros and JSON."""
    folder = current(releases)
    queries = [
        "select table_name, column_name, data_type, comment from duckdb_columns() "
        "where not internal order by all",
        # The names in an EXCLUDE list are stored in no order.
        "select function_name, length(macro_definition) from duckdb_functions() "
        "where not internal order by all",
        *(f"from {name} order by all" for name in marts()),
        *(f"from '{folder / mart.name}.parquet'" for mart in single_file_tables()),
    ]
    with database.connect(folder / "catalog.duckdb", read_only=True) as connection:
        connection.execute(f"set variable release_folder = '{folder}'")
        return [connection.execute(q).fetchall() for q in queries], contents(folder / "json")


def pull(origin, *options):
    """The names of the release's files that were asked for, and the messages."""
    asked = set()

    class Counted(Files):
        def do_GET(self):
            asked.add(self.path.split("/", 3)[-1])
            super().do_GET()

    with hosting(origin, Counted) as url:
        status, _, message = invoke("pull", url, *options)
    assert status == 0, message
    return asked - {"latest.json", "datapackage.json"}, message


def folders(names):
    return {name.partition("/")[0] for name in names}


def test_only_the_compact_copy_and_the_history_travel_and_give_the_whole_release(origin, home):
    assert folders(pull(origin)[0]) == {"transport", "rate_history"}
    assert everything(home / "releases") == everything(origin)
    assert open_release().is_whole()
    assert pull(origin)[0] == set()

    (current(home / "releases") / "catalog.duckdb").write_bytes(b"rotten")
    assert pull(origin)[0] == set()
    assert everything(home / "releases") == everything(origin)


@pytest.mark.slow
def test_a_rebuilt_release_serves_a_further_pull_a_run_and_a_rollback(origin, home, clouds, later):
    later(days_to_aged_night(1))
    pull(origin)
    mirror = home.rename(home.with_name("mirror")) / "releases"
    assert folders(pull(mirror)[0]) == {"transport", "rate_history"}
    assert pull(origin)[0] == set()
    pulled, ended = nights.releases().current(), nights.query(ENDED)
    built = nights.night().version
    assert nights.query(ENDED) == ended != [(0,)]
    assert "Nothing differs" in invoke("diff", pulled, built)[1]
    assert invoke("rollback")[0] == invoke("status")[0] == 0
    assert everything(home / "releases") == everything(origin)


def test_a_nightly_pull_fetches_only_the_files_that_it_lacks(
    origin, home, clouds, later, monkeypatch
):
    pull(origin)
    held = open_release()
    with monkeypatch.context() as patch:
        patch.setenv("CATALOG_HOME", str(home.with_name("publisher")))
        patch.setenv("CATALOG_RELEASES", str(origin))
        patch.setattr(transport_files, "LARGE_RELEASE_ROWS", 0)
        later(days_to_aged_night(1))
        edits.scale_azure(clouds, "eastus", 1.1, "Standard_D2s_v5")
        nights.night()
    assert pull(origin)[0] - {transport.EMPTY_DATABASE} == {
        "rate_history/open.parquet",
        f"rate_history/{held.created:%Y-%m}.parquet",
        transport.BUNDLE,
    }
    assert everything(home / "releases") == everything(origin)
    oldest = held.history_files[0]
    assert open_release().file(oldest).samefile(held.file(oldest))


def test_a_later_publishers_macros_arrive_and_are_not_called(origin):
    edit_empty_database(
        origin,
        """create macro newer() as 42;
        create macro read_parquet(file, hive_partitioning := 0) as table select error('called')""",
    )
    assert "catalog.duckdb" not in pull(origin)[0]
    assert nights.query("select newer(), count(*) from prices") == [(42, 60)]


@pytest.mark.parametrize("fault", ["later format", "bundle", "table"])
def test_a_copy_that_cannot_be_used_gives_way_to_the_files(origin, home, fault):
    if fault == "later format":
        edit_manifest(origin, lambda manifest: manifest["catalog"]["transport"].update(format=3))
    elif fault == "bundle":
        (current(origin) / transport.BUNDLE).write_bytes(zstandard.compress(b"other"))
        edit_manifest(origin)
    else:
        edit_empty_database(origin, "create table unheard_of (name varchar)")
    pull(origin)
    assert contents(current(home / "releases")) == contents(current(origin))


def test_without_history_the_present_is_whole_and_the_past_says_how_to_get_it(origin, home):
    asked, _ = pull(origin, "--no-history")
    assert not [name for name in asked if not name.startswith("transport/")]
    assert nights.price("m5.large", "eu-west-1") == 0.107
    assert invoke("status")[0] == invoke("show", "m5.large")[0] == 0
    for query in ("from prices_at(now())", "select count(*) from rate_history where os = 'linux'"):
        status, output, message = invoke("sql", query)
        assert (status, output) == (2, "")
        assert "Fetch that with `catalog pull" in message
    assert folders(pull(origin)[0]) == {"rate_history"}
    assert pull(origin, "--no-history")[0] == set()
    assert everything(home / "releases") == everything(origin)


@pytest.mark.parametrize("size", ["large", "small"])
@pytest.mark.slow
def test_a_build_fetches_the_history_first_or_refuses(
    origin, first_home, home, clouds, later, size
):
    later(days_to_aged_night(1))
    source = origin if size == "large" else shutil.copytree(first_home / "releases", origin / "s")
    began = everything(source)[0][2 + list(marts()).index("price_history")]
    assert invoke("pull", source, "--no-history")[0] == 0
    nights.scrape()
    away = source.rename(source.with_name("away"))
    with pytest.raises(CatalogError, match="without its history"):
        nights.build()
    done = catalog("run" if size == "large" else "build")
    assert done.returncode == 1
    assert "Run `catalog pull` first" in done.stderr
    away.rename(source)
    assert "Published" in invoke("build")[1]
    assert nights.query("from price_history order by all") == began


def test_a_pulled_release_goes_back_on_its_site_byte_for_byte(origin, home, tmp_path):
    with hosting(origin) as url:
        assert invoke("pull", url)[0] == 0
        assert contents(current(home / "releases")) != contents(current(origin))
        assert invoke("export-site", tmp_path / "site", "--replaces", url)[0] == 0
    assert contents(current(tmp_path / "site")) == contents(current(origin))


def test_a_site_too_small_for_the_database_can_still_be_pulled(origin, home, tmp_path, monkeypatch):
    sizes = {name: len(data) for name, data in contents(current(origin)).items()}
    limit = (sum(sizes.values()) - sizes["catalog.duckdb"] / 2) / 1e6
    with monkeypatch.context() as patch:
        patch.setenv("CATALOG_RELEASES", str(origin))
        status, _, message = invoke("export-site", tmp_path / "site", "--max-mb", limit)
    assert (status, "catalog.duckdb is left out" in message) == (3, True)
    assert sum(map(len, contents(tmp_path / "site").values())) <= limit * 1e6
    pull(tmp_path / "site")
    assert everything(home / "releases") == everything(origin)
