"""The pipeline against its targets, beside the stand-ins' two yardsticks: `make bench`.

Name groups to run only those: python -m benchmarks.pipeline run build readers scale year down
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import grow
from tests.programs import prefect_server
from tests.support import OFFLINE, SHARED

CATALOG = str(Path(sys.executable).with_name("catalog"))
CLOUDS = SHARED / "clouds"
GROUPS = ("run", "build", "readers", "scale", "year", "down")


class Cost(NamedTuple):
    seconds: float
    mib: float


def measure(*command: object, env: dict[str, str], status: int = 0) -> Cost:
    with tempfile.TemporaryFile() as log:
        began = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), env=os.environ | env, stdout=log, stderr=log
        )
        _, ended, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(ended)
        if process.returncode != status:
            log.seek(0)
            sys.exit(f"{command} ended with {process.returncode}:\n{log.read().decode()}")
    return Cost(seconds, usage.ru_maxrss / 1024)


@contextmanager
def standins(*options: str) -> Iterator[dict[str, str]]:
    command = [sys.executable, CLOUDS / "serve", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            yield OFFLINE | json.loads(server.stdout.readline())
        finally:
            server.terminate()


def middle(once: Callable[[], Cost]) -> Cost:
    """The median time of three, and the most memory."""
    costs = [once() for _ in range(3)]
    return Cost(median(cost.seconds for cost in costs), max(cost.mib for cost in costs))


def report(
    what: str, figure: float, unit: str, target: float | None = None, detail: str = ""
) -> None:
    verdict = "" if target is None else f"{'meets' if figure <= target else 'MISSES'} {target:g}"
    print(f"{what:52} {figure:8.2f} {unit:7} {verdict:14} {detail}", flush=True)


def megabytes(files: Iterator[Path]) -> float:
    return sum(path.stat().st_size for path in files if path.is_file()) / 1e6


class Bench:
    def __init__(self, folder: Path, clouds: dict[str, str], prefect: str) -> None:
        self.folder, self.clouds, self.served = folder, clouds, {"PREFECT_API_URL": prefect}
        self.home = folder / "warm"
        # Fills the stand-ins' caches, and gives the timed runs a release to compare with.
        self.catalog("run", home=self.home, env=clouds | self.served)

    def catalog(
        self, *arguments: str, home: Path, env: dict[str, str] = OFFLINE, status: int = 0
    ) -> Cost:
        return measure(CATALOG, *arguments, env=env | {"CATALOG_HOME": str(home)}, status=status)

    def copy(self, home: Path | None = None) -> Path:
        return shutil.copytree(home or self.home, Path(tempfile.mkdtemp(dir=self.folder), "home"))

    def yardstick(self, name: str) -> Cost:
        return measure(sys.executable, CLOUDS / "baseline.py", name, env=self.clouds)

    def night(self, env: dict[str, str]) -> Cost:
        return middle(lambda: self.catalog("run", home=self.copy(), env=env))

    @cached_property
    def first_build(self) -> Cost:
        def once() -> Cost:
            home = self.copy()
            shutil.rmtree(home / "releases")
            return self.catalog("build", home=home)

        return middle(once)

    def run(self) -> None:
        sdk, sdk_mib = self.yardstick("sdk")
        report("yardstick sdk", sdk, "s", detail=f"{sdk_mib:.0f} MiB")
        served = self.night(self.clouds | self.served)
        report("run, Prefect up", served.seconds / sdk, "x sdk", 1 / 4, f"{served.seconds:.1f} s")
        alone = self.night(self.clouds)
        report("run, its own server", alone.seconds / sdk, "x sdk", 2 / 5, f"{alone.seconds:.1f} s")
        report("run, peak memory", max(served.mib, alone.mib), "MiB", 1024)
        with standins("--latency", "150") as slow:
            self.catalog("run", home=self.copy(), env=slow | self.served)
            late = self.night(slow | self.served)
        report("run, 150 ms latency", late.seconds - served.seconds, "s more", 15)
        report("one night's archive", megabytes(self.home.glob("raw/**/*")), "MB", 30)
        tables = (p for p in self.home.glob("releases/v1/*/*.parquet") if p.stem != "price_history")
        report("one release's Parquet, history aside", megabytes(tables), "MB", 5)

    def build(self) -> None:
        scraped = self.copy()
        self.catalog("run", home=scraped, env=self.clouds | self.served)
        shutil.rmtree(scraped / "releases")
        shutil.copytree(self.home / "releases", scraped / "releases")
        floor = middle(lambda: self.yardstick("floor")).seconds
        report("yardstick floor", floor, "s")
        later = middle(lambda: self.catalog("build", home=self.copy(scraped)))
        for what, cost in ("build, the first", self.first_build), ("build, a later night's", later):
            report(what, cost.seconds / floor, "x floor", 1.5, f"{cost.seconds:.1f} s")

    def readers(self) -> None:
        for arguments in (["--help"], ["show", "m5.large"], ["sql", "select count(*) from prices"]):
            seconds = median(self.catalog(*arguments, home=self.home).seconds for _ in range(7))
            report(f"catalog {arguments[0]}", seconds, "s", 0.8)

    def scale(self) -> None:
        home = self.folder / "tenfold"
        grow.more_regions(self.home / "raw", home / "raw", 10)
        cost = self.catalog("build", home=home)
        ratio = cost.seconds / self.first_build.seconds
        report("build, ten times the regions", ratio, "x build", 11, f"{cost.seconds:.1f} s")
        report("the same, peak memory", cost.mib, "MiB", 2048)

    def year(self) -> None:
        home = self.copy()
        rows = grow.year_of_history(home / "releases")
        cost = self.catalog("build", home=home)
        detail = f"{cost.seconds:.1f} s, {cost.mib:.0f} MiB, {rows:,} rows"
        report("build after a year", cost.seconds / self.first_build.seconds, "x build", 2, detail)
        query = "from prices_at(current_date - 180) where instance_type = 'm5.large'"
        seconds = median(self.catalog("sql", query, home=home).seconds for _ in range(5))
        report("the price on a date, after a year", seconds, "s", 1)

    def down(self) -> None:
        with standins("--down", "aws", "gcp", "azure") as dead:
            cost = self.catalog("run", home=self.copy(), env=dead | self.served, status=3)
        report("run with every cloud down", cost.seconds, "s", 120)


def main(groups: list[str]) -> None:
    if not (CLOUDS / "serve").exists():
        sys.exit("The benchmark needs the stand-in clouds in ../shared/clouds.")
    if unknown := set(groups) - set(GROUPS):
        sys.exit(f"No group {min(unknown)}. Choose from {', '.join(GROUPS)}.")
    os.environ.update(OFFLINE)
    with (
        tempfile.TemporaryDirectory() as name,
        standins() as clouds,
        prefect_server(name) as prefect,
    ):
        bench = Bench(Path(name), clouds, prefect)
        for group in groups or GROUPS:
            getattr(bench, group)()


if __name__ == "__main__":
    main(sys.argv[1:])
