"""What a night costs after three simulated years, beside what the first one cost.

    python -m benchmarks.years ARCHIVE FOLDER

ARCHIVE is the `raw` folder of a home with a whole scrape. The aged homes are made in FOLDER, or
used again if they are there. Two nights are timed, the dearest of each kind: 31 December rewrites
the fullest month, and 1 January also rewrites the charts of a whole year.
"""

import argparse
import json
import os
import random
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from statistics import median
from typing import BinaryIO

from benchmarks import grow, past
from benchmarks.measuring import Cost
from benchmarks.pipeline import (
    READER_ROUNDS,
    catalog,
    details,
    go_offline,
    megabytes,
    peak_mib,
    report,
    seconds,
)
from catalog.common.storage import Store
from catalog.releases.open import Release, open_release
from catalog.releases.store import ReleaseStore
from tests.consumers.small_releases import Files, hosting
from tests.support import ROOT

MOMENTS = 50
TIMED_NIGHTS = ("31 December", "1 January")
READERS = (
    ["show", "m5.large"],
    ["fit", "--cpu", "250m", "--memory", "512Mi"],
    ["plan", "-f", str(ROOT / "examples" / "shop.yaml")],
)
QUERIES = {
    "one type's price on a date": "from prices_at('{}') where instance_type = 'm5.large'",
    "one type's price_history": "from price_history where instance_type = 'm5.large'",
    "every rate on a date": "select count(*) from rates_at('{}')",
}


def cpu_seconds(costs: list[Cost]) -> float:
    return median(cost.cpu_seconds for cost in costs)


def current(home: Path) -> Release:
    return open_release(None, ReleaseStore(Store(str(home / "releases"))))


def _prepare(home: Path) -> None:
    cost = catalog("build", home=home)
    catalog("prune", "--keep", "2", home=home)
    print(f"Built {current(home).version} in {home}: {details([cost])}", flush=True)


