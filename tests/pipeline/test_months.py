"""The history's files: which a night writes, what they give back, and who can read them."""

import json
import re
import shutil
from datetime import UTC, date, datetime, timedelta

import duckdb
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

import catalog
from benchmarks import past
from catalog.common import database, models
from catalog.common.locations import SQL
from catalog.common.marts import marts
from catalog.common.storage import Store, file_checksum
from catalog.pipeline.modeling import previous_history
from catalog.pipeline.modeling.clock import Dating
from catalog.pipeline.publishing import json_schemas
from catalog.pipeline.publishing.history_files import HistoryFiles
from catalog.releases.history import layout
from catalog.releases.open import Release, open_release
from catalog.releases.store import ReleaseStore
from catalog.releases.upgrade import no_rows
from tests import frozen
from tests.consumers.small_releases import contents, hosting
from tests.fakes import edits, nights
from tests.pipeline import aged
from tests.support import ROOT, invoke

MAKERS = {name: model for model in models.models() for name in model.creates}


class Simulation:
    """Nights of the history's own SQL and files, on a few prices."""

    def __init__(self, folder):
        self.releases, self.release, self.written = ReleaseStore(Store(str(folder))), None, []

    def night(self, day, prices, dated=None, reverted=None):
        """`prices` has (on demand, spot) by type. The others give a day for a type's rates."""
        now = datetime.fromisoformat(f"{day}T00:00Z")
        folder = self.releases.store.local / "v1" / f"{now:%Y.%m.%d}.1"
        folder.mkdir(parents=True)
        with database.connect(threads=1) as connection:
            before = previous_history.load(connection, self.release, Dating(now, []), salvage=False)
            connection.execute(f"""
                create table raw_build as select timestamp '{day}' as now;
                create table rates as {no_rows(marts()["rates"])};
                create table fees as {no_rows(marts()["fees"])};
                create table dated_changes (rate_key uhugeint, changed_at timestamp);
                create table reverted_moves (rate_key uhugeint, moved_at timestamp)""")
            for name, pair in prices.items():
                for plan, usd in zip(("on_demand", "spot"), pair, strict=True):
                    connection.execute(
                        "insert into rates (cloud, instance_type, region, os, plan, "
                        f"effective_usd_per_hour) select 'aws', '{name}', 'r', 'linux', '{plan}', "
                        f"{usd or 'null'} as usd where usd is not null"
                    )
            for model in ("rate_key()", "charges"):
                MAKERS[model](connection)
            for table, days in (("dated_changes", dated), ("reverted_moves", reverted)):
                for name, moment in (days or {}).items():
                    connection.execute(
                        f"insert into {table} select rate_key, '{moment}' from charges "
                        f"where instance_type = '{name}'"
                    )
            MAKERS["rate_history"](connection)
            files = HistoryFiles(connection, before, folder)
            for step in files.steps():
                step(connection)
        self.written = sorted(path.stem for path in folder.rglob("*.parquet"))
        for name in files.kept:
            (folder / name).hardlink_to(self.release.file(name))
        schema = {"fields": [{"name": name} for name in marts()[layout.TABLE].columns]}
        resources = [
            {"path": name, "hash": file_checksum(folder / name), "name": layout.TABLE}
            | {"schema": schema}
            for name in [*files.months, layout.OPEN]
        ]
        self.release = Release(self.releases, {"version": folder.name, "resources": resources})

    def connect(self):
        connection = database.connect()
        files = self.release.file("rate_history/*.parquet")
        connection.execute(f"create view rate_history as from '{files}'")
        for model in ("price_history", "prices_at()"):
            MAKERS[model](connection)
        return connection


PRICE = st.none() | st.integers(1, 2)
NIGHTS = st.dictionaries(
    st.sampled_from([0, 1, 2, 3, 32, 33, 120]).map(lambda n: date(2026, 12, 30) + timedelta(n)),
    st.dictionaries(st.sampled_from("ab"), st.tuples(PRICE, PRICE).filter(any)),
    min_size=1,
    max_size=5,
)


