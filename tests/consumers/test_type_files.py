"""The files of the type view, against the tables and macros that they copy."""

import json
import shutil
from datetime import datetime, timedelta

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from catalog.common import database
from catalog.common.marts import marts
from catalog.pipeline.publishing import json_schemas, type_files
from catalog.releases.upgrade import no_rows

NOW = datetime.fromisoformat("2027-03-10T03:20:00")
PLACE = "cloud = 'aws' and instance_type = 'm5.large' and region = 'us-east-1'"


def entries(folder):
    """Each type's file and entry, found the way that a browser finds them."""
    files = {}
    for cloud in json.loads((folder / "index.json").read_bytes())["clouds"]:
        hardware = json.loads((folder / cloud["hardware_path"]).read_bytes())
        names = hardware["columns"]["instance_type"]
        for name, path in zip(names, hardware["type_paths"], strict=True):
            file = files[path] = files.get(path) or json.loads((folder / path).read_bytes())
            (entry,) = (each for each in file["types"] if each["instance_type"] == name)
            yield (file["cloud"], name), file, entry


def test_they_hold_every_row_of_prices_and_nodes(release):
    prices, nodes = [], []
    for key, file, entry in entries(release.file("json/index.json").parent):
        unpriced = {each["region"]: each["unpriced_reason"] for each in entry["unpriced"]}
        refused = {each["profile"]: each["unsupported_reason"] for each in entry["unsupported"]}
        for row in zip(*(entry["prices"] or {}).values(), strict=True):
            prices.append((*key, *row, unpriced.get(row[0])))
        for row in zip(file["profiles"], *entry["nodes"].values(), strict=True):
            if row[1] is not None:
                nodes.append((*key, *row, refused.get(row[0])))
    with release.connect() as connection:
        assert (
            prices
            == connection.execute("""
            select
                cloud, instance_type, region, on_demand_usd_per_hour::double,
                spot_usd_per_hour::double, round(one.effective_usd_per_hour, 9),
                round(three.effective_usd_per_hour, 9), unpriced_reason
            from prices
            left join rates_for('1yr') as one using (cloud, instance_type, region)
            left join rates_for('3yr') as three using (cloud, instance_type, region)
            order by 1, 2, 3""").fetchall()
        )
        assert (
            nodes
            == connection.execute("""
            select
                cloud, instance_type, profile, allocatable_cpu_millicores, allocatable_memory_kib,
                allocatable_memory_low_kib, max_pods, unsupported_reason
            from nodes order by 1, 2, 3""").fetchall()
        )


@pytest.fixture(scope="module")
def one_type(sample, tmp_path_factory):
    """The sample cut down to m5.large in us-east-1. Gives its file after some statements."""
    folder = tmp_path_factory.mktemp("one_type")
    with database.connect(shutil.copy(sample.file("catalog.duckdb"), folder), threads=1) as tables:
        for table in type_files.TABLES:
            tables.execute(f"delete from {table} where instance_type != 'm5.large'")
        tables.execute(f"""
            delete from prices where not ({PLACE});
            drop view rate_history;
            create table rate_history as {no_rows(marts()["rate_history"])}""")

        def written(statements, *then_asked):
            tables.execute(f"begin; {statements}")
            try:
                type_files.write(tables, folder, {"created": f"{NOW.isoformat()}Z"}, 1, [])
                answers = [tables.execute(query).fetchall() for query in then_asked]
            finally:
                tables.execute("rollback")
            return json.loads((folder / "json/aws/types/0.json").read_bytes()), *answers

        yield written


def history(periods):
    """From (valid_from, on demand, spot), oldest first. The last holds now. No price is a gap."""
    ends = [f"'{start}'" for start, *_ in periods[1:]] + ["null"]
    rows = [
        f"('{start}', {end}, '{plan}', {usd})"
        for (start, *prices), end in zip(periods, ends, strict=True)
        for plan, usd in zip(("on_demand", "spot"), prices, strict=True)
        if usd
    ]
    on_demand, spot = (usd or "null" for usd in periods[-1][1:])
    return f"""
        update prices set on_demand_usd_per_hour = {on_demand}, spot_usd_per_hour = {spot};
        insert into rate_history by name
        select 'aws' as cloud, 'm5.large' as instance_type, 'us-east-1' as region, 'linux' as os, *
        from (values {", ".join(rows)})
            as given (valid_from, valid_to, plan, effective_usd_per_hour)"""


