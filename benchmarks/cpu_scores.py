"""How many types of the current release have a CPU score, and its error against SPECint.

python -m benchmarks.cpu_scores ../shared/performance/specint.csv
"""

from pathlib import Path
from statistics import median

import typer
from duckdb import DuckDBPyConnection

import catalog
from catalog.common.database import one_file


def coverage(connection: DuckDBPyConnection) -> dict[str, float]:
    """The share of each cloud's types that have a score, of those that are not deprecated."""
    shares = connection.execute("""
        select cloud, count(cpu_score) / count(*) from instance_types
        where not is_deprecated group by cloud order by cloud""")
    return dict(shares.fetchall())


def errors(connection: DuckDBPyConnection, specint: Path, work: str) -> list[float]:
    """How far `work` is from SPECint on all vCPUs, after one scale factor for all types."""
    rows = connection.execute(f"""
        select {work} / value from read_csv({one_file(specint)})
        inner join instance_types on instance = instance_type
        where benchmark = 'specint_full_base' and cpu_score is not null""").fetchall()
    scale = median(ratio for (ratio,) in rows)
    return [abs(ratio / scale - 1) for (ratio,) in rows]


def main(specint: Path) -> None:
    connection = catalog.connect()
    for cloud, share in coverage(connection).items():
        print(f"{cloud}: {share:.1%} of current types have a score")
    for work in ("vcpus * cpu_score", "vcpus"):
        found = errors(connection, specint, work)
        print(f"{work}: {len(found)} types, median {median(found):.1%}, worst {max(found):.1%}")


if __name__ == "__main__":
    typer.run(main)
