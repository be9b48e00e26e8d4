"""price_history, changes and diff."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from catalog.common import database, models
from tests.fakes import edits, nights
from tests.support import invoke

ON_A_DATE = """select on_demand_usd_per_hour::double from prices_at(?)
    where instance_type = ? and region = 'eastus'"""


def test_a_moved_price_and_a_retired_type_keep_their_past(first, clouds, later):
    today = datetime.now(UTC).replace(tzinfo=None)
    later(2)
    edits.scale_azure(clouds, "eastus", 0.9, "Standard_D2s_v5")
    edits.retire_azure(clouds, "Standard_E32s_v5")
    second = nights.night().version

    def on(day, name):
        return nights.query(ON_A_DATE, today + timedelta(days=day), name)

    assert [on(day, "Standard_D2s_v5") for day in (-1, 1, 3)] == [[], [(0.096,)], [(0.0864,)]]
    assert [on(day, "Standard_E32s_v5") for day in (1, 3)] == [[(2.016,)], []]
    changes = json.loads(invoke("diff", "--format", "json")[1])
    assert {
        "kind": "price_changed",
        "key": "azure/Standard_D2s_v5/eastus/on_demand_usd_per_hour",
        "old": "0.096",
        "new": "0.0864",
        "cause": "provider",
    } in changes
    assert {each["kind"] for each in changes} == {
        "price_changed",
        "price_removed",
        "type_removed",
        "offering_removed",
    }
    assert json.loads(invoke("diff", first, second, "--format", "json")[1]) == changes
    assert "type_added" in invoke("diff", second, first)[1]
    assert "Nothing differs" in invoke("diff", first, first)[1]


@pytest.mark.parametrize("zone", ["UTC", "America/Los_Angeles", "Asia/Kathmandu"])
def test_a_moment_is_the_same_however_it_is_spelt_and_wherever_it_is_asked(zone):
    connection = database.connect()
    connection.execute(f"""
        set timezone = '{zone}';
        create table rate_history as
        select
            'aws' as cloud, 'm5.large' as instance_type, 'us-east-1' as region, 'linux' as os,
            'spot' as plan, null as fee, 1.0 as effective_usd_per_hour, 1.0 as max_usd_per_hour,
            1.0 as offer_usd_per_hour, timestamp '2026-03-02 00:00' as valid_from,
            timestamp '2026-03-02 00:01' as valid_to
    """)
    models.run(connection, ["prices_at()"], given=["rate_history"])
    for moment in (
        "'2026-03-02'",
        "date '2026-03-02'",
        "'2026-03-02 00:00'",
        "timestamp '2026-03-02 00:00:30'",
        "'2026-03-02T00:00:00Z'",
        "'2026-03-02 02:00+02'",
        "'2026-03-01T18:30:00.5-05:30'",
        "timestamptz '2026-03-02 09:00:00+09'",
        "to_timestamp(1772409600)",
    ):
        assert connection.sql(f"from prices_at({moment})").fetchall(), moment
    assert connection.sql("from prices_at('2026-03-02 00:00:00+02')").fetchall() == []


@pytest.mark.slow
def test_a_changed_shape_changes_its_nodes_for_the_same_cause(first, clouds):
    edits.rows(clouds, "aws/instance_types/global")[0]["memoryInfo"]["sizeInMiB"] = 8000
    nights.night(["aws"])
    invoke("build", "--accept", "aws/m5.large")
    changes = invoke("diff", first, "--format", "json")[1]
    found = sorted({(c["kind"], c["key"].split("/")[1], c["cause"]) for c in json.loads(changes)})
    assert found == [
        ("node_changed", "m5.large", "provider"),
        ("shape_changed", "m5.large", "provider"),
    ]


@pytest.mark.slow
def test_a_cloud_scraped_for_the_first_time_is_a_gap_closing(clouds):
    nights.night(["aws"])
    nights.night(["azure"])
    assert nights.query("select distinct cloud, cause from changes") == [("azure", "gap")]
