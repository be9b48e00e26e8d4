"""Other people's tools on what is published."""

import json
import os
import shutil
import subprocess
import sys

import duckdb
import pytest

import catalog
from catalog import web
from tests.consumers import old_client
from tests.consumers.small_releases import contents, hosting
from tests.support import invoke

MACRO_CALLS = [
    "from machine_node('tiered', 8, 32768)",
    "from type_node('m5.large', 'eks-bottlerocket', max_pods := 110)",
    "with mine as (select 'k3s' as profile, 4 vcpus, 8192 memory_mib) from node_terms('mine')",
    "from fit(250, 512, replicas := 40, cpu_limit_millicores := 500)",
    "from fit(100, 4096, region := 'us-east-1', profile := 'eks-auto', spot := true, agents := 1)",
    "from alternatives('m5.large', 'us-east-1')",
    "from prices_at('2100-01-01') order by all",
    "from prices_at(now()) order by all",
    "from rates_at(now()) order by all",
]


def tables(release):
    found = [each for each in release.manifest["resources"] if "schema" in each]
    assert {"instance_types", "prices", "nodes", "profiles"} <= {each["name"] for each in found}
    return found


def validate(folder):
    command = [sys.executable, "-m", "frictionless", "validate", "--json", "datapackage.json"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    report = json.loads(done.stdout)
    return done.returncode, [task["name"] for task in report["tasks"] if not task["valid"]]


def test_frictionless_accepts_the_release(release):
    assert validate(release.file("")) == (0, [])


def test_frictionless_notices_an_altered_file(sample, tmp_path):
    folder = shutil.copytree(sample.file(""), tmp_path / "release")
    data = (folder / "prices.parquet").read_bytes()
    (folder / "prices.parquet").write_bytes(data[::-1])
    assert validate(folder) == (1, ["prices"])


def test_the_manifest_lists_every_file_and_credits_its_sources(sample):
    listed = {each["path"] for each in sample.manifest["resources"]}
    assert listed == set(contents(sample.file(""))) - {"datapackage.json"}
    assert sample.manifest["sources"]
    assert all(each["path"].startswith("https://") for each in sample.manifest["sources"])


def test_pandas_and_polars_read_every_table(release):
    import pandas
    import polars

    for table in tables(release):
        rows = table["name"] + " where valid_to is null" * (table["name"] == "rate_history")
        (count,) = release.connect().execute(f"select count(*) from {rows}").fetchone()
        names = [field["name"] for field in table["schema"]["fields"]]
        for read in (pandas.read_parquet, polars.read_parquet):
            frame = read(release.file(table["path"]))
            assert (list(frame.columns), len(frame)) == (names, count)
    prices = polars.read_parquet(release.file("prices.parquet"))
    price = prices.filter(instance_type="m5.large", region="us-east-1")["on_demand_usd_per_hour"]
    assert float(price.item()) == 0.096


@pytest.mark.tools
def test_a_duckdb_1_client_gets_the_same_answers(sample):
    python = os.environ.get("DUCKDB1_PYTHON") or pytest.skip("DUCKDB1_PYTHON is not set")
    connection = sample.connect()
    queries = [
        f"set variable release_folder = '{sample.file('')}'",
        *(f"from {name} order by all" for (name,) in connection.execute("show tables").fetchall()),
        *(f"from '{sample.file(table['path'])}' order by all" for table in tables(sample)),
        *MACRO_CALLS,
    ]
    done = subprocess.run(
        [python, old_client.__file__, sample.file("catalog.duckdb")],
        input=json.dumps(queries),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    ours = json.loads(old_client.answers(connection, queries))
    for query, theirs, expected in zip(queries, json.loads(done.stdout), ours, strict=True):
        assert theirs == expected, query


def test_connect_is_read_only_and_prints_nothing(sample, sample_home, monkeypatch, capsys):
    monkeypatch.setenv("CATALOG_HOME", str(sample_home))
    with catalog.connect() as connection, catalog.connect(sample.version) as named:
        assert capsys.readouterr() == ("", "")
        frame = connection.sql("from type_node('m5.large', 'eks-al2023')").df()
        assert frame["max_pods"].item() == 29
        named.execute("create temp table mine as from prices limit 1")
        with pytest.raises(duckdb.Error, match="read-only"):
            connection.execute("delete from prices")


def test_connect_says_how_to_get_a_release():
    with pytest.raises(catalog.CatalogError, match="catalog pull"):
        catalog.connect()


def test_a_pulled_release_answers_and_shows_its_age(sample, home, tmp_path):
    mirror = shutil.copytree(sample.releases.store.local, tmp_path / "mirror")
    manifest = mirror / "v1" / sample.version / "datapackage.json"
    manifest.write_text(json.dumps(sample.manifest | {"created": "2020-01-01T00:00:00Z"}))
    with hosting(mirror) as url:
        assert invoke("pull", url)[0] == 0
    status, output, messages = invoke("sql", "select count(distinct cloud) from nodes")
    assert (status, output.split()[-1]) == (0, "3")
    assert int(messages.split(" days old")[0].split()[-1]) > 2000
    page = contents(web.STATIC)
    assert "index.html" in page
    assert page.items() <= contents(home / "releases").items()
