"""The macro's answers against a search by brute force, written from the manual's rule."""

import math
import random
from collections import defaultdict
from datetime import date
from fractions import Fraction

import pytest

from catalog.common import database, models
from catalog.common.database import records
from catalog.common.marts import marts
from catalog.common.storage import Store
from catalog.releases.open import open_release
from catalog.releases.store import ReleaseStore

TABLES = ("instance_types", "offerings", "prices", "rates", "regions")
PLACES = {
    "aws": [("dublin", "Europe", 53, -6), ("milan", "Europe", 45, 9), ("ohio", "America", 40, -83)],
    "gcp": [("london", "Europe", 51, 0), ("turin", "Europe", 45, 8), ("iowa", "America", 41, -96)],
    "azure": [("paris", "Europe", 49, 2), ("secret", None, None, None)],
}
COMMITMENTS = [(years, pay) for years in (1, 3) for pay in (None, "no_upfront", "all_upfront")]


def random_type(chance, cloud, name):
    def mostly(usual, *others):
        return usual if chance.random() < 0.75 else chance.choice(others)

    model, cards = mostly((None, 0), ("T4", 1), ("T4", 2), ("L4", 1), (None, 1), (None, None))
    retires_on = mostly(None, "2020-01-01", "2999-01-01")
    return {
        "cloud": cloud,
        "instance_type": name,
        "architecture": mostly("amd64", "arm64"),
        "vcpus": chance.choice([2, 3, 6]),
        "memory_mib": chance.choice([4096, 8192]),
        "cpu_score": chance.choice([0.88, 1.1, 2.2, 3.3, None]),
        "cpu_score_source": mostly("measured", "inferred"),
        "local_disk_gib": mostly(0, 100, 200, None),
        "accelerator_model": model,
        "accelerators": cards,
        "accelerator_memory_gib": model and chance.choice([16, 24]),
        "is_burstable": mostly(False, True),
        "is_confidential": mostly(False, True, None),
        "is_deprecated": bool(retires_on),
        "retires_on": retires_on,
    }


def random_catalogue(chance):
    rows = {name: [] for name in TABLES}
    for cloud, places in PLACES.items():
        for place in places:
            columns = ("cloud", "region", "continent", "latitude", "longitude")
            rows["regions"].append(dict(zip(columns, (cloud, *place), strict=True)))
        for name in (f"{cloud}-{number}" for number in range(40)):
            rows["instance_types"].append(random_type(chance, cloud, name))
            for region, *_ in places:
                key = {"cloud": cloud, "instance_type": name, "region": region}
                rows["offerings"] += [key] * (chance.random() < 0.9)
                for os in ("linux", "windows"):
                    for years, payment in [(None, None), *chance.sample(COMMITMENTS, 2)]:
                        rows["rates"].append(
                            key
                            | {"os": os, "plan": "reserved" if years else "on_demand"}
                            | {"term_years": years, "payment": payment}
                            | {"effective_usd_per_hour": chance.randint(1, 30) / 100}
                        )
    for rate in [each for each in rows["rates"] if each["plan"] == "on_demand"]:
        if rate["cloud"] == "gcp" and chance.random() < 0.5:
            usd = 0.7 * rate["effective_usd_per_hour"]
            rows["rates"].append(rate | {"plan": "sustained_use", "effective_usd_per_hour": usd})
    return rows


def is_as_capable(new, old):
    if None in (new["cpu_score"], old["cpu_score"], old["local_disk_gib"], old["accelerators"]):
        return False
    work = [Fraction(str(each["cpu_score"])) * each["vcpus"] for each in (new, old)]
    if old["accelerators"] == 0:
        has_cards = new["accelerators"] == 0
    else:
        has_cards = (
            None not in (old["accelerator_model"], old["accelerator_memory_gib"])
            and new["accelerator_model"] == old["accelerator_model"]
            and (new["accelerators"] or 0) >= old["accelerators"]
            and (new["accelerator_memory_gib"] or 0) >= old["accelerator_memory_gib"]
        )
    only_confidential = [
        each["cloud"] == "azure" and each["is_confidential"] for each in (new, old)
    ]
    return (
        has_cards
        and work[0] >= work[1]
        and new["memory_mib"] >= old["memory_mib"]
        and (new["local_disk_gib"] or 0) >= old["local_disk_gib"]
        and (old["is_burstable"] or not new["is_burstable"])
        and (old["is_deprecated"] or not new["is_deprecated"])
        and (only_confidential[1] or not only_confidential[0])
    )


def haversine(here, there):
    (a, b), (c, d) = (map(math.radians, (p["latitude"], p["longitude"])) for p in (here, there))
    return math.sin((c - a) / 2) ** 2 + math.cos(a) * math.cos(c) * math.sin((d - b) / 2) ** 2


