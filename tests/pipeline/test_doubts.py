"""A doubted value is held back alone, and is published once it is confirmed or accepted."""

import json
import shutil
from itertools import zip_longest

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.common.locations import SQL
from tests.fakes import edits, nights, troubles, world
from tests.support import invoke

CATALOGUE = [
    nights.PRICES,
    "select * exclude (shape_doubt) from instance_types order by all",
    "from offerings order by all",
    "from price_history order by all",
    "select cloud, instance_type, profile, max_pods from nodes order by all",
]


def catalogue():
    return list(map(nights.query, CATALOGUE))


def reasons():
    return {reason for (reason,) in nights.query("select distinct reason from doubts")}


# Each with the reasons that it raises. A night takes one fault of each cloud.
FAULTS = {
    "azure": [
        (troubles.placeholder, {"implausible"}),
        (troubles.a_cent_for_each_vcpu, {"implausible"}),
        (troubles.overflow, {"out_of_range"}),
        (troubles.another_currency, {"implausible", "suspect_scrape"}),
        (troubles.two_prices, {"listed_twice"}),
        (troubles.lost_price, {"lost_price"}),
        (troubles.no_prices, {"lost_most_prices"}),
    ],
    "aws": [
        (troubles.few_addresses, {"implausible"}),
        (troubles.more_addresses, {"changed_shape"}),
        (troubles.absurd_vcpus, {"implausible"}),
        (troubles.type_listed_twice, {"listed_twice"}),
        (troubles.no_hypervisors, {"lost_value"}),
        (troubles.offered_without_a_shape, {"lost_value"}),
    ],
    "gcp": [
        (troubles.a_little_more_memory, {"changed_shape", "shape_in_doubt"}),
        (troubles.most_of_a_cloud, {"lost_most_of_cloud", "offering_in_doubt"}),
    ],
}
PLAUSIBLE = [
    (troubles.price_cut, "gcp", {"large_move"}),
    (troubles.spot_collapses, "azure", {"large_move"}),
    (troubles.retired_series, "azure", {"no_longer_listed", "offering_in_doubt"}),
    (troubles.retired_zone, "aws", {"no_longer_listed", "offering_in_doubt"}),
    (troubles.retired_region, "azure", {"no_longer_listed", "offering_in_doubt"}),
]


def test_every_reason_has_a_fault_here():
    """But for smaller_than_before, which is in tests/sql/test_verdicts.py."""
    listed = (SQL / "reference" / "doubt_reasons.csv").read_text().splitlines()[1:]
    faults = [fault for each in FAULTS.values() for fault in each]
    tried = {reason for *_, found in faults + PLAUSIBLE for reason in found}
    assert {line.partition(",")[0] for line in listed} == tried | {"smaller_than_before"}


@pytest.mark.slow
def test_a_fault_keeps_the_last_good_values_and_leaves_no_trace(first, clouds, later):
    """Each night also shows that the night before's faults, now mended, have left nothing."""
    before = catalogue()
    for together in zip_longest(*FAULTS.values()):
        faults = {cloud: each for cloud, each in zip(FAULTS, together, strict=True) if each}
        clouds.rows.update(world.plain())
        for fault, _ in faults.values():
            fault(clouds)
        summary = nights.night()
        found = nights.query("select cloud, list(distinct reason) from doubts group by cloud")
        assert {cloud: set(each) for cloud, each in found} == {c: f[1] for c, f in faults.items()}
        assert (summary.is_incomplete, summary.problems) == (True, []), faults
        assert catalogue() == before, faults
        stale = nights.query("select distinct cloud from prices where is_stale")
        assert {cloud for (cloud,) in stale} == set(faults)
        assert nights.query("from changes") == [], faults
    clouds.rows.update(world.plain())
    later(1)
    assert nights.night().remarks() == []
    assert (catalogue(), nights.stale_regions()) == (before, set())


@pytest.mark.slow
def test_repetition_confirms_no_fault_and_the_alarm_ends_after_seven_days(first, clouds, later):
    shapes = catalogue()[1:3]
    for fault in (
        troubles.placeholder,
        troubles.overflow,
        troubles.few_addresses,
        troubles.most_of_a_cloud,
    ):
        fault(clouds)
    for day in (1, 2, 3, 7):
        later(day)
        assert nights.night().is_incomplete
    assert nights.price("Standard_D32s_v5", "eastus") == 1.536
    assert nights.query("select count(valid_to) from price_history") == [(0,)]
    assert invoke("status")[0] == 3
    for day in (9, 10):
        later(day)
        assert not nights.night().is_incomplete
    assert invoke("status", "--max-age", "30d")[0] == 0
    assert catalogue()[1:3] == shapes
    assert nights.query(
        "select instance_type, unpriced_reason from prices "
        "where region = 'eastus' and on_demand_usd_per_hour is null order by 1"
    ) == [
        ("Standard_D32s_v5", "in doubt: the value is implausible for its type"),
        ("Standard_D4s_v5", "in doubt: the value is outside its column's range"),
    ]
    assert nights.price("Standard_D8s_v5", "eastus") == 0.384


