"""Times the pipeline against its targets, on loopback: `make bench`.

It scrapes the stand-in clouds in ../shared where they are present, and otherwise the tests' own
fake clouds, grown to the same size. All groups start from one untimed `catalog run`.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median

from benchmarks import grow, real_night
from benchmarks.measuring import Cost, measure
from catalog.releases.store import POINTER
from tests.support import OFFLINE, SHARED

CATALOG = Path(sys.executable).with_name("catalog")
STANDINS = SHARED / "clouds"
USUAL_GROUPS = ("run", "build", "regions", "readers", "archive", "night")
OTHER_GROUPS = ("later", "latency", "down", "years")
READER_ROUNDS = 7
READERS = (
    (["--help"], 0.8),
    (["show", "m5.large"], 0.8),
    (["sql", "select count(*) from prices"], 0.8),
    (["fit", "--cpu", "250m", "--memory", "512Mi"], 1.2),
)

Env = dict[str, str]


@dataclass(frozen=True)
class Providers:
    """What is scraped: a server, and the yardsticks that go with it."""

    description: str
    server: Sequence[object]
    yardsticks: Sequence[object]
    build_target: float | None
    """In multiples of the yardstick `floor`."""

    @contextmanager
    def serving(self, *options: str) -> Iterator[Env]:
        command = [sys.executable, *map(str, self.server), *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            try:
                yield json.loads(server.stdout.readline() or sys.exit("The server did not start."))
            finally:
                server.terminate()


def standins() -> Providers:
    description = "the stand-in clouds in ../shared, with their yardsticks"
    return Providers(description, [STANDINS / "serve"], [STANDINS / "baseline.py"], 1.5)


def fakes(scale: float) -> Providers:
    """These answer from memory, so their floor is far below the one that the target was set for."""
    description = f"the project's own fake clouds at scale {scale:g}, with its own yardsticks"
    server = ["-m", "benchmarks.fake_clouds", "--scale", scale]
    return Providers(description, server, ["-m", "benchmarks.yardsticks"], None)


def seconds(costs: Iterable[Cost]) -> float:
    return median(cost.seconds for cost in costs)


def peak_mib(costs: Iterable[Cost]) -> float:
    return max(cost.peak_mib for cost in costs)


def details(costs: Sequence[Cost]) -> str:
    spread = f" ({min(costs).seconds:.1f} to {max(costs).seconds:.1f})" if len(costs) > 1 else ""
    cpu_seconds = median(cost.cpu_seconds for cost in costs)
    return f"{seconds(costs):.1f} s{spread}, {cpu_seconds:.1f} s of CPU, {peak_mib(costs):.0f} MiB"


def report(
    what: str, figure: float, unit: str, target: float | None = None, detail: str = ""
) -> None:
    verdict = "" if target is None else f"{'meets' if figure <= target else 'MISSES'} {target:g}"
    print(f"{what:52} {figure:8.2f} {unit:7} {verdict:12} {detail}".rstrip(), flush=True)


def megabytes(files: Iterable[Path]) -> float:
    return sum(path.stat().st_size for path in files if path.is_file()) / 1e6


def catalog(*arguments: str, home: Path, env: Env | None = None, status: int = 0) -> Cost:
    env = (env or {}) | {"CATALOG_HOME": str(home)}
    return measure(CATALOG, *arguments, env=env, status=status)


def go_offline() -> None:
    """The user's own settings could send a benchmark's release to a real bucket."""
    for name in list(os.environ):
        if name.startswith(("CATALOG_", "AWS_", "AZURE_", "GOOGLE_", "PREFECT_")):
            del os.environ[name]
    os.environ.update(OFFLINE)


class Bench:
    """Each group is the method of its name."""

    def __init__(self, folder: Path, providers: Providers, clouds: Env, rounds: int) -> None:
        self.folder, self.providers, self.clouds, self.rounds = folder, providers, clouds, rounds
        self.home = folder / "scraped"
        # This also fills the stand-ins' caches, and gives a timed run a release to compare with.
        catalog("run", home=self.home, env=clouds)

    def _in_turns(self, *contestants: Callable[[], Cost]) -> list[tuple[Cost, ...]]:
        """The costs of each. They take turns, since a shared machine's speed drifts."""
        turns = ([once() for once in contestants] for _ in range(self.rounds))
        return list(zip(*turns, strict=True))

    @contextmanager
    def _copy(self, home: Path) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.folder) as scratch:
            yield shutil.copytree(home, Path(scratch, "home"))

    def _yardstick(self, name: str) -> Cost:
        return measure(sys.executable, *self.providers.yardsticks, name, env=self.clouds)

    def _second_run(self, clouds: Env, status: int = 0) -> Cost:
        with self._copy(self.home) as home:
            return catalog("run", home=home, env=clouds, status=status)

    def _build_in(self, home: Path) -> Cost:
        with self._copy(home) as copy:
            return catalog("build", home=copy)

    def _first_build(self) -> Cost:
        with self._copy(self.home) as home:
            shutil.rmtree(home / "releases")
            return catalog("build", home=home)

    @cached_property
    def _first_builds(self) -> Sequence[Cost]:
        return self._in_turns(self._first_build)[0]

    def _against_floor(self, what: str, build: Callable[[], Cost]) -> Sequence[Cost]:
        floor, builds = self._in_turns(lambda: self._yardstick("floor"), build)
        report("yardstick floor", seconds(floor), "s", detail=details(floor))
        ratio = seconds(builds) / seconds(floor)
        report(what, ratio, "x floor", self.providers.build_target, details(builds))
        return builds

    def _against_first_build(self, what: str, home: Path, target: float) -> Sequence[Cost]:
        (builds,) = self._in_turns(lambda: self._build_in(home))
        ratio = seconds(builds) / seconds(self._first_builds)
        report(what, ratio, "x build", target, details(builds))
        return builds

    def run(self) -> None:
        sdk, runs = self._in_turns(
            lambda: self._yardstick("sdk"), lambda: self._second_run(self.clouds)
        )
        report("yardstick sdk", seconds(sdk), "s", detail=details(sdk))
        ratio = seconds(runs) / seconds(sdk)
        report("run, starting its own Prefect server", ratio, "x sdk", 0.55, details(runs))
        report("run, peak memory", peak_mib(runs), "MiB", 1536)

    def build(self) -> None:
        self._first_builds = self._against_floor("build, the first", self._first_build)

    def regions(self) -> None:
        home = self.folder / "tenfold"
        grow.more_regions(self.home / "raw", home / "raw", 10)
        builds = self._against_first_build("build, ten times the regions", home, 11)
        report("the same, peak memory", peak_mib(builds), "MiB", 4096)
        shutil.rmtree(home)

    def readers(self) -> None:
        for arguments, target in READERS:
            costs = [catalog(*arguments, home=self.home) for _ in range(READER_ROUNDS)]
            report(f"catalog {arguments[0]}", seconds(costs), "s", target, details(costs))

    def archive(self) -> None:
        pages = len(list(self.home.glob("raw/**/*.zst")))
        size = megabytes(self.home.glob("raw/**/*"))
        report("one night's archive", size, "MB", 80, f"{pages:,} replies")
        tables = self.home.glob("releases/v1/*/*.parquet")
        report("one release's Parquet, history aside", megabytes(tables), "MB", 25)

    def night(self) -> None:
        apis = real_night.apis(self.home / "raw")
        for api in apis:
            calls = f"{api.calls:,} calls"
            report(
                f"waiting under CATALOG_{api.rate_setting.upper()}", api.seconds, "s", None, calls
            )
        minutes = (apis[0].seconds + seconds(self._first_builds)) / 60
        report("a real night, calculated", minutes, "min", 7, "the longest wait, then a build")

    def later(self) -> None:
        with self._copy(self.home) as home:
            catalog("run", home=home, env=self.clouds)
            shutil.copyfile(self.home / "releases" / POINTER, home / "releases" / POINTER)
            self._against_floor("build, a later night's", lambda: self._build_in(home))

    def latency(self) -> None:
        with self.providers.serving("--latency", "150") as slow:
            self._second_run(slow)  # Fills the stand-ins' caches.
            prompt, late = self._in_turns(
                lambda: self._second_run(self.clouds), lambda: self._second_run(slow)
            )
        report("run, 150 ms latency", seconds(late) - seconds(prompt), "s more", 15, details(late))

    def down(self) -> None:
        with self.providers.serving("--down", "aws", "gcp", "azure") as dead:
            cost = self._second_run(dead, status=3)
        report("run with every cloud down", cost.seconds, "s", 120)

    def years(self) -> None:
        from benchmarks.years import Years

        Years(self.home / "raw", self.folder / "years", self.rounds).measure()
        shutil.rmtree(self.folder / "years")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pipeline", description=__doc__)
    groups = f"{', '.join(USUAL_GROUPS)}; and only when named, {', '.join(OTHER_GROUPS)}"
    parser.add_argument("groups", nargs="*", metavar="GROUP", default=USUAL_GROUPS, help=groups)
    parser.add_argument(
        "--rounds", type=int, default=3, help="how often to time each run and build (3)"
    )
    parser.add_argument(
        "--scale",
        type=float,
        help="use the project's own fake clouds, with this share of the regions; 1 is full size",
    )
    options = parser.parse_args()
    if unknown := set(options.groups) - {*USUAL_GROUPS, *OTHER_GROUPS}:
        parser.error(f"there is no group {min(unknown)}. The groups are {groups}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if options.scale is not None and not 0 < options.scale <= 1:
        parser.error("--scale must be above 0, and at most 1")
    return options


def main() -> None:
    options = _options()
    has_standins = (STANDINS / "serve").exists()
    providers = standins() if has_standins and not options.scale else fakes(options.scale or 1)
    print(f"Using {providers.description}. Rounds: {options.rounds}.", flush=True)
    if options.scale and options.scale < 1:
        print("The targets are for full size, so the verdicts below say little.", flush=True)
    go_offline()
    with tempfile.TemporaryDirectory() as folder, providers.serving() as clouds:
        bench = Bench(Path(folder), providers, clouds, options.rounds)
        for group in options.groups:
            getattr(bench, group)()


if __name__ == "__main__":
    main()
