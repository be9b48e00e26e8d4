"""The verdicts and the summary's lines, on a few rows. tests/pipeline has whole nights."""

from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.common import database, models
from catalog.releases import doubt_lines, published

START = datetime.fromisoformat("2026-03-01 03:17")
KEY = "instance_types/aws/m5.large/memory_mib"


@pytest.fixture(scope="module")
def tables():
    connection = database.connect()
    published.load(connection, None, "empty_")
    connection.execute("""
        create table previous_doubts as from empty_doubts;
        create table previous_baselines as from empty_baselines;
        create table raw_build (now timestamp);
        create table raw_acceptances (key varchar, scraped_value varchar);
        create table raw_released_units (cloud varchar, source varchar, region varchar)""")
    given_tables = ["previous_doubts", "previous_baselines"]
    models.run(connection, ["verdicts()"], given_tables)
    return connection


def judge(tables, day, value, reason="changed_shape", held_until=None):
    """The verdict on one value, whose doubt is then kept for the next night."""
    now = START + timedelta(day)
    tables.execute("create or replace table raw_build as select ?::timestamp as now", [now])
    tables.execute(
        "create or replace table suspected as select 'instance_types' as table_name, "
        "'aws' as cloud, 'm5.large' as instance_type, 'memory_mib' as field, ? as reason, "
        "? as scraped_value, ?::timestamp as last_seen_at, ?::timestamp as held_until",
        [reason, value, now, held_until],
    )
    tables.execute("""
        create or replace table judged as from verdicts('suspected');
        create or replace table previous_doubts as from judged where verdict = 'held'""")
    return tables.execute("select verdict from judged").fetchone()[0]


@pytest.fixture(autouse=True)
def forget(tables):
    tables.execute("delete from previous_doubts; delete from raw_acceptances")


@settings(max_examples=15)
@given(
    st.lists(st.tuples(st.integers(0, 2), st.sampled_from(["9000", "9000", "7000"])), min_size=3)
)
def test_a_plausible_value_is_confirmed_on_its_third_day_and_no_sooner(tables, runs):
    tables.execute("delete from previous_doubts")
    day, last, days = 0, None, set()
    for wait, value in runs[:8]:
        day += wait
        days, last = (days if value == last else set()) | {day}, value
        assert judge(tables, day, value) == ("confirmed" if len(days) == 3 else "held")
        if len(days) == 3:
            break


@pytest.mark.parametrize(
    ("reason", "ends"),
    [
        *((each, True) for each in ("changed_shape", "large_move", "lost_price")),
        *((each, False) for each in ("implausible", "lost_most_of_cloud", "lost_most_prices")),
    ],
)
def test_only_a_plausible_change_ends_by_repetition_or_return(tables, reason, ends):
    assert judge(tables, 0, "1", reason, START) == ("reverted" if ends else "held")
    verdicts = [judge(tables, day, "2", reason) for day in (1, 2, 3)]
    assert verdicts == ["held", "held", "confirmed" if ends else "held"]


def test_an_acceptance_covers_only_the_value_that_was_shown(tables):
    tables.execute("insert into raw_acceptances values (?, '9000')", [KEY])
    assert (judge(tables, 0, "9001"), judge(tables, 0, "9000")) == ("held", "accepted")


def test_what_had_no_rows_last_night_is_compared_with_its_size_before():
    connection = database.connect()
    connection.execute("""
        create table sizes as
        select *, 'aws' as cloud, 'aws/' || region as key, 0 as previous, 100 as baseline,
            false as is_in_gap
        from (values ('a', 89), ('b', 90)) as counted (region, listed);
        create table unit_feeds as
        select cloud, region, 'offerings' as source, 'offerings' as feed, now() as scraped_at
        from sizes""")
    models.run(connection, ["smaller_than_before"], ["sizes", "unit_feeds"])
    found = connection.execute("select region, reason from smaller_than_before").fetchall()
    assert found == [("a", "smaller_than_before")]


@pytest.mark.parametrize(("implausible", "held"), [(5, 0), (6, 10)])
def test_a_field_that_is_mostly_implausible_has_its_other_changes_held(implausible, held):
    connection = database.connect()
    connection.execute(f"""
        create table paired_shapes as
        select
            'aws' as cloud, range as instance_type, 'ipv4_per_eni' as field,
            '2' as scraped_value, '4' as last_good
        from range(10);
        create table implausible_shapes as
        select *, 'implausible' as reason from paired_shapes limit {implausible}""")
    models.run(connection, ["suspect_scrape_shapes"], ["paired_shapes", "implausible_shapes"])
    assert connection.execute("select count(*) from suspect_scrape_shapes").fetchall() == [(held,)]


def test_only_a_plausible_doubt_lapses_when_no_scrape_repeats_it():
    connection = database.connect()
    connection.execute("""
        create table raw_build as select 7 as stale_before;
        create table previous_doubts as
        from (values ('changed_shape', 6), ('changed_shape', 7), ('implausible', 6))
            as earlier (reason, last_seen_at)""")
    models.run(connection, ["standing_doubts"], ["previous_doubts"])
    standing = connection.execute("from standing_doubts order by all").fetchall()
    assert standing == [("changed_shape", 7), ("implausible", 6)]


def lines(tables, moves):
    rows = [
        {"key": f"{name}/{region}", "instance_type": name, "region": region, "value": str(factor)}
        for (name, region), factor in moves.items()
    ]
    columns = dict.fromkeys(("key", "instance_type", "region", "value"), "varchar")
    database.load(tables, "moves", columns, rows)
    tables.execute("""
        create or replace table instance_types as
        select distinct 'gcp' as cloud, instance_type, split_part(instance_type, '-', 1) as family
        from moves;
        create or replace table doubts as from empty_doubts union all by name
        select
            * rename (value as scraped_value), 'gcp' as cloud, 'rates' as table_name,
            'large_move' as reason, '1' as last_good_value, true as can_be_accepted,
            'on_demand' as plan, timestamp '2026-03-01' as since
        from moves""")
    return doubt_lines.lines(tables)


NAMES = st.sampled_from(["a3-highgpu-8g", "n2d-standard-2", "n2d-standard-4"])
PLACES = st.tuples(NAMES, st.sampled_from(["us-east1", "us-west1"]))


@settings(max_examples=20)
@given(st.dictionaries(PLACES, st.sampled_from([0.5, 0.7, 2.0]), min_size=1))
def test_a_line_shows_the_one_series_and_move_that_its_scope_covers(tables, moves):
    found = lines(tables, moves)
    values = doubt_lines.values(tables)
    assert len(values) == len(moves)
    for line in found:
        (sentence,) = doubt_lines.sentences([line])
        covered = [each for each in values if each["scope"] == line["scope"]]
        assert len({(each["type"][:2], each["scraped_value"]) for each in covered}) == 1
        for each in covered:
            assert all(each[part] in sentence for part in ("type", "region", "scraped_value"))
    nudged = lines(tables, {place: factor + 0.01 for place, factor in moves.items()})
    assert not {line["scope"] for line in found} & {line["scope"] for line in nudged}


def test_many_lines_for_one_reason_are_counted_and_not_listed(tables):
    found = lines(tables, {(f"n{number}-standard-2", "us-east1"): 2 for number in range(9)})
    *shown, rest = doubt_lines.sentences(found)
    assert (len(found), len(shown), "4 more values" in rest) == (9, 5, True)
