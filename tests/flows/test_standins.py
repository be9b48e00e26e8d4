"""Whole runs against the full-size stand-in clouds."""

import csv
import shutil
import sys

import duckdb
import pytest

from tests.fakes import nights
from tests.support import against_standins, catalog, shared

pytestmark = pytest.mark.standins

REGIONS = ("us-east-1", "eu-west-1", "us-east1", "eastus", "westeurope")
NARROW_RUN = ("run", "--region", ",".join(REGIONS))
NARROW_PRICES = f"from ({nights.PRICES}) where region in {REGIONS} order by all"
PATIENT = {"CATALOG_TIMEOUT_SECONDS": "120"}


@pytest.fixture
def clean_prices(full_home):
    """The prices of one good run, in the regions of the narrow ones."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CATALOG_HOME", str(full_home))
        return nights.query(NARROW_PRICES)


@pytest.fixture(scope="module")
def troubled_home(home_made_once, prefect_url):
    """A first run of a few regions, in which a fifth of the calls go wrong."""

    def run():
        done = against_standins(
            *(*NARROW_RUN, "--azure-offer", "MS-AZR-0003P"),
            faults="--throttle .1 --errors .05 --cut .05",
            env=PATIENT | {"PREFECT_API_URL": prefect_url, "CATALOG_RETRY_SECONDS": "300"},
        )
        assert done.returncode == 0, done.stdout

    return home_made_once("troubled-home", run)


@pytest.mark.parametrize("cloud", ["aws", "gcp", "azure"])
def test_every_expected_row_holds(full_home, monkeypatch, cloud):
    monkeypatch.setenv("CATALOG_HOME", str(full_home))
    rows = list(csv.DictReader(shared(f"clouds/{cloud}/expected.csv").read_text().splitlines()))
    assert len(rows) >= 28
    for row in rows:
        key = row.pop("instance_type"), row.pop("region")
        found = nights.query(
            f"select {', '.join(f'{column}::double' for column in row)} from prices "
            "join instance_types using (cloud, instance_type) "
            "where instance_type = ? and region = ?",
            *key,
        )
        expected = [pytest.approx(float(text), rel=1e-3) if text else None for text in row.values()]
        assert found == [tuple(expected)], key


def test_the_counts_are_the_stand_ins_own(full_home, monkeypatch):
    monkeypatch.setenv("CATALOG_HOME", str(full_home))
    counts = (
        "select cloud, count(*), count(on_demand_usd_per_hour) from prices group by 1 order by 1"
    )
    # The stand-in counts 12,958 for GCP. Two of those are a4, which Google does not sell on demand.
    # Seven of Azure's are placeholders.
    assert nights.query(counts) == [
        ("aws", 21889, 19348),
        ("azure", 54734, 52421 - 7),
        ("gcp", 13543, 12956),
    ]
    doubted = "select distinct instance_type similar to 'Standard_F\\d+ams_v6', region from doubts"
    assert nights.query(doubted) == [(True, "newzealandnorth")]
    a4 = "select count(*) from prices where instance_type like 'a4-%'"
    a4 += " and region in ('us-central1', 'us-east1', 'us-west1')"  # Where the SKU applies.
    assert nights.query(a4) == [(2,)]


@pytest.mark.slow
def test_a_rebuild_on_64_cores_gives_the_same_bytes(full_home, home, monkeypatch):
    shutil.copytree(full_home, home)

    def published():
        files = [*home.glob("releases/v1/*/*.parquet"), *home.glob("releases/v1/*/*/**/*.json")]
        return {path: path.read_bytes() for path in files}

    before = published()
    assert {path.suffix for path in before} == {".parquet", ".json"}
    monkeypatch.setenv("SLURM_CPUS_ON_NODE", "64")  # DuckDB takes this for the number of cores.
    assert nights.query("select current_setting('threads')") == [(64,)]
    shutil.rmtree(home / "releases")
    assert catalog("build").returncode == 0
    after = published()
    assert [path for path in before | after if before.get(path) != after.get(path)] == []


@pytest.mark.slow
def test_throttles_errors_and_cut_replies_change_nothing(clean_prices, troubled_home, monkeypatch):
    monkeypatch.setenv("CATALOG_HOME", str(troubled_home))
    assert nights.query(NARROW_PRICES) == clean_prices
    assert nights.stale_regions() == set()
    # The stand-in's card has Retail's rate for each meter. Sizes that share a meter can differ.
    offers = """select count(*), count(*) filter (not list_contains(rates, offer_usd_per_hour))
        from (select *, list(on_demand_usd_per_hour) over (partition by source_ids) as rates
        from prices where offer_usd_per_hour is not null)"""
    priced = [row for row in clean_prices if row[0] == "azure" and row[3]]
    assert nights.query(offers) == [(len(priced), 0)] != [(0, 0)]


@pytest.mark.parametrize(
    ("faults", "stale"),
    [
        ("--fail eu-west-1 westeurope", "region in ('eu-west-1', 'westeurope')"),
        ("--down gcp --deny aws", "cloud in ('gcp', 'aws')"),
    ],
)
@pytest.mark.slow
def test_failures_leave_the_same_prices_marked_stale(
    clean_prices, troubled_home, home, prefect, faults, stale
):
    shutil.copytree(troubled_home, home)
    brief = PATIENT | {"CATALOG_RETRY_SECONDS": "2"}
    assert against_standins(*NARROW_RUN, faults=faults, env=brief).returncode == 3
    assert nights.query(NARROW_PRICES) == clean_prices
    assert nights.query(f"select bool_and(is_stale = ({stale})) from prices") == [(True,)]


@pytest.mark.slow
def test_a_run_without_credentials_agrees_with_one_that_has_them(home, full_home, prefect_url):
    secrets = (
        "AWS_ACCESS_KEY_ID",
        "AWS_SECRET_ACCESS_KEY",
        "CATALOG_GCP_TOKEN",
        "CATALOG_AZURE_TOKEN",
    )
    signed_out = ["env", *(f"--unset={name}" for name in secrets)]
    done = catalog(
        *("run", "--region", ",".join(REGIONS)),
        env=PATIENT | {"PREFECT_API_URL": prefect_url},
        under=[sys.executable, shared("clouds/serve"), "--", *signed_out],
    )
    assert done.returncode == 0, done.stdout
    assert done.stderr.count("public sources are used") == 1

    database = duckdb.connect()
    for name, folder in (("public", home), ("signed", full_home)):
        (file,) = folder.glob("releases/v1/*/catalog.duckdb")
        database.execute(f"attach '{file}' as {name}_run (read_only)")

    def one(query):
        return database.execute(query).fetchone()

    shapes = """
        select count(*), count(*) filter (true in (
            ours.vcpus != theirs.vcpus, ours.memory_mib != theirs.memory_mib,
            ours.architecture != theirs.architecture, ours.gpus != theirs.gpus,
            ours.max_enis != theirs.max_enis, ours.ipv4_per_eni != theirs.ipv4_per_eni,
            ours.parent_vcpus != theirs.parent_vcpus
        ))
        from public_run.instance_types as ours
        left join signed_run.instance_types as theirs using (cloud, instance_type)
        where cloud = '{}'"""
    for cloud, least in (("aws", 1100), ("gcp", 560), ("azure", 1050)):
        types, differing = one(shapes.format(cloud))
        assert types >= least
        assert differing <= 10
    assert one(
        """select
            count(*) filter (cloud = 'aws' and ours.ipv4_per_eni is null) <= 20,
            count(*) filter (cloud = 'azure' and ours.gpus > 0) >= 40,
            count(*) filter (abs(ours.memory_mib / theirs.memory_mib - 1) > 0.03)
        from public_run.instance_types as ours
        left join signed_run.instance_types as theirs using (cloud, instance_type)"""
    ) == (True, True, 0)
    # The signed run's limits on volumes are held to the drivers' tables in test_volumes.py.
    assert one(
        """select count(ours.max_volumes) / count(*) > 0.99,
            count(*) filter (ours.max_volumes > theirs.max_volumes)
        from public_run.nodes as ours
        join signed_run.nodes as theirs using (cloud, instance_type, profile)"""
    ) == (True, 0)
    # Azure's Windows commitments add a licence for each vCPU of the parent size. The SKUs give
    # F64-16ams_v7 a parent of 80, against its name, so it is among the differing shapes above.
    compared, differing = one(
        """select count(*), count(*) filter (
            abs(ours.effective_usd_per_hour / theirs.effective_usd_per_hour - 1)
                > if(ours.credit is null, 0, 0.01)
            and not (cloud = 'azure' and os = 'windows' and instance_type = 'Standard_F64-16ams_v7')
        )
        from (select *, concat(term_years, payment) as term from public_run.rates) as ours
        join (select *, concat(term_years, payment) as term from signed_run.rates) as theirs
        using (cloud, instance_type, region, os, plan, term)"""
    )
    assert compared > 80_000
    assert differing == 0
    assert one(
        "select max_pods from public_run.nodes "
        "where instance_type = 'm5.large' and profile = 'eks-al2023'"
    ) == (29,)
