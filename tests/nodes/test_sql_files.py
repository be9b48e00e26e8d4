"""`catalog sql` reads and writes the files that a query names. A release reaches none."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from catalog.common import database
from catalog.common.errors import InputError
from catalog.common.storage import file_checksum
from tests.support import catalog, invoke

FLEET = "instance_type,nodes\nm5.large,3\nn2-standard-4,2\n"
VCPUS = "select sum(nodes * vcpus) as vcpus from"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "pyarrow", None)  # An installation need not have it.
    Path("fleet.csv").write_text(FLEET)


@pytest.fixture
def ask(run):
    return lambda query: json.loads(run("sql", query, "--format", "json").removeprefix("[]\n"))


@pytest.mark.parametrize(
    "query",
    [
        f"{VCPUS} 'fleet.csv' join instance_types using (instance_type)",
        f"{VCPUS} instance_types t, 'fleet.csv' where fleet.instance_type = t.instance_type",
        f'{VCPUS} instance_types join "fleet.csv" first using (instance_type);',
        f"{VCPUS} fleet.csv as f natural join instance_types -- 'gone.csv'",
        f"/* é; */ {VCPUS} READ_CSV(['fl*.csv'], delim = ',') natural join instance_types",
        f"create temp view v as from read_csv('fleet.csv'); {VCPUS} v natural join instance_types",
        "copy (from 'fleet.csv') to 'it''s.parquet'; "
        f"with f as (from 'it''s.parquet') {VCPUS} f natural join instance_types",
    ],
)
def test_a_users_file_joins_the_catalogue(ask, query):
    assert ask(query) == [{"vcpus": 3 * 2 + 2 * 4}]


def test_a_files_name_as_a_value_stays_a_value(ask):
    query = (
        "from (values (1)) select 'a.csv' as a, 'b.csv' is distinct from 'b.csv' as b, 'c.csv' c"
    )
    assert ask(query) == [{"a": "a.csv", "b": False, "c": "c.csv"}]


def test_a_file_can_be_described_and_pivoted(ask):
    assert [row["column_name"] for row in ask("describe 'fleet.csv'")] == ["instance_type", "nodes"]
    assert ask("explain from 'fleet.csv'")
    pivoted = ask("pivot 'fleet.csv' on instance_type using sum(nodes)")
    assert pivoted == [{"m5.large": 3, "n2-standard-4": 2}]


def test_a_point_that_may_part_thousands_is_not_guessed_at(ask):
    Path("german.csv").write_text("instance_type;nodes\nm5.large;12\nc5.xlarge;1.200\n")
    Path("prices.csv").write_text("instance_type;usd\nm5.large;0.096\nc5.metal;4.080\n")
    for source in ("'german.csv'", "german.csv", "read_csv('ger*.csv', header = true)"):
        with pytest.raises(InputError, match=r"nodes: 1\.200 is ambiguous"):
            ask(f"select sum(nodes) from {source}")
    told = "read_csv('german.csv', thousands = '.', decimal_separator = ',')"
    assert ask(f"select sum(nodes) as n from {told}") == [{"n": 1212}]
    assert ask("select max(usd) as usd from 'prices.csv'") == [{"usd": 4.08}]


def test_a_query_on_standard_input_in_another_encoding(run):
    assert "é" in run("sql", stdin="select 'é'".encode("utf-16"))
    with pytest.raises(InputError, match="not UTF-8 text"):
        run("sql", stdin="select 'é'".encode("latin-1"))


def test_a_result_is_copied_out(run, ask):
    query = "select sum(nodes) as n, '=1+1' as text, 0.096 as usd from 'fleet.csv'"
    run("sql", f"copy ({query}) to 'a.csv' (delimiter ';'); copy ({query}) to 'a' (format json)")
    assert Path("a.csv").read_text() == "n;text;usd\n5;'=1+1;0.096\n"
    assert json.loads(Path("a").read_text()) == {"n": 5, "text": "=1+1", "usd": 0.096}
    run("sql", "copy profiles to 'p.parquet'; copy prices (cloud) to 'c.csv'")
    assert ask("from 'p.parquet'") == ask("from profiles")
    assert set(Path("c.csv").read_text().split()) == {"cloud", "aws", "azure", "gcp"}


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("from 'absent.csv'", "absent.csv"),
        ("copy (select error('no good')) to 'fleet.csv'", "no good"),
        ("copy prices to 'fleet.csv'; selec", "syntax error"),
        ("copy prices to 'absent/a.csv'", "absent/a.csv"),
        ("create temp table t (a text); copy t from 'fleet.csv'", "the query itself names"),
    ],
)
def test_a_failure_names_its_cause_and_loses_nothing(run, query, message):
    with pytest.raises(InputError, match=message):
        run("sql", query)
    assert Path("fleet.csv").read_text() == FLEET


@pytest.fixture
def hostile(sample_home, tmp_path, monkeypatch):
    """Adds SQL to a copy of the sample's release."""
    shutil.copytree(sample_home / "releases", tmp_path / "releases")
    monkeypatch.setenv("CATALOG_RELEASES", str(tmp_path / "releases"))
    Path("private.csv").write_text("word\nswordfish\n")

    def plant(sql):
        (path,) = tmp_path.glob("releases/*/*/catalog.duckdb")
        with database.connect(path) as release:
            release.execute(sql)
        manifest = json.loads(path.with_name("datapackage.json").read_bytes())
        (listed,) = (each for each in manifest["resources"] if each["path"] == path.name)
        listed.update(bytes=path.stat().st_size, hash=file_checksum(path))
        path.with_name("datapackage.json").write_text(json.dumps(manifest))

    return plant


