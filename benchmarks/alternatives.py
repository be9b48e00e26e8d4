"""Times `catalog alternatives` on a fleet of 10,000 rows, from the current release.

python -m benchmarks.alternatives

No two rows are alike while the release has enough prices, which is the worst case.
"""

import csv
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import catalog
from benchmarks.fit import measure

ROWS = 10_000
MOST_SECONDS, MOST_MIB = 5, 1024


def main() -> None:
    priced = catalog.connect().execute(f"""
        select instance_type, region, os, 1 + hash(region, instance_type) % 20
        from rates where plan = 'on_demand'
        order by hash(instance_type, region, os) limit {ROWS}""")
    is_over = False
    with tempfile.TemporaryDirectory() as folder:
        fleet = Path(folder) / "fleet.csv"
        with fleet.open("w", newline="") as file:
            csv.writer(file).writerow(["type", "region", "os", "count"])
            csv.writer(file).writerows(islice(cycle(priced.fetchall()), ROWS))
        for form in ("table", "json", "csv"):
            cost = measure("alternatives", "-f", fleet, "--format", form)
            print(
                f"{ROWS:,} rows as {form:<6}{cost.seconds:6.2f} s {cost.cpu_seconds:6.2f} s of CPU "
                f"{cost.peak_mib:5.0f} MiB   target {MOST_SECONDS} s, {MOST_MIB} MiB"
            )
            is_over |= cost.seconds > MOST_SECONDS or cost.peak_mib > MOST_MIB
    sys.exit(is_over)


if __name__ == "__main__":
    main()