@settings(max_examples=12)
@given(NIGHTS)
@example({date(2026, 12, 31): {"a": (1, 1)}, date(2027, 1, 1): {"a": (1, None)}})
def test_the_files_give_back_every_nights_prices_in_the_fewest_rows(tmp_path_factory, by_day):
    simulation, by_day = Simulation(tmp_path_factory.mktemp("nights")), dict(sorted(by_day.items()))
    for day, prices in by_day.items():
        simulation.night(day, prices)
        assert set(simulation.written) <= {f"{day:%Y-%m}", "open"}
    connection = simulation.connect()

    def rows(source):
        shown = "instance_type, valid_from, valid_to, columns('usd_per_hour')"
        return connection.sql(f"select {shown} from {source} order by all").fetchall()

    columns = "instance_type, on_demand_usd_per_hour, spot_usd_per_hour"
    for day, prices in by_day.items():
        held = connection.execute(f"select {columns} from prices_at(?) order by 1", [day])
        assert held.fetchall() == sorted((name, *pair) for name, pair in prices.items())
        held = connection.execute(
            "select instance_type, plan, effective_usd_per_hour from rates_at(?) order by all",
            [day],
        )
        assert held.fetchall() == [
            (name, plan, usd)
            for name, pair in sorted(prices.items())
            for plan, usd in zip(("on_demand", "spot"), pair, strict=True)
            if usd
        ]
        assert rows(f"prices_at('{day}')") == rows(
            f"price_history where valid_from <= '{day}' and coalesce(valid_to > '{day}', true)"
        )
    lists = list(by_day.values())
    starts = sum(
        len(now.items() - before.items()) for before, now in zip([{}, *lists], lists, strict=False)
    )
    assert len(rows("price_history")) == starts
    connection.execute((SQL / "migrations" / "rate_history.sql").read_text())
    assert rows("migrated_rate_history('price_history')") == rows("rate_history")


def periods(simulation):
    query = """
        select
            effective_usd_per_hour, strftime(valid_from, '%m-%d'), strftime(valid_to, '%m-%d'),
            was_reverted
        from rate_history where instance_type = 'a' order by valid_from"""
    return simulation.connect().sql(query).fetchall()


@pytest.mark.parametrize("confirmed", ["2027-02-01", "2027-06-01"])
def test_a_change_that_is_confirmed_later_corrects_its_own_month(tmp_path, confirmed):
    simulation = Simulation(tmp_path)
    simulation.night("2027-01-01", {"a": (4, None), "b": (1, None)})
    simulation.night("2027-01-30", {"a": (4, None), "b": (2, None)})
    published = simulation.release
    simulation.night(confirmed, {"a": (1, None), "b": (2, None)}, dated={"a": "2027-01-30"})
    assert simulation.written == ["2027-01", "open"]
    assert periods(simulation) == [(4, "01-01", "01-30", False), (1, "01-30", None, False)]
    assert simulation.connect().sql("select count(*) from rate_history").fetchall() == [(4,)]
    assert published.is_whole()


def test_a_reverted_move_is_marked_in_each_month_that_it_touched(tmp_path):
    simulation = Simulation(tmp_path)
    for day, usd in (("01-01", 8), ("01-28", 2), ("01-30", 3)):
        simulation.night(f"2027-{day}", {"a": (None, usd)})
    simulation.night("2027-02-03", {"a": (None, 8)}, reverted={"a": "2027-01-28"})
    assert simulation.written == ["2027-01", "2027-02", "open"]
    assert periods(simulation) == [
        (8, "01-01", "01-28", False),
        (2, "01-28", "01-30", True),
        (3, "01-30", "02-03", True),
        (8, "02-03", None, False),
    ]


@pytest.fixture
def old(aged_home, home):
    shutil.copytree(aged_home, home)
    return open_release()