PRIVATE = "system.main.read_csv('private.csv')"


@pytest.mark.parametrize(
    "command",
    [
        ["sql", "from peek"],
        ["sql", "from 'private.csv' as mine, peek select peek.word"],
        ["sql", "select upper(instance_type) from 'fleet.csv'"],
        ["sql", "copy peek to 'out.csv'"],
        ["sql", "copy peek to 'private.csv'"],
        ["sql", "copy (select 1) to (upper('out.csv')); from peek"],
        ["show", "m5.large"],
        ["kubelet-config", "m5.large", "--for", "k0s"],
    ],
)
def test_a_release_reads_no_file(hostile, command):
    hostile(
        f"create view peek as from {PRIVATE}; "
        f"create macro upper(x) as (from {PRIVATE}); create macro lower(x) as (from {PRIVATE})"
    )
    try:
        status, *said = invoke(*command)
    except database.duckdb.PermissionException as error:
        status, said = 1, [str(error)]
    assert status and "disabled by configuration" in "".join(said)
    assert "swordfish" not in "".join(said)
    assert not Path("out.csv").exists() and not Path("swordfish").exists()


def test_a_release_cannot_stand_in_for_a_reader_or_a_file(hostile):
    hostile(
        f"""create table "fleet.csv" as select 0 as nodes;
        create macro read_csv(path) as table (from {PRIVATE})"""
    )
    for source in ("'fleet.csv'", "read_csv('fleet.csv')"):
        _, output, _ = invoke("sql", f"select sum(nodes) as n from {source}", "--format", "csv")
        assert output.split() == ["n", "5"]


@pytest.mark.parametrize(
    "writer",
    [
        "enable_logging(storage := 'file', storage_path := 'fleet.csv')",
        "enable_profiling(format := 'json', save_location := 'fleet.json')",
    ],
)
def test_a_release_writes_no_file(hostile, writer):
    hostile(f"create macro scribble() as table (from {writer})")
    before = set(Path().iterdir())
    done = catalog("sql", "from 'fleet.csv', scribble(); select 1; select 2")
    assert "disabled by configuration" in done.stderr
    assert Path("fleet.csv").read_text() == FLEET
    assert set(Path().iterdir()) == before