@pytest.mark.slow
def test_plausible_changes_are_published_on_the_third_day_and_dated_from_the_first(
    first, clouds, later, home
):
    before = catalogue()
    for change, *_ in PLAUSIBLE:
        if change is not troubles.retired_region:
            change(clouds)
    moments = []
    for day in (1, 1, 2):  # Two runs on one day count once.
        later(day)
        shutil.rmtree(home / "raw")  # All that the judgement needs is in the release.
        summary = nights.night()
        moments.append(summary.created)
        assert (catalogue(), summary.is_incomplete) == (before, True)
    assert reasons() == {"large_move", "no_longer_listed", "offering_in_doubt"}
    later(3)
    summary = nights.night()
    assert (reasons(), summary.is_incomplete, len(summary.confirmed)) == (set(), False, 4)
    assert nights.price("n2-standard-8", "us-east1") == pytest.approx(0.388472 * 0.6)
    assert nights.price("Standard_D2s_v5", "eastus", "spot_usd_per_hour") == 0.0072
    assert nights.price("Standard_E2s_v5", "eastus") == "no row"
    assert nights.query("from offerings where zone = 'euw1-az2'") == []
    ends = "select distinct strftime(valid_to, '%Y-%m-%dT%H:%M:%SZ') from price_history"
    assert nights.query(f"{ends} where valid_to is not null") == [(moments[0],)]
    assert nights.build().is_new is False
    later(4)
    assert nights.night().remarks() == []


@pytest.mark.slow
def test_a_retired_region_goes_on_the_third_day(first, clouds, later):
    troubles.retired_region(clouds)
    seen = []
    for day in (1, 2, 3, 4):
        later(day)
        alarm = nights.night(["azure"]).is_incomplete
        seen.append((nights.price("Standard_D2s_v5", "westeurope"), alarm))
    assert seen == [(0.115, True), (0.115, True), ("no row", False), ("no row", False)]


def test_a_first_release_has_nulls_with_reasons_and_a_correction_is_not_held(clouds):
    for fault in (troubles.placeholder, troubles.absurd_vcpus, troubles.few_addresses):
        fault(clouds)
    assert not nights.night(["aws", "azure"]).is_incomplete
    assert nights.price("Standard_D32s_v5", "eastus") is None
    assert nights.price("Standard_D32s_v5", "eastus", "spot_usd_per_hour") is None
    assert nights.price("m5.xlarge", "us-east-1") == "no row"
    assert nights.query("select count(ipv4_per_eni) from instance_types") == [(0,)]
    clouds.rows.update(world.plain())
    assert nights.night(["aws", "azure"]).remarks() == []
    assert nights.price("Standard_D32s_v5", "eastus") == 1.536
    assert nights.price("m5.xlarge", "us-east-1") == 0.192


def test_ordinary_movement_passes(first, clouds):
    edits.scale_azure(clouds, "eastus", 0.9, "Standard_D2s_v5")
    edits.scale_azure(clouds, "westeurope", 1.8, spot=True)
    edits.retire_azure(clouds, "Standard_E32s_v5")
    assert nights.night(["azure"]).remarks() == []


@pytest.mark.slow
def test_many_small_moves_and_losses_add_up(first, clouds, later):
    for day, name in (1, "Standard_E32s_v5"), (2, "Standard_E16s_v5"):
        later(day)
        edits.scale_gcp(clouds, 0.81)
        edits.retire_azure(clouds, name)
        assert nights.night(["gcp", "azure"]).is_incomplete == (day == 2)
    assert nights.price("n2-standard-8", "us-east1") == pytest.approx(0.388472 * 0.81)
    assert nights.price("Standard_E16s_v5", "eastus") == 1.008