def test_rates_at_gives_the_simulations_own_prices(old, home):
    truth = json.loads((home / "truth.json").read_text())
    assert len({digest for _, digest in truth.values()}) == len(aged.WATCHED)
    with catalog.connect() as connection:
        for ago, digest in truth.items():
            moment = aged.NIGHT - timedelta(int(ago) - 0.5)
            found = connection.cursor().execute(f"select {past.DIGEST} from rates_at('{moment}')")
            assert found.fetchall() == [tuple(digest)]


def test_other_tools_read_the_history_as_the_manual_says(old):
    import pandas
    import polars

    [(count,)] = nights.query("select count(*) from rate_history")
    shape = (count, len(marts()["rate_history"].columns))
    assert len(old.history_files) == 16  # December two years back, to February, and the open rows.
    assert polars.read_parquet(old.file("rate_history/*.parquet")).shape == shape
    assert pandas.read_parquet(old.file("rate_history")).shape == shape
    assert duckdb.sql(f"from '{old.file('rate_history/*.parquet')}'").shape == shape
    index = json.loads(old.file("json/index.json").read_text())
    assert index["history_files"] == old.history_files
    (example,) = re.findall(r"```py\n(.*?)```", (ROOT / "docs/guides/explore.md").read_text(), re.S)
    with hosting(old.releases.store.local) as url:
        exec(example.replace("http://127.0.0.1:8000", url), names := {})
    assert names["history"].shape == shape

    query = f"from prices_at('{aged.NIGHT - timedelta(100)}') order by all"
    ours = nights.query(query)
    with duckdb.connect(shutil.copy(old.file("catalog.duckdb"), old.file("copy.duckdb"))) as stock:
        with pytest.raises(duckdb.Error, match="set variable release_folder"):
            stock.execute(query)
        stock.execute(f"set variable release_folder = '{old.file('')}'")
        assert stock.execute(query).fetchall() == ours != []


def chart(release, name, region, plan):
    """Each period's first day, last day and price, found as the page finds them."""
    folder = release.file("json")
    hardware = json.loads((folder / "aws/hardware.json").read_text())
    path = hardware["type_paths"][hardware["columns"]["instance_type"].index(name)]
    types = json.loads((folder / path).read_text())["types"]
    (entry,) = (each for each in types if each["instance_type"] == name)
    found = []
    for path in entry["history_paths"]:
        file = json.loads((folder / path).read_text())
        Draft202012Validator(json_schemas.schemas()["history"]).validate(file)
        origin = date.fromisoformat(file["origin"])
        found += [
            (origin + timedelta(start), days and origin + timedelta(start + days), usd)
            for each in file["types"]
            for series in each["series"]
            if (each["instance_type"], series["region"], series["plan"]) == (name, region, plan)
            for start, days, usd in zip(*list(series.values())[2:], strict=True)
        ]
    return found


def test_the_chart_covers_the_whole_history_without_a_gap(old):
    began = aged.NIGHT.date() - timedelta(aged.NIGHTS)
    assert chart(old, "m5.large", "us-east-1", "on_demand") == [(began, None, 0.096)]
    spot = chart(old, "m5.large", "us-east-1", "spot")
    starts = [start for start, *_ in spot]
    assert starts == sorted(set(starts))
    assert starts[0] - began < timedelta(7)
    assert all(end >= start for (_, end, _), start in zip(spot, starts[1:], strict=False))
    assert starts[-10:] == [aged.NIGHT.date() - timedelta(ago) for ago in range(9, -1, -1)]
    assert len(spot) < aged.NIGHTS / 7 + 12
    with old.connect() as connection:
        for start, _, usd in spot[::7]:
            assert connection.execute(
                "select spot_usd_per_hour::double from prices_at(?) "
                "where instance_type = 'm5.large' and region = 'us-east-1'",
                [f"{start} 23:59"],
            ).fetchall() == [(usd,)]


