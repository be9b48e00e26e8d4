"""What released versions stored still opens, whole, and carries on. Keep these for good."""

import pytest

from catalog.nodes import measured
from tests import frozen
from tests.fakes import edits, nights, world
from tests.support import invoke

FIRST_TABLES = ("instance_types", "offerings", "prices", "price_history")
JUDGED_ANEW = ("is_stale", "stated_at", "stale_at", "expires_at")
ENDED_ROWS = "select * exclude (offer_usd_per_hour) from price_history where valid_to is not null"


@pytest.mark.parametrize("commit", frozen.COMMITS)
def test_todays_readers_open_an_old_home(commit, home):
    frozen.unpack(commit, home)
    for command in ("diff", "sql select(1)", "kubelet-config m5.large --for kubeadm"):
        assert invoke(*command.split())[0] == 0, command
    assert measured.read() == {("aws", "m5.large"): 7900000}
    assert "7900000Ki" in invoke("show", "m5.large")[1]
    assert nights.price("m5.large", "us-east-1") == 0.096
    assert nights.query(
        "select spot_usd_per_hour::double from prices_at('2026-11-28 12:00') "
        "where instance_type = 'Standard_D2s_v5' and region = 'eastus'"
    ) == [(0.024,)]


@pytest.mark.slow
@pytest.mark.parametrize(("commit", "spot_prices"), [("21d71c3", 2), ("9be78ae", 3)])
def test_an_old_home_carries_on(commit, spot_prices, home, clouds, later):
    frozen.unpack(commit, home)
    later(frozen.days_to_night(1))
    old, past = nights.releases().current(), nights.query(ENDED_ROWS)
    assert len(past) >= 11

    problems = {(each["unit"], each["error_code"]) for each in nights.build().problems}
    if commit == "21d71c3":
        assert {
            ("azure/prices/westeurope", "held_back"),
            ("gcp/skus/global", "rolled_back"),
        } <= problems
    for table in FIRST_TABLES:
        # Later reference tables fill blanks, so only the columns that had values are compared.
        counts = f"unpivot (select count(columns(*)) from {table}) on columns(*)"
        names = {name for name, known in nights.query(counts, release=old) if known}
        names = {name for name in names if not name.endswith(JUDGED_ANEW)}
        if table == "price_history":  # It moves to offer_rates, as test_private.py checks.
            names.remove("offer_usd_per_hour")
        if (commit, table) == ("21d71c3", "instance_types"):
            names.remove("cpu_manufacturer")
        rows = f"select {', '.join(sorted(names))} from {table} order by all"
        assert nights.query(rows) == nights.query(rows, release=old), table
    assert nights.query(
        "select plan, count(*) from rate_history where instance_type = 'Standard_D2s_v5' "
        "and region = 'eastus' and plan in ('on_demand', 'spot') group by plan order by plan"
    ) == [("on_demand", 1), ("spot", spot_prices)]

    # By the reader's own clock these nights are long past, which gives status 3 and one remark.
    assert invoke("build", "--accept", "azure/prices/westeurope")[0] == 3
    assert nights.price("Standard_D2s_v5", "westeurope") == 0.0805
    if commit == "9be78ae":
        world.add_plans(clouds.rows)
    edits.scale_azure(clouds, "westeurope", 0.7)
    edits.retire_azure(clouds, "Standard_E32s_v5")
    assert [remark[:4] for remark in nights.night().remarks()] == ["Old:"]
    assert set(past) < set(nights.query(ENDED_ROWS))
    assert invoke("diff", old)[0] == invoke("rollback", old)[0] == invoke("prune")[0] == 0
