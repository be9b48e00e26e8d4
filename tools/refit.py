"""Fits the memory that a machine loses before the kubelet counts. See docs/explanations/nodes.md.

    python -m tools.refit SURVEY.csv GKE_TABLE.csv > sql/reference/memory_model.csv

Linux takes much the same everywhere: 1/64 for page structures, and a bounce buffer once memory
reaches past 32-bit addresses. That curve is fitted once for each architecture. Each group then
adds a straight line for what its hypervisor keeps.
"""

import csv
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median, mode
from typing import NamedTuple

import duckdb
import typer

from catalog.common import database
from catalog.common.database import literal, one_file
from catalog.common.locations import SQL

# In MiB: where the bounce buffer appears, and where the kernel's hash tables stop growing.
KNOTS = {"amd64": (0, 3072, 65536), "arm64": (0, 1024, 65536)}
LOW_QUANTILE = 0.98
ARM_NAME = r"^(a1|[a-z]+\d+g[a-z]*)\.|^(t2a|c4a|n4a|a4x)-|^Standard_[A-Z]+[\d-]+[a-z]*p"
SURVEY_SOURCE = "Spare Cores sc-inspector-data@804d3c71 (CC BY-SA 4.0) and Karpenter (Apache-2.0)"
GKE_SOURCE = "GoogleCloudPlatform/cluster-autoscaler@7d25050 os-reserved.yaml (Apache-2.0)"


@dataclass(frozen=True)
class Line:
    """MiB lost, as a function of advertised MiB."""

    fixed: float
    share: float

    def at(self, mib: float) -> float:
        return self.fixed + self.share * mib

    def __add__(self, other: "Line") -> "Line":
        return Line(self.fixed + other.fixed, self.share + other.share)


# For kernels, images and hosts that no survey saw. A machine of unknown make gets more.
MARGIN = Line(32, 0.004)
UNKNOWN_MARGIN = Line(128, 0.01)

Point = tuple[int, float]
Curve = dict[int, Line]
"""Each line holds above its key."""


class Sample(NamedTuple):
    instance_type: str
    architecture: str
    groups: list[str]
    mib: int
    lost: float


class Coefficients(NamedTuple):
    capacity_source: str
    above_mib: int
    base_kib: int
    kib_per_gib: int
    low_base_kib: int
    low_kib_per_gib: int
    source: str


def fit_line(points: Sequence[Point], quantile: float = 0.5) -> Line:
    """Quantile regression on relative error. Too few sizes give a line through the origin."""

    def weighted_quantile(values: Iterable[tuple[float, float]]) -> float:
        ordered = sorted(values)
        remaining = quantile * sum(weight for _, weight in ordered)
        return next(value for value, weight in ordered if (remaining := remaining - weight) <= 0)

    def with_share(share: float) -> Line:
        return Line(weighted_quantile((y - share * x, 1 / x) for x, y in points), share)

    def loss(line: Line) -> float:
        errors = ((y - line.at(x)) / x for x, y in points)
        return sum(error * (quantile - (error < 0)) for error in errors)

    if len({x for x, _ in points}) < 3:
        return Line(0, weighted_quantile((y / x, 1) for x, y in points))
    least, most = -0.1, 0.1
    while most - least > 1e-7:  # The loss is convex in the share.
        left, right = (2 * least + most) / 3, (least + 2 * most) / 3
        if loss(with_share(left)) <= loss(with_share(right)):
            most = right
        else:
            least = left
    return with_share(least)


def _knot(knots: Iterable[int], mib: int) -> int:
    return max(knot for knot in knots if knot < mib)


def _residuals(samples: Iterable[Sample], curve: Curve) -> list[Point]:
    return [(s.mib, s.lost - curve[_knot(curve, s.mib)].at(s.mib)) for s in samples]


def _shifted(curve: Curve, by: Line) -> Curve:
    return {knot: line + by for knot, line in curve.items()}


def kernel_curve(samples: Sequence[Sample], architecture: str) -> Curve:
    """From the hypervisors that keep nothing back. Azure's x86 always has a bounce buffer."""
    plain = {"amd64": ("gcp/amd64",), "arm64": ("gcp/arm64", "azure/arm64")}[architecture]
    parts = defaultdict(list)
    for sample in samples:
        if sample.groups[0] in plain:
            parts[_knot(KNOTS[architecture], sample.mib)].append((sample.mib, sample.lost))
    curve = {knot: fit_line(parts[knot]) for knot in KNOTS[architecture][1:]}
    share = curve[KNOTS[architecture][1]].share
    return {0: Line(median(y - share * x for x, y in parts[0]), share)} | curve


