"""Homes that released versions of `catalog` made, each named after its commit. Keep them for good.

Each holds four nights against that version's own fake clouds, at 03:17 UTC, all but the third with
the Azure offer MS-AZR-0003P. Its measured.json gives m5.large 7,900,000 KiB.

| 2026-11-28 | A first night |
| 2026-11-29 | Spot prices in eastus rise by a fifth, and Standard_E32s_v5 is retired |
| 2026-11-30 | GCP alone, which is then rolled back |
| 2026-12-01 | On-demand prices in westeurope fall by 30%, and are held back |

21d71c3 scraped only Azure on its second and last nights. 9be78ae's clouds also had the plans of
`world.add_plans`, and a Standard_D32s_v5 that retires on 2028-11-15. On its last night spot prices
in eastus rose by a further tenth, and r5.large went from 10 to 15 addresses an interface.
"""

import tarfile
from datetime import UTC, datetime
from pathlib import Path

COMMITS = ("21d71c3", "9be78ae")
LAST_NIGHT = datetime(2026, 12, 1, 3, 17, tzinfo=UTC)


def unpack(commit, home):
    with tarfile.open(Path(__file__).with_name(f"{commit}.tar.xz")) as files:
        files.extractall(home, filter="data")
    return home


def days_to_night(number):
    """What the `later` fixture takes to reach that many days after the last frozen night."""
    return (LAST_NIGHT.date() - datetime.now(UTC).date()).days + number
