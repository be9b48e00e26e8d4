"""A home whose history is over a year long. Its night is a fixed day of next year."""

import json
from datetime import UTC, datetime
from unittest.mock import patch

from benchmarks import grow, past
from catalog.common import locations
from catalog.pipeline.publishing import transport_files
from tests.fakes import nights

NIGHT = datetime(datetime.now(UTC).year + 1, 2, 10, 0, 0, tzinfo=UTC)
NIGHTS = 420
WATCHED = (1, 9, 10, 40, 41, 200, NIGHTS)


def make(first_home):
    home = locations.home()
    grow.another_night(first_home / "raw", home / "raw", NIGHT, move=0)
    nights.build()
    truth = past.add(home / "releases", NIGHTS, WATCHED)
    (home / "truth.json").write_text(json.dumps(truth))
    with patch.object(transport_files, "LARGE_RELEASE_ROWS", 0):
        nights.build()


def days_to_aged_night(number):
    """What the `later` fixture takes to reach that many days after the home's night."""
    return (NIGHT.date() - datetime.now(UTC).date()).days + number
