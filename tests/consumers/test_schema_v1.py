"""Within v1, things are only ever added. No line of schema_v1.txt may be changed or removed."""

import shutil

import pytest

from catalog.common import database
from tests.consumers.contract import columns, database_promises, promises, recorded


def test_every_promise_of_v1_still_holds(sample):
    broken = sorted(set(recorded()) - set(promises(sample)))
    assert not broken, "Readers rely on these. Add a new column or table instead."


def test_every_addition_is_recorded(sample):
    unrecorded = sorted(set(promises(sample)) - set(recorded()))
    assert not unrecorded, "Record these: see tests/consumers/contract.py."


def test_each_parquet_file_has_the_types_of_its_table(sample):
    connection = sample.connect()
    files = sorted(sample.file("").glob("*.parquet"))
    assert files
    for path in files:
        in_file = columns(connection, path.stem, database.literal(path))
        assert list(in_file) == list(columns(connection, path.stem, path.stem))


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ("alter table offerings add column note varchar", []),
        ("alter table offerings drop column zone", ["table offerings.zone varchar"]),
        ("alter table offerings rename zone to az", ["table offerings.zone varchar"]),
        ("alter table instance_types alter gpus type text", ["table instance_types.gpus double"]),
        ("drop table offerings", ["table offerings.cloud varchar"]),
    ],
)
def test_only_an_addition_passes(sample, tmp_path, change, broken):
    shutil.copy(sample.file("catalog.duckdb"), tmp_path)
    with database.connect(tmp_path / "catalog.duckdb") as connection:
        sample.open_history(connection)
        connection.execute(change)
        kept = set(database_promises(connection))
    lost = [line for line in recorded() if line.startswith("table ") and line not in kept]
    assert lost[:1] == broken
