"""Every check on the built tables can fail."""

import pytest

from catalog.common import database
from catalog.common.marts import tables
from catalog.pipeline.archive.records import Unit
from catalog.pipeline.modeling import checks
from catalog.releases import published
from catalog.releases.history import layout, rows
from catalog.releases.open import open_release
from tests.fakes import nights


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("insert into prices from prices limit 1", "prices: one row per"),
        ("update prices set on_demand_usd_per_hour = 0", '"on_demand_usd_per_hour" >='),
        ("update instance_types set vcpus = 1e6", '"vcpus" <='),
        ("update instance_types set family = null", '"family" is not null'),
        ("update instance_types set architecture = 'x64'", '"architecture" in'),
        ("update prices set unpriced_reason = 'x'", "(unpriced_reason is not null)"),
        ("update nodes set allocatable_memory_kib = allocatable_memory_kib + 1", "nodes: "),
        ("delete from prices", "No scrape gave a single price"),
        ("delete from prices where region = 'eastus'", "Every offered type must have its row"),
        ("update rate_history set effective_usd_per_hour = 1", "The open rows of rate_history"),
    ],
)
def test_each_kind_of_check_fails_on_a_broken_table(first_home, monkeypatch, damage, message):
    monkeypatch.setenv("CATALOG_HOME", str(first_home))
    with database.connect() as connection:
        release = open_release()
        published.load(connection, release, "released_")
        rows.create_view(connection, "released_rate_history", [release.file(layout.OPEN)])
        for name in (mart.name for mart in tables()):
            connection.execute(f"create table {name} as from released_{name}")
        assert checks.blocking(connection) == []
        connection.execute(damage)
        assert any(message in failure for failure in checks.blocking(connection))


def test_a_warning_is_published_and_blocks_nothing(first, clouds):
    clouds.rows[Unit("aws", "offerings", "us-east-1")].append(
        {"instanceType": "m9.large", "location": "use1-az1"}
    )
    summary = nights.night()
    assert summary.incomplete_units == 0
    assert "m9.large" in " ".join(summary.warnings)