class Years:
    """In the folder, `first` is a home after its first night.

    `0`, `1` and `2` are aged homes: before each timed night's build, and after the last.
    """

    def __init__(self, archive: Path, folder: Path, rounds: int, nights: int = 1095) -> None:
        self.folder, self.rounds, self.nights = folder, rounds, nights
        self.first, self.aged = folder / "first", [folder / str(n) for n in range(3)]
        self.truth_file = folder / "truth.json"
        if not self.truth_file.exists():
            self._grow(archive)

    def _grow(self, archive: Path) -> None:
        # It lies ahead, so that no price has expired.
        start = datetime((datetime.now(UTC) + timedelta(3)).year, 12, 29, 3, 17, tzinfo=UTC)
        for home in (self.first, *self.aged):
            shutil.rmtree(home, ignore_errors=True)
        grow.another_night(archive, self.first / "raw", start)
        _prepare(self.first)
        home = shutil.copytree(self.first, self.aged[0])
        dice = random.Random(25)
        # In the hour after one night's run or before the next, or anywhere between.
        hours = [dice.choice([0.2, 23.99, dice.uniform(0.2, 23.99)]) for _ in range(MOMENTS)]
        agos = [dice.randint(1, self.nights) for _ in range(MOMENTS)]
        digests = past.add(home / "releases", self.nights, agos)
        truth = [
            (str(start - timedelta(ago, hours=-hour)), digests[ago])
            for ago, hour in zip(agos, hours, strict=True)
        ]
        grow.another_night(home / "raw", home / "raw", start + timedelta(1))
        for number, following in enumerate(self.aged):
            if number:
                home = shutil.copytree(home, following, copy_function=os.link)
            _prepare(home)
            if number < len(TIMED_NIGHTS):
                grow.another_night(home / "raw", home / "raw", start + timedelta(number + 2))
        self.truth_file.write_text(json.dumps(truth))

    def measure(self) -> None:
        self._builds()
        self._pulls()
        self._site()
        self._readers()
        self._truth()

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            yield Path(scratch)

    def _build(self, source: Path) -> Cost:
        with self._scratch() as scratch:
            home = shutil.copytree(source, scratch / "home", copy_function=os.link)
            if source == self.first:
                shutil.rmtree(home / "releases")
            return catalog("build", home=home)

    def _builds(self) -> None:
        homes = [self.first, *self.aged[:-1]]
        turns = [[self._build(home) for home in homes] for _ in range(self.rounds)]
        first, *later = map(list, zip(*turns, strict=True))
        report("build, the first night", seconds(first), "s", None, details(first))
        for night, costs in zip(TIMED_NIGHTS, later, strict=True):
            ratio = seconds(costs) / seconds(first)
            report(f"build, {night}", ratio, "x first", 1.3, details(costs))
            report("the same, in CPU", cpu_seconds(costs) / cpu_seconds(first), "x first", 1.3)
            report("the same, peak memory", peak_mib(costs), "MiB", 1536)

    def _pulls(self) -> None:
        with self._scratch() as home:
            self._pull("pull, into an empty home", self.aged[0], home)
            for night, publisher in zip(TIMED_NIGHTS, self.aged[1:], strict=True):
                cost = self._pull(f"pull, {night}", publisher, home, target=45)
                report("the same, in time", cost.seconds, "s", 20)
        with self._scratch() as home:
            self._pull("pull --no-history", self.aged[-1], home, "--no-history")

    def _pull(
        self, what: str, publisher: Path, home: Path, *options: str, target: float | None = None
    ) -> Cost:
        """The bytes are counted by the web server."""
        sent: list[int] = []

        class Counting(Files):
            def copyfile(self, source: BinaryIO, output: BinaryIO) -> None:
                sent.append(output.write(source.read()))

        with hosting(publisher / "releases", Counting) as url:
            cost = catalog("pull", url, *options, home=home)
        report(what, sum(sent) / 1e6, "MB", target, details([cost]))
        return cost

    def _site(self) -> None:
        for what, home in (("the first night", self.first), ("31 December", self.aged[1])):
            folder = current(home).file("")
            history = f"{megabytes(folder.glob('rate_history/*')):.0f} MB of it is rate_history"
            report(f"one release, {what}", megabytes(folder.rglob("*")), "MB", None, history)
        for night, home in zip(TIMED_NIGHTS, self.aged[1:], strict=True):
            with self._scratch() as site:
                catalog("export-site", str(site), home=home)
                report(f"the site, {night}", megabytes(site.rglob("*")), "MB", 800)

    def _readers(self) -> None:
        for arguments in READERS:
            once = partial(catalog, *arguments)
            turns = [
                (once(home=self.first), once(home=self.aged[-1])) for _ in range(READER_ROUNDS)
            ]
            first, aged = map(list, zip(*turns, strict=True))
            report(
                f"catalog {arguments[0]}, the first night",
                seconds(first),
                "s",
                None,
                details(first),
            )
            report("the same, aged", seconds(aged) / seconds(first), "x first", None, details(aged))
        day = current(self.first).created.date() - timedelta(self.nights // 2)
        for what, query in QUERIES.items():
            costs = [catalog("sql", query.format(day), home=self.aged[-1]) for _ in range(3)]
            report(what, seconds(costs), "s", None, details(costs))

    def _truth(self) -> None:
        truth = json.loads(self.truth_file.read_text())
        query = f"select {past.DIGEST} from rates_at(?)"
        with current(self.aged[-1]).connect() as connection:
            wrong = [
                m for m, right in truth if connection.execute(query, [m]).fetchall() != [(*right,)]
            ]
            [(rows,)] = connection.execute("select count(*) from rate_history").fetchall()
        detail = f"of {len(truth)} seeded moments, in {rows:,} rows of history {' '.join(wrong)}"
        report("rates_at differs from the simulation at", len(wrong), "moments", 0, detail)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.years",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("archive", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=3, help="how often to time each build (3)")
    parser.add_argument("--nights", type=int, default=1095, help="how long the past is (1095)")
    options = parser.parse_args()
    go_offline()
    Years(options.archive, options.folder.absolute(), options.rounds, options.nights).measure()


if __name__ == "__main__":
    main()
