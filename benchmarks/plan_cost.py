"""What the machines of 100 seeded teams' plans cost, beside those of another `catalog` program.

    python -m benchmarks.plan_cost OTHER/bin/catalog

CATALOG_HOME must name a full-size release that both can read.
"""

import json
import subprocess
import sys

from tests.planning.teams import CLOUDS, team

SEEDS = range(5000, 5100)


def machines_usd_per_month(*program: str) -> float:
    total = 0.0
    for seed in SEEDS:
        options = "--cloud", CLOUDS[seed % len(CLOUDS)], "--arch", "amd64", "--format", "json"
        done = subprocess.run(
            [*program, "plan", "-f", "-", *options],
            input=json.dumps(team(seed)),
            capture_output=True,
            text=True,
            check=True,
        )
        total += json.loads(done.stdout)[0]["compute_usd_per_month"]
    return total


def main() -> None:
    ours = machines_usd_per_month(sys.executable, "-m", "catalog")
    theirs = machines_usd_per_month(sys.argv[1])
    print(f"${ours:,.0f} a month against ${theirs:,.0f}: {ours / theirs:.3f} times as much")


if __name__ == "__main__":
    main()
