"""What the plans of 100 seeded teams cost, beside those of another `catalog` program.

    python -m benchmarks.plan_cost OTHER/bin/catalog

CATALOG_HOME must name a full-size release that both can read. The other program does not know the
platforms' Deployments, so it gets those in its input.
"""

import json
import subprocess
import sys
from collections import Counter
from typing import Any

import catalog
from tests.planning.builders import deployment, spec
from tests.planning.teams import CLOUDS, team

SEEDS = range(6000, 6100)
"""Keep these out of any tuning."""
PARTS = {"compute_usd_per_month": "Machines", "usd_per_month": "Whole bills"}
MOST_FOR_MACHINES = 1.15


def both_plans(seed: int, other: str) -> tuple[dict[str, Any], dict[str, Any]]:
    cloud, pods = CLOUDS[seed % len(CLOUDS)], team(seed)
    (ours,) = catalog.plan(manifests=pods, cloud=cloud, arch="amd64")
    pods += [
        deployment(each.key[2], each.replicas, spec(f"{each.cpu}m", str(each.memory)))
        for each in {each: None for pool in ours.cluster.pools for each in pool.workloads}
        if each.is_platform_pod
    ]
    command = other, "plan", "-f", "-", "--cloud", cloud, "--arch", "amd64", "--format", "json"
    done = subprocess.run(
        command, input=json.dumps(pods), capture_output=True, text=True, check=True
    )
    return ours.to_record(), json.loads(done.stdout)[0]


def main() -> None:
    ours, theirs = Counter[str](), Counter[str]()
    for seed in SEEDS:
        for total, plan in zip((ours, theirs), both_plans(seed, sys.argv[1]), strict=True):
            total.update({part: plan[part] for part in PARTS})
    for part, name in PARTS.items():
        times = ours[part] / theirs[part]
        print(f"{name}: ${ours[part]:,.0f} a month against ${theirs[part]:,.0f}, {times:.3f} times")
    machines = "compute_usd_per_month"
    sys.exit(ours[machines] > MOST_FOR_MACHINES * theirs[machines])


if __name__ == "__main__":
    main()