def test_a_night_shares_the_past_and_prune_leaves_it_to_a_reader(old, clouds, later):
    later(aged.days_to_aged_night(20))  # In March, which finishes February.
    edits.scale_azure(clouds, "eastus", 1.1, "Standard_D2s_v5")
    nights.night()
    new = open_release()
    shared = {n for n in new.files if n in old.files and new.file(n).samefile(old.file(n))}
    years = {str(aged.NIGHT.year - ago) for ago in (1, 2)}
    charts = {name for name in old.files if layout.chart_year(name) in years}
    assert charts
    assert shared == set(old.history_files[:-1]) | charts
    before, after = (chart(each, "m5.large", "us-east-1", "spot") for each in (old, new))
    assert after[:-4] == before[: len(after) - 4]

    everything = "from rate_history order by all"
    with catalog.connect() as reader:
        rows = reader.sql(everything).fetchall()
        assert invoke("prune", "--keep", 1)[0] == 0
        assert nights.releases().folders() == [new.version]
        assert reader.sql(everything).fetchall() == rows
    assert new.is_whole()


def test_a_bucket_is_read_through_a_prune_that_is_killed_and_one_that_ends(old, home, monkeypatch):
    bucket = Store(f"memory://{home.parent.name}")
    for name, data in contents(home / "releases").items():
        bucket.write(name, data)
    monkeypatch.setenv("CATALOG_RELEASES", bucket.url)
    remove = Store.remove

    def killed(store, name):
        if not name.endswith("datapackage.json"):
            remove(store, f"{name}/rate_history")
            raise KeyboardInterrupt
        remove(store, name)

    with catalog.connect() as reader:
        rows = reader.sql("from rate_history").fetchall()
        with monkeypatch.context() as patch:
            patch.setattr(Store, "remove", killed)
            assert invoke("prune", "--keep", 1)[0] != 0
        assert open_release().is_whole()
        assert invoke("prune", "--keep", 1)[0] == 0
        assert nights.releases().folders() == [old.version]
        assert reader.sql("from rate_history").fetchall() == rows
    shutil.rmtree(home / "cache")
    assert invoke("sql", "select count(*) from rate_history")[1].split()[-1] == str(len(rows))


@pytest.mark.slow
def test_a_damaged_month_stops_only_what_needs_it_until_it_is_given_up(old):
    old.file(old.history_files[3]).write_bytes(b"cut")
    assert invoke("sql", "from prices")[0] == 0
    for command in (["sql", "from rate_history"], ["build"]):
        status, _, message = invoke(*command)
        assert (status > 0, f"{old.history_files[3]} is damaged" in message) == (True, True)
    assert invoke("build", "--restart-history")[0] == 0
    new = open_release()
    assert set(old.history_files) - set(new.history_files) == {old.history_files[3]}
    assert (new.is_whole(), new.facts["ancestors"]) == (True, [])


@pytest.mark.parametrize("commit", frozen.COMMITS)
def test_an_old_history_moves_into_months_with_every_row_despite_a_kill(commit, home, monkeypatch):
    frozen.unpack(commit, home)
    before = open_release()
    stored = (
        f"select * exclude (offer_usd_per_hour) from '{before.file('price_history.parquet')}' "
        "order by all"
    )
    queries = [
        "select * exclude (offer_usd_per_hour) from price_history order by all",
        "select * exclude (offer_usd_per_hour) from rate_history where valid_to is not null",
    ]
    ended = set(nights.query(queries[1]))

    def killed(store, name, data, **options):
        if name.endswith("open.parquet"):
            raise KeyboardInterrupt
        write(store, name, data, **options)

    write = Store.write
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Store, "write", killed)
        nights.build()
    assert (open_release().version, before.is_whole()) == (before.version, True)

    nights.build()
    after = open_release()
    assert after.history_files[0] == "rate_history/2026-11.parquet"
    assert not set(layout.SINGLE_FILES) & set(after.files)
    assert nights.query(queries[0]) == nights.query(stored)
    assert set(nights.query(queries[1])) >= ended != set()
    assert nights.query("select count(offer_usd_per_hour) from rate_history") == [(0,)]
    assert after.facts["history_since"].startswith("2026-11-28")
    assert after.created == before.created < datetime.now(UTC)
