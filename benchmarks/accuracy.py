"""The figures and the plot of docs/explanations/nodes.md. It needs no release.

python benchmarks/accuracy.py REAL_NODES.csv [--survey MEMTOTAL.csv] [--plot docs/accuracy.svg]
"""

import math
from pathlib import Path
from statistics import median
from typing import Any

import typer

from catalog.cli.render.output import table
from catalog.common import database, models
from catalog.common.database import literal, records
from tools import refit

OURS, LOW, ADVERTISED, FLAT = "Best estimate", "Low estimate", "Advertised", "Advertised less 7.5%"
COLOURS = {ADVERTISED: "#c2410c", FLAT: "#7c3aed", OURS: "#0f766e"}
FOLDS = 5


def predicted(path: Path) -> list[dict[str, Any]]:
    connection = database.connect()
    models.run(connection, ["node_terms()", "profiles"])
    query = f"""
        with real_nodes as (
            select
                capacity_memory_kib::varchar as label,
                cloud,
                instance_type,
                profile,
                if(regexp_matches(instance_type, {literal(refit.ARM_NAME)}), 'arm64', 'amd64')
                    as architecture,
                advertised_vcpus as vcpus,
                advertised_memory_mib as memory_mib
            from read_csv({literal(path)})
        )
        select *, label::bigint as real_kib from node_terms('real_nodes') order by all
    """
    return records(connection.execute(query))


def errors(nodes: list[dict[str, Any]]) -> dict[str, list[float]]:
    """In percent of the real capacity. Above 0, memory is promised that is not there."""
    estimates = {
        OURS: [node["capacity_memory_kib"] for node in nodes],
        LOW: [node["capacity_memory_low_kib"] for node in nodes],
        ADVERTISED: [node["memory_mib"] * 1024 for node in nodes],
        FLAT: [node["memory_mib"] * 1024 * 0.925 for node in nodes],
    }
    return {
        name: [100 * (kib / node["real_kib"] - 1) for kib, node in zip(kibs, nodes, strict=True)]
        for name, kibs in estimates.items()
    }


def unseen_series(survey: Path) -> dict[str, list[float]]:
    """Each Nitro series, estimated by a fit that left it out."""
    samples = refit.read_survey(survey)
    series = sorted({sample.groups[0] for sample in samples if len(sample.groups) > 2})
    found: dict[str, list[float]] = {OURS: [], LOW: []}
    for fold in range(FOLDS):
        hidden = set(series[fold::FOLDS])
        lines = list(refit.fit_survey([s for s in samples if s.groups[0] not in hidden]))
        fitted = {line.capacity_source for line in lines}
        for sample in (s for s in samples if s.groups[0] in hidden):
            group = next(group for group in sample.groups if group in fitted)
            line = max(c for c in lines if c.capacity_source == group and c.above_mib < sample.mib)
            for name, (base, rate) in ((OURS, line[2:4]), (LOW, line[4:6])):
                lost = (base + (sample.mib - line.above_mib) * rate / 1024) / 1024
                found[name].append(100 * (sample.lost - lost) / (sample.mib - sample.lost))
    return found


def report(title: str, found: dict[str, list[float]]) -> None:
    rows = []
    for name, signed in found.items():
        sizes = sorted(map(abs, signed))
        p95 = sizes[math.ceil(0.95 * len(sizes)) - 1]
        safe = sum(error <= 0 for error in signed)
        figures = (f"{figure:.2f}%" for figure in (median(sizes), p95, sizes[-1]))
        rows.append([name, *figures, f"{safe} of {len(sizes)} ({safe / len(sizes):.0%})"])
    print(table([title, "median", "p95", "worst", "at or under the real figure"], rows) + "\n")


def plot(nodes: list[dict[str, Any]]) -> str:
    def x(gib: float) -> float:
        return round(70 + (math.log2(gib) - 1) * 72, 1)

    def y(error: float) -> float:
        return round(230 - error * 19, 1)

    parts = ['<rect width="760" height="440" fill="#fff"/>']
    for error in range(-8, 10, 2):
        stroke = "#e5e7eb" if error else "#6b7280"
        parts.append(f'<path d="M60 {y(error)}H740" stroke="{stroke}"/>')
        parts.append(f'<text x="52" y="{y(error) + 4}" text-anchor="end">{error:+}%</text>')
    for gib in (2**power for power in range(1, 11)):
        parts.append(f'<text x="{x(gib)}" y="404" text-anchor="middle">{gib}</text>')
    parts.append('<text x="400" y="426" text-anchor="middle">Advertised memory, GiB</text>')
    parts.append(
        '<text x="60" y="22" font-weight="bold" font-size="15">'
        f"Error in memory capacity on {len(nodes)} real nodes</text>"
    )
    found = errors(nodes)
    for at, (name, colour) in enumerate(COLOURS.items()):
        parts.append(
            f'<text x="{340 + at * 110 + (at > 1) * 60}" y="44" fill="{colour}">● {name}</text>'
        )
        parts += [
            f'<circle cx="{x(node["memory_mib"] / 1024)}" cy="{y(error)}" r="4" fill="{colour}" '
            'opacity=".55"/>'
            for node, error in zip(nodes, found[name], strict=True)
        ]
    opening = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 440" font-family="sans-serif" '
        'font-size="13" fill="#1f2937">'
    )
    return "\n".join([opening, *dict.fromkeys(parts), "</svg>\n"])


def main(
    real_nodes: Path,
    survey: Path | None = None,
    plot_file: Path | None = typer.Option(None, "--plot"),  # noqa: B008
) -> None:
    nodes = predicted(real_nodes)
    report("All real nodes", errors(nodes))
    for cloud in ("aws", "gcp", "azure"):
        found = errors([node for node in nodes if node["cloud"] == cloud])
        report(cloud, {name: found[name] for name in (OURS, LOW)})
    if survey:
        report("Unseen AWS series", unseen_series(survey))
    print("Targets: best estimate 0.2% at the median and 2% at p95; low estimate at or under the")
    print("real figure on 97% of nodes, and 1% at the median.")
    if plot_file:
        plot_file.write_text(plot(nodes), encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