@pytest.mark.slow
def test_a_cloud_that_returns_after_a_gap_is_compared_with_its_last_good_state(
    first, clouds, later
):
    clouds.fail("gcp", "deny")
    later(9)
    nights.night(["gcp"])
    assert nights.price("n2-standard-8", "us-east1") is None
    clouds.faults.clear()
    edits.drop(clouds, "gcp/machine_types", "-32")
    edits.scale_gcp(clouds, 0.5)
    later(10)
    assert nights.night(["gcp"]).is_incomplete
    assert reasons() >= {"no_longer_listed", "large_move"}
    assert nights.price("n2-standard-8", "us-east1") is None
    clouds.rows.update(world.plain())
    assert nights.night(["gcp"]).doubts == []


def node(name, column):
    profile = "eks-al2023" if name.startswith("m5") else "gke"
    query = f"select {column} from nodes where instance_type = ? and profile like ? || '%'"
    return nights.query(query, name, profile)[0][0]


@pytest.mark.slow
def test_a_changed_shape_keeps_its_price_and_the_smaller_figure_until_its_third_night(
    clouds, later, home
):
    troubles.twice_the_memory(clouds)
    nights.night(["aws", "gcp"])
    first_price = nights.price("n2-standard-8", "us-east1")
    clouds.rows.update(world.plain())
    troubles.more_addresses(clouds)
    notes = (
        "select instance_type, shape_doubt from instance_types where shape_doubt > '' order by 1"
    )
    # A night that scrapes only another cloud counts for nothing, and keeps the doubt.
    for day, scraped in (1, ["aws", "gcp"]), (2, ["aws", "gcp"]), (3, ["azure"]):
        later(day)
        shutil.rmtree(home / "raw")
        nights.night(scraped)
        assert (node("n2-standard-8", "memory_mib"), node("m5.large", "max_pods")) == (32768, 29)
        assert nights.price("n2-standard-8", "us-east1") == first_price
        assert nights.query(notes) == [
            ("m5.large", "Its ipv4_per_eni is in doubt: 10 before, 15 now. 10 is used."),
            (
                "n2-standard-8",
                "Its memory_mib is in doubt: 65536 before, 32768 now. 32768 is used.",
            ),
        ]
    pods = "--type n2-standard-8 --cpu 1 --replicas 2 --memory"
    for command in ("show n2-standard-8", f"fit {pods} 8Gi", f"plan {pods} 8Gi"):
        assert "65536 before, 32768 now" in invoke(*command.split())[2], command
    assert invoke(*f"plan {pods} 48Gi".split())[0] != 0
    later(4)
    assert nights.night(["aws", "gcp"]).doubts == nights.query(notes) == []
    assert (node("n2-standard-8", "memory_mib"), node("m5.large", "max_pods")) == (32768, 44)
    assert nights.price("n2-standard-8", "us-east1") == 0.388472


@pytest.mark.slow
def test_a_return_to_the_value_before_a_confirmed_change_is_published_at_once(first, clouds, later):
    def changed():
        for change in (troubles.price_cut, troubles.spot_collapses, troubles.one_interface_fewer):
            change(clouds)

    def figures():
        spot = nights.price("Standard_D2s_v5", "eastus", "spot_usd_per_hour")
        return nights.price("n2-standard-8", "us-east1"), spot, node("m5.large", "max_pods")

    changed()
    for day in (1, 2, 3):
        later(day)
        nights.night()
    assert figures() == pytest.approx((0.388472 * 0.6, 0.0072, 20), rel=1e-5)
    clouds.rows.update(world.plain())
    edits.scale_azure(clouds, "eastus", 1.1, spot=True)
    later(4)
    assert nights.night().doubts == []
    assert figures() == (0.388472, 0.0264, 29)
    assert nights.query(
        "select effective_usd_per_hour, was_reverted from rate_history where plan = 'spot' "
        "and instance_type = 'Standard_D2s_v5' and region = 'eastus' order by valid_from"
    ) == [(0.024, False), (0.0072, True), (0.0264, False)]
    assert nights.build().is_new is False
    changed()  # What the provider took back has to be confirmed again.
    later(5)
    assert nights.night().is_incomplete
    assert figures()[:2] == (0.388472, 0.0264)


@pytest.mark.slow
def test_a_price_that_has_gone_ends_on_its_third_night(first, clouds, later):
    troubles.lost_price(clouds)
    seen = []
    for day in (1, 2, 3):
        later(day)
        seen.append(
            (len(nights.night(["azure"]).doubts), nights.price("Standard_D2s_v5", "eastus"))
        )
    assert seen == [(1, 0.096), (1, 0.096), (0, None)]