class BruteForce:
    def __init__(self, connection):
        def rows(query):
            return records(connection.execute(query))

        self.types = {row["instance_type"]: row for row in rows("from instance_types")}
        self.regions = {row["region"]: row for row in rows("from regions")}
        self.offered = set(
            connection.execute("select instance_type, region from offerings").fetchall()
        )
        self.rates = defaultdict(list)
        for *place, name, years, usd in connection.execute("""
            select region, os, instance_type, term_years, effective_usd_per_hour from rates
            where plan = 'on_demand'
                or (term_years is not null and coalesce(payment, 'no_upfront') = 'no_upfront')
        """).fetchall():
            self.rates[tuple(place)].append((name, years, usd))
        sustained = connection.execute("""
            select instance_type, region, os, effective_usd_per_hour from rates
            where plan = 'sustained_use'""")
        self.sustained = {tuple(machine): usd for *machine, usd in sustained.fetchall()}

    def qualifying(self, name, region, os):
        """By change, each type and region that qualifies: its monthly price, and what it saves an
        invoiced or a self-serve account, whichever is less."""
        (today,) = (
            usd for each, years, usd in self.rates[region, os] if (each, years) == (name, None)
        )
        self_serve = self.sustained.get((name, region, os), today)
        old, here = self.types[name], self.regions[region]
        nearest = {}
        for there in sorted(self.regions.values(), key=lambda each: each["region"]):
            if there["cloud"] != here["cloud"] and None not in (
                here["latitude"],
                there["latitude"],
            ):
                best = nearest.setdefault(there["cloud"], there)
                if haversine(here, there) < haversine(here, best) - 1e-12:
                    nearest[there["cloud"]] = there
        found = defaultdict(lambda: defaultdict(lambda: (math.inf, 0)))
        for place, there in self.regions.items():
            is_neighbour = here["continent"] and here["continent"] == there["continent"]
            for other, years, usd in self.rates[place, os]:
                new, change = self.types[other], None
                runs_the_os = os != "windows" or new["architecture"] == "amd64"
                is_alike = new["architecture"] == old["architecture"]
                if (new["retires_on"] or date.max) <= date.today():  # noqa: DTZ011
                    continue
                if years:
                    change = (other, place) == (name, region) and f"{years}yr"
                elif not (runs_the_os and (other, place) in self.offered):
                    continue
                elif place == region:
                    change = is_as_capable(new, old) and ("type" if is_alike else "architecture")
                elif other == name:
                    change = is_neighbour and "region"
                elif nearest.get(there["cloud"]) is there:
                    change = is_alike and is_as_capable(new, old) and "cloud"
                if change:
                    paid = usd if years else self.sustained.get((other, place, os), usd)
                    option = usd * 730, min(today - usd, self_serve - paid) * 730
                    found[change][other, place] = min(found[change][other, place], option)
        return found


def assert_sound_and_cheapest(connection, machines):
    connection.execute(f"""
        create or replace temporary table fleet as select instance_type, region, os, 3 as count
        from rates where plan = 'on_demand'
        order by hash(instance_type, region, os) limit {machines}""")
    oracle, expected, proposed = BruteForce(connection), {}, set()
    rows = records(connection.execute("from fleet_alternatives('fleet')"))
    assert len(rows) == 6 * machines
    for row in rows:
        machine = row["instance_type"], row["region"], row["os"]
        if machine not in expected:
            expected[machine] = oracle.qualifying(*machine)
        options = expected[machine][row["change"]]
        most = 3 * max((saving for _, saving in options.values()), default=0)
        if most <= 1e-5:
            assert row["to_instance_type"] is None, row
            continue
        usd, saving = options[row["to_instance_type"], row["to_region"]]
        assert 3 * saving == pytest.approx(most), row
        assert row["to_usd_per_month"] == pytest.approx(3 * usd)
        assert row["saving_usd_per_month"] == pytest.approx(most, abs=1e-5)
        proposed.add(row["change"])
    assert len(proposed) == 6


@pytest.fixture(scope="module")
def empty():
    connection = database.connect()
    for name in TABLES:
        database.load(connection, name, types_of(name), [], temporary=False)
    models.run(connection, ["alternatives()"], TABLES)
    return connection


def types_of(table):
    return {name: column.type for name, column in marts()[table].columns.items()}


@pytest.mark.parametrize("seed", range(5))
def test_no_alternative_falls_short_and_none_that_qualifies_is_cheaper(empty, seed):
    for name, rows in random_catalogue(random.Random(seed)).items():
        database.load(empty, name, types_of(name), rows, temporary=False)
    assert_sound_and_cheapest(empty, 300)


@pytest.mark.slow
@pytest.mark.standins
def test_the_same_holds_on_a_full_release(full_home):
    releases = ReleaseStore(Store(str(full_home / "releases")))
    assert_sound_and_cheapest(open_release(releases.current(), releases).connect(), 60)
