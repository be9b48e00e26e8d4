"""Each type's CPU score, against the published scores and a benchmark that it was not fitted on."""

from statistics import median

import pytest

from benchmarks import cpu_scores
from catalog.common import database, models
from catalog.common.storage import Store
from catalog.releases.open import open_release
from catalog.releases.store import ReleaseStore
from tests.support import shared

COLUMNS = {
    **dict.fromkeys(("cloud", "family", "instance_type", "cpu_model"), "varchar"),
    **dict.fromkeys(("vcpus", "cores"), "integer"),
    "cpu_score": "double",
    "cpu_score_source": "varchar",
}
TYPES = [
    ("aws", "m6i", "m6i.large", "Ice Lake", 2, 1, 1.0, "measured"),
    ("aws", "m5", "m5.large", "Skylake, Cascade Lake", 2, 1, 0.88, "measured"),
    ("aws", "m8a", "m8a.large", "Turin", 2, 2, 2.76, "measured"),
    ("gcp", "c4d", "c4d-standard-2", "Turin", 2, 1, 1.96, "inferred"),
    # Sandy Bridge has no score, and N1's one vCPU is half a core.
    ("gcp", "n1", "n1-standard-1", "Sandy Bridge, Ivy Bridge", 1, 1, 0.88, "measured"),
    # Public sources give no cores.
    ("aws", "m7a", "m7a.large", "Genoa", 2, None, 1.93, "measured"),
    ("azure", "Dasv6", "Standard_D2as_v6", "Genoa", 2, None, 1.42, "measured"),
    ("azure", "Fasv6", "Standard_F2as_v6", "Genoa", 2, None, 1.93, "measured"),
    ("azure", "Dpsv6", "Standard_D2ps_v6", "Cobalt 100", 2, 2, None, None),
    ("aws", "t2", "t2.large", None, 2, 2, None, None),
]


def test_a_score_goes_by_the_model_and_its_threads():
    connection = database.connect()
    models.run(connection, ["with_cpu_scores()"])
    rows = [dict(zip(COLUMNS, row[:-2], strict=False)) for row in TYPES]
    database.load(connection, "unrated", COLUMNS, rows)
    assert set(connection.execute("from with_cpu_scores('unrated')").fetchall()) == set(TYPES)


@pytest.mark.standins
def test_most_types_have_a_score_that_predicts_specint(full_home):
    connection = open_release(releases=ReleaseStore(Store(str(full_home / "releases")))).connect()
    shares = cpu_scores.coverage(connection)
    assert len(shares) == 3 and min(shares.values()) >= 0.9
    errors = cpu_scores.errors(connection, shared("performance/specint.csv"), "vcpus * cpu_score")
    assert len(errors) >= 13 and median(errors) <= 0.1