def group_curve(samples: Sequence[Sample], kernel: Curve) -> Curve:
    curve = _shifted(kernel, fit_line(_residuals(samples, kernel)))
    for knot in curve:
        if inside := [sample for sample in samples if _knot(curve, sample.mib) == knot]:
            curve[knot] += Line(median(y for _, y in _residuals(inside, curve)), 0)
    return curve


def spread(samples: Sequence[Sample], curve: Curve) -> Line:
    """How much more than the curve nearly all of these lose."""
    line = fit_line(_residuals(samples, curve), LOW_QUANTILE)
    return Line(max(0, line.fixed), max(0, line.share))


def fit_survey(samples: Sequence[Sample]) -> Iterator[Coefficients]:
    kernels = {architecture: kernel_curve(samples, architecture) for architecture in KNOTS}
    members = defaultdict(list)
    for sample in samples:
        for group in sample.groups[:-1]:
            members[group].append(sample)
    for group, rows in sorted(members.items()):
        curve = group_curve(rows, kernels[mode(row.architecture for row in rows)])
        if group == rows[0].groups[0]:
            # Two surveys show that hosts differ; a third may lie as far off again.
            extra = spread(rows, curve)
            extra += extra
        else:
            # A series that was never seen may be like any other of its maker.
            extra = spread(members[rows[0].groups[-2]], curve)
        yield from _rows(group, curve, extra + MARGIN, SURVEY_SOURCE)
    yield from _rows("any", kernels["amd64"], UNKNOWN_MARGIN, SURVEY_SOURCE)


def fit_gke(tables: dict[str, list[Point]]) -> Iterator[Coefficients]:
    """Google interpolates between its sizes, from the origin, and extends the last line."""
    for group, points in sorted(tables.items()):
        curve = {}
        for (left, lower), (right, upper) in pairwise([(0, 0.0), *sorted(points)]):
            # Rounded first, so that the line meets Google's own figure at its upper end.
            share = max(0, int((upper - lower) / (right - left) * 2**20)) / 2**20
            curve[left] = Line(upper - share * right, share)
        yield from _rows(group, curve, MARGIN, GKE_SOURCE)


def _rows(group: str, curve: Curve, margin: Line, source: str) -> Iterator[Coefficients]:
    def scaled(line: Line, knot: int) -> tuple[int, int]:
        return max(0, round(line.at(knot) * 1024)), round(line.share * 2**20)

    for knot, line in curve.items():
        yield Coefficients(group, knot, *scaled(line, knot), *scaled(line + margin, knot), source)


def read_survey(path: Path) -> list[Sample]:
    """Without the types that had more memory than was advertised."""
    connection = database.connect()
    connection.execute((SQL / "macros" / "memory_groups.sql").read_text(encoding="utf-8"))
    rows = connection.execute(f"""
        select
            instance_type,
            if(regexp_matches(instance_type, {literal(ARM_NAME)}), 'arm64', 'amd64') as arch,
            memory_groups(cloud, instance_type, arch, null),
            advertised_memory_mib,
            advertised_memory_mib - capacity_memory_kib / 1024 as lost
        from read_csv({one_file(path)})
        where lost > 0
        order by all
    """)
    return [Sample(*row) for row in rows.fetchall()]


def read_gke(path: Path) -> dict[str, list[Point]]:
    """No survey has Azure's confidential sizes, so they take the figures of Google's."""
    rows = database.connect().execute(f"""
        select
            if(confidential, 'azure/confidential', 'gke/' || os || '-' || arch),
            list((physical_bytes // 1048576, reserved_bytes / 1048576))
        from read_csv({one_file(path)})
        where resource = 'memory'
        group by all
    """)
    return dict(rows.fetchall())


def main(survey: Path, gke_table: Path) -> None:
    """Print sql/reference/memory_model.csv, fitted on a survey of MemTotal and Google's table."""
    try:
        rows = [*fit_survey(read_survey(survey)), *fit_gke(read_gke(gke_table))]
    except duckdb.Error as error:
        raise typer.BadParameter(str(error).splitlines()[0]) from None
    csv.writer(sys.stdout, lineterminator="\n").writerows([Coefficients._fields, *rows])


if __name__ == "__main__":
    typer.run(main)
