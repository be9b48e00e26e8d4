"""Damaged releases, and too little memory."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from catalog.common import database
from tests.fakes import nights
from tests.support import ROOT, catalog, invoke

READERS = (
    ["sql", "from prices"],
    ["show", "m5.large"],
    ["fit", "--cpu", "1", "--memory", "1Gi"],
    ["kubelet-config", "m5.large", "--for", "kubeadm"],
)
CHECKERS = (["status"], ["site", "--port", "0"])


def flipped(data):
    return data[:99] + bytes([data[99] ^ 1]) + data[100:]


def rotten_inside(file):
    """Only the blocks of two tables, so that it opens, and fails in a query."""
    with database.connect(file, read_only=True) as connection:
        blocks = connection.sql("""
            select block_id from pragma_storage_info('prices') where block_id >= 0 union
            select block_id from pragma_storage_info('nodes') where block_id >= 0""").fetchall()
    data = bytearray(file.read_bytes())
    for (block,) in blocks:
        data[3 * 4096 + block * 2**18 + 100] ^= 1
    file.write_bytes(data)
    database.connect(file, read_only=True).close()


def damage(home, version, name, change):
    file = home / "releases/v1" / version / name
    if change in (rotten_inside, Path.unlink):
        change(file)
    else:
        file.write_bytes(change(file.read_bytes()))


def without(key):
    return lambda data: json.dumps({k: v for k, v in json.loads(data).items() if k != key}).encode()


@pytest.fixture(scope="module")
def three_home(first_home, tmp_path_factory):
    folder = shutil.copytree(first_home, tmp_path_factory.mktemp("three") / "home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CATALOG_HOME", str(folder))
        for code in ("second", "third"):
            patch.setattr("catalog.pipeline.publishing.draft._code_checksum", lambda c=code: c)
            nights.build()
    return folder


@pytest.fixture
def three(three_home, home):
    shutil.copytree(three_home, home)
    return nights.releases().folders()


@pytest.mark.parametrize(
    ("name", "change", "commands"),
    [
        ("catalog.duckdb", Path.unlink, READERS),
        ("catalog.duckdb", lambda data: data[: len(data) // 2], READERS),
        ("catalog.duckdb", lambda data: bytes(len(data)), READERS),
        ("catalog.duckdb", rotten_inside, READERS),
        ("datapackage.json", Path.unlink, (*READERS, ["build"])),
        ("datapackage.json", lambda data: data[:99], (*READERS, ["build"], ["diff"])),
        ("datapackage.json", without("created"), READERS),
        ("datapackage.json", without("resources"), (["build"],)),
        ("sources.parquet", flipped, (["build"],)),
    ],
)
def test_damage_gets_one_line_whose_remedies_work(three, three_home, home, name, change, commands):
    damage(home, three[-1], name, change)
    for command in (*commands, *CHECKERS):
        status, _, message = invoke(*command)
        *banner, line = message.splitlines()
        assert (status, len(banner) <= 1) == (1, True), (command, message)
        assert name in line
        assert f"`catalog pull --release {three[-1]}`" in line
        assert "`catalog rollback`" in line
    assert invoke("prune", "--keep", 1)[0] == 0
    assert nights.releases().folders() == three[1:]
    assert invoke("rollback")[0] == invoke("status")[0] == 0
    assert nights.releases().current() == three[1]
    assert invoke("pull", three_home / "releases", "--release", three[-1])[0] == 0
    assert invoke("status")[0] == 0


@pytest.mark.parametrize("name", ["datapackage.json", "sources.parquet", "catalog.duckdb"])
def test_rollback_and_prune_pass_a_damaged_earlier_release(three, home, name):
    damage(home, three[1], name, lambda data: data[:99])
    assert invoke("prune", "--keep", 3)[0] == 0
    assert f"Release {three[0]} is current" in invoke("rollback")[1]


def test_with_nothing_whole_to_return_to_rollback_says_what_is_left(first, home):
    damage(home, first, "catalog.duckdb", Path.unlink)
    status, _, message = invoke("rollback")
    assert status == 1
    assert "`catalog build` makes a new release" in message


def test_a_damaged_sample_is_made_again(sample_home, home):
    shutil.copytree(sample_home, home)
    damage(home, nights.releases().current(), "datapackage.json", lambda data: b"")
    assert "catalog run --sample" in invoke("status")[2]
    nights.build(sample=True)
    assert invoke("status")[0] == 0


def test_a_failure_is_not_blamed_on_a_release_that_an_earlier_command_read(three, home):
    assert invoke("sql", "select 1", "--release", three[0])[0] == 0
    damage(home, three[0], "catalog.duckdb", Path.unlink)
    assert "absent.csv" in invoke("sql", "from 'absent.csv'")[2]


def test_a_query_that_runs_out_of_memory_gets_one_line(first):
    query = "set memory_limit = '20MB'; select list(range) from range(100_000_000)"
    status, _, message = invoke("sql", query)
    assert status == 1
    assert message.splitlines()[1].startswith("Out of memory.")
    assert len(message.splitlines()) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces `ulimit -v`")
def test_a_small_file_is_read_in_under_512_mib_of_address_space(first):
    # Each core's thread reserves address space too, and the test must hold on any machine.
    limited = ["sh", "-c", 'ulimit -v 500000; exec taskset -c 0 "$@"', "sh"]
    done = catalog("fit", "-f", ROOT / "examples/shop.yaml", under=limited)
    assert done.returncode == 0, done.stderr


def test_in_a_bucket_a_damaged_cache_is_replaced_and_a_cut_file_is_noticed(
    first_home, home, monkeypatch
):
    monkeypatch.setenv("CATALOG_RELEASES", f"memory://{home.parent.name}")
    assert invoke("pull", first_home / "releases")[0] == invoke("status")[0] == 0
    rotten_inside(next(home.glob("cache/*/catalog.duckdb")))
    assert "has been fetched again" in invoke("sql", "from prices")[2]
    assert invoke("sql", "from prices")[0] == 0
    releases = nights.releases()
    releases.store.write(f"v1/{releases.current()}/prices.parquet", b"cut")
    assert "prices.parquet is damaged" in invoke("status")[2]
