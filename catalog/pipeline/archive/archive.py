"""The archive's layout.

v1/runs/RUN.json                            when a run began, and whether it ended
v1/pages/RUN/CLOUD/SOURCE/REGION/N.EXT.zst  one reply, as it came
v1/units/CLOUD/SOURCE/REGION/RUN.json       the attempt's manifest, written after its pages
v1/decisions/N.json                         rejections and acceptances, in order
v1/history.json                             what was last published, so that its loss is noticed

Runs are in the order of their names. A name is a count and then a time, so that a wrong clock
cannot reorder them. One that is only a time is older than any with a count.
"""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from typing import TypeVar

import msgspec
import zstandard

from catalog.common.errors import CatalogError
from catalog.common.storage import Store, checksum
from catalog.pipeline.archive.records import Attempt, Decision, HistoryMark, Page, Run, Scope, Unit

# Long enough for a reboot or a retried job, and well short of the next night, which scrapes anew.
RESUME_WITHIN = timedelta(hours=6)

Record = TypeVar("Record")


def now() -> datetime:
    return datetime.now(UTC)


class Archive:
    def __init__(self, store: Store) -> None:
        self.store = store

    def _read(self, name: str, kind: type[Record]) -> Record:
        try:
            return msgspec.json.decode(self.store.read(f"v1/{name}.json"), type=kind)
        except msgspec.DecodeError as error:
            place = f"{self.store}/v1/{name}.json"
            raise CatalogError(f"{place} is damaged ({error}). Restore or delete it.") from None

    def _write(self, name: str, record: object) -> None:
        self.store.write(f"v1/{name}.json", msgspec.json.encode(record) + b"\n")

    def _names(self, folder: str) -> list[str]:
        files = self.store.files(f"v1/{folder}")
        return [name.removesuffix(".json") for name in files if name.endswith(".json")]

    def run_ids(self) -> list[str]:
        return self._names("runs")

    def run(self, run_id: str) -> Run | None:
        try:
            return self._read(f"runs/{run_id}", Run)
        except FileNotFoundError:
            return None

    def interrupted_run(self) -> Run | None:
        for run in map(self.run, self.run_ids()[-1:]):
            if run and not run.is_finished and abs(now() - run.started_at) < RESUME_WITHIN:
                return run
        return None

    def start_run(self, scope: Scope, after_release: str | None) -> Run:
        counts = (int(name[1:].partition("-")[0]) for name in self.run_ids() if name[0] == "r")
        started = now()
        run_id = f"r{max(counts, default=0) + 1:06}-{started:%Y%m%dT%H%M%S.%f}Z"
        run = Run(run_id, started, after_release=after_release, scope=scope)
        self._write(f"runs/{run_id}", run)
        return run

    def finish_run(self, run: Run) -> None:
        self._write(f"runs/{run.run_id}", msgspec.structs.replace(run, is_finished=True))

    @staticmethod
    def page_path(unit: Unit, run_id: str, name: str) -> str:
        return f"v1/pages/{run_id}/{unit}/{name}"

    def add_page(self, unit: Unit, run_id: str, name: str, body: bytes) -> Page:
        packed = zstandard.compress(body, 2)
        self.store.write(self.page_path(unit, run_id, f"{name}.zst"), packed)
        return Page(f"{name}.zst", checksum(packed), b"\n" not in body)

    def add_attempt(self, attempt: Attempt) -> Attempt:
        self._write(f"units/{attempt.key}", attempt)
        return attempt

    def attempt(self, unit: Unit, run_id: str) -> Attempt:
        return self._read(f"units/{unit}/{run_id}", Attempt)

    def index(self) -> dict[Unit, list[str]]:
        """The runs that attempted each unit, newest first."""
        runs = defaultdict(list)
        for name in reversed(self._names("units")):
            if name.count("/") == 3:
                cloud, source, region, run_id = name.split("/")
                runs[Unit(cloud, source, region)].append(run_id)
        return dict(sorted(runs.items()))

    def remove_attempt(self, unit: Unit, run_id: str) -> None:
        self.store.remove(f"v1/units/{unit}/{run_id}.json")
        self.store.remove(f"v1/pages/{run_id}/{unit}")

    def remove_run(self, run_id: str) -> None:
        self.store.remove(f"v1/pages/{run_id}")
        self.store.remove(f"v1/runs/{run_id}.json")

    def history_mark(self) -> HistoryMark | None:
        try:
            return self._read("history", HistoryMark)
        except FileNotFoundError:
            return None

    def mark_history(self, mark: HistoryMark) -> None:
        self._write("history", mark)

    def decisions(self) -> list[Decision]:
        stored = (self._read(f"decisions/{name}", Decision) for name in self._names("decisions"))
        return list(map(_with_code, stored))

    def decide(self, decision: Decision) -> None:
        last = max(map(int, self._names("decisions")), default=0)
        self._write(f"decisions/{last + 1:08}", decision)


def _with_code(decision: Decision) -> Decision:
    """An archive may hold rejections without a code, whose reasons begin in one of three ways."""
    if decision.verdict == "accepted" or decision.code:
        return decision
    codes = {"held": "held_back", "rolled": "rolled_back"}
    return msgspec.structs.replace(decision, code=codes.get(decision.reason.split()[0], "damaged"))