@pytest.mark.slow
def test_without_an_account_one_lost_row_is_a_doubt(clouds, later):
    nights.night(["azure"], public=True)
    before = catalogue()
    troubles.lost_price(clouds)
    later(1)
    assert nights.night(["azure"], public=True).is_incomplete
    assert catalogue() == before
    stale = "select instance_type, region from prices where is_stale"
    assert nights.query(stale) == [("Standard_D2s_v5", "eastus")]


def accept(summary, shown):
    """Runs the command of the one line that shows this text."""
    (remark,) = (line for line in summary.remarks() if shown in line)
    return invoke(*remark.partition("If that is real: catalog ")[2].split())


@pytest.mark.slow
def test_a_home_without_the_scrape_says_how_to_accept(first, clouds, home):
    edits.scale_azure(clouds, "westeurope", 10, "Standard_D2s_v5")
    summary = nights.night(["azure"])
    shutil.rmtree(home / "raw")  # A pulled release comes without it.

    status, _, message = accept(summary, "0.115 -> 1.15")
    assert (status, "Nothing was accepted" in message) == (1, True)

    assert accept(nights.night(["azure"]), "0.115 -> 1.15")[0] == 0
    assert nights.price("Standard_D2s_v5", "westeurope") == 1.15


@pytest.mark.slow
def test_a_lines_command_accepts_what_the_line_shows_and_nothing_else(first, clouds, home):
    edits.scale_azure(clouds, "westeurope", 10, "Standard_D2s_v5")
    troubles.placeholder(clouds)
    cuts = {"Standard_D4s_v5": 0.7, "Standard_D8s_v5": 0.5, "Standard_E4s_v5": 0.7}
    for name, factor in cuts.items():
        edits.scale_azure(clouds, "eastus", factor, name)
    summary = nights.night(["azure"])

    def prices():
        return [nights.price(name, "eastus") for name in (*cuts, "Standard_D32s_v5")]

    assert accept(summary, "0.192 -> 0.1344")[0] == 3
    assert prices() == [0.1344, 0.384, 0.252, 1.536]
    assert accept(summary, "0.115 -> 1.15")[0] == 3
    assert nights.price("Standard_D2s_v5", "westeurope") == 1.15
    manifest = home / "releases" / "v1" / nights.releases().current() / "datapackage.json"
    (accepted,) = json.loads(manifest.read_text())["catalog"]["accepted"]
    assert (accepted["reason"], "0.115 -> 1.15" in accepted["finding"]) == ("TEXT", True)

    # A scrape that no release has shown yet: no scope covers its values.
    edits.scale_azure(clouds, "eastus", 0.9, "Standard_D8s_v5")
    nights.scrape(["azure"])
    assert invoke("build", "--accept", "AZURE")[0] == 3
    assert prices() == [0.1344, 0.384, 0.1764, 1.536]
    assert nights.price("Standard_D2s_v5", "westeurope") == 1.15
    status, _, message = accept(summary, "0.384 -> 0.192")
    assert (status, "have changed" in message) == (2, True)

    edits.scale_azure(clouds, "eastus", 1 / 0.45, "Standard_D8s_v5")
    edits.scale_azure(clouds, "westeurope", 10, "Standard_D2s_v5")
    nights.night(["azure"])
    assert nights.price("Standard_D2s_v5", "westeurope") != 11.5
    status, _, message = invoke("build", "--accept", "all")
    assert (status, "Only implausible values" in message) == (2, True)


@pytest.mark.parametrize("scope", ["aws/prices/nowhere", "amazon"])
def test_an_unknown_scope_is_refused(first, scope):
    assert invoke("build", "--accept", scope)[0] == 2


ODD = [0, -1, 1e-12, 2**31, 1e300, 10**30, "NaN", "inf", "", "x'y", None, True, [], {}]


def leaves(value):
    for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
        yield from leaves(inner) if isinstance(inner, dict | list) else [(value, key)]


@settings(max_examples=6)
@given(st.randoms(use_true_random=True))
@pytest.mark.slow
def test_no_value_in_a_reply_stops_a_release(first_home, home, clouds, dice):
    shutil.rmtree(home, ignore_errors=True)
    shutil.copytree(first_home, home)
    clouds.rows.update(world.plain())
    for unit, listed in clouds.rows.items():
        if unit.source != "regions":
            for row in dice.sample(listed, len(listed) // 3):
                holder, key = dice.choice(list(leaves(row)))
                holder[key] = dice.choice(ODD)
                listed += [row] * dice.randrange(2)
    assert nights.night().is_new
    assert nights.query("select max(on_demand_usd_per_hour) < 10 from prices") == [(True,)]