def test_a_worked_history(one_type):
    nights = [("03-06", 0.096, 0.04), ("03-07", None, None), ("03-08", 0.096, 0.05)]
    (file,) = one_type(history([(f"2027-{day} 03:20", *usd) for day, *usd in nights]))
    Draft202012Validator(json_schemas.schemas()["types"]).validate(file)
    assert file["days"] == ["2027-03-07", "2027-03-08", "2027-03-09", "2027-03-10"]
    assert file["types"][0]["history"] == [
        {
            "region": "us-east-1",
            "on_demand_usd_per_hour": [0.096, None, 0.096, 0.096],
            "spot_usd_per_hour": [0.04, None, 0.05, 0.05],
        }
    ]


@pytest.mark.parametrize("spot", [None, 0.04])
def test_a_price_that_never_moved_takes_no_room(one_type, spot):
    (file,) = one_type(history([("2026-01-01", 0.096, spot), ("2027-03-01", 0.096, spot)]))
    assert (len(file["days"]), file["types"][0]["history"]) == (7, [])


# Every sixth hour, so that many changes fall on the very midnight that is sampled.
moments = (st.integers(0, 40) | st.integers(0, 1600)).map(
    lambda steps: datetime.fromisoformat("2027-03-10") - timedelta(hours=6 * steps)
)
usd = st.sampled_from([None, 0.01, 0.02])


@given(st.dictionaries(moments, st.tuples(usd, usd), max_size=6), st.tuples(usd, st.just(0.02)))
@settings(max_examples=20)
@example({}, (0.01, 0.02))
def test_each_day_has_what_prices_at_gives(one_type, changes, tonight):
    periods = [(moment, *prices) for moment, prices in sorted((changes | {NOW: tonight}).items())]
    days = sorted(NOW.date() - timedelta(ago) for ago in range(type_files.DAYS_SAMPLED))
    file, held = one_type(
        history(periods),
        " union all ".join(
            f"select '{day}', on_demand_usd_per_hour::double, spot_usd_per_hour::double "
            f"from prices_at('{day}')"
            for day in days
        ),
    )
    (past,) = file["types"][0]["history"] or [{}]
    series = [
        past.get(name) or [now] * len(file["days"])
        for name, now in zip(("on_demand_usd_per_hour", "spot_usd_per_hour"), tonight, strict=True)
    ]
    assert [row for row in zip(file["days"], *series, strict=True) if any(row[1:])] == sorted(held)


def test_a_stale_price_is_marked(one_type):
    def stale_after(statement):
        return one_type(statement)[0]["types"][0]["stale_regions"]

    assert stale_after("select 1") == []
    assert stale_after("update prices set is_stale = true") == ["us-east-1"]
    commitment = "update rates set is_stale = true, payment = '{}' where term_years = 3"
    assert stale_after(commitment.format("no_upfront")) == ["us-east-1"]
    assert stale_after(commitment.format("all_upfront")) == []  # The file has no such price.


def test_a_type_that_no_region_offers_is_listed_without_prices(one_type):
    (file,) = one_type("delete from prices")
    Draft202012Validator(json_schemas.schemas()["types"]).validate(file)
    assert file["types"][0]["prices"] is None


def test_a_profile_without_a_row_keeps_its_place(one_type):
    (file,) = one_type("""
        insert into nodes select * replace ('other' as instance_type) from nodes;
        delete from nodes where instance_type = 'm5.large' and profile = 'eks-al2023'""")
    Draft202012Validator(json_schemas.schemas()["types"]).validate(file)
    pods = dict(zip(file["profiles"], file["types"][0]["nodes"]["max_pods"], strict=True))
    assert (pods["eks-al2023"], pods["eks-al2023-managed"], pods["kubeadm"]) == (None, 29, 110)
