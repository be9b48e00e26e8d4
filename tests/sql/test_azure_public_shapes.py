"""Which of the pricing calculator's shapes are believed. The right ones are Resource SKUs'."""

import csv
import gzip
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.common import database, models
from tests.support import shared


def shapes(offers, sizes):
    """From the calculator's offers and the priced names, each one's vCPUs, GiB, GPUs and disks."""
    with database.connect() as connection:
        connection.execute(
            "create table raw_azure_calculator as select ?::json as page",
            [json.dumps({"offers": offers})],
        )
        connection.execute(
            "create table stg_azure_prices as select name as size_name, lower(name) as size_key "
            "from unnest(?::json::varchar[]) as sizes (name)",
            [json.dumps([f"Standard_{size}" for size in sizes])],
        )
        models.run(connection, ["azure_public_shapes"], given=["stg_azure_prices"])
        rows = connection.execute("""
            select instance_type[10:], coalesce(available_vcpus, billed_vcpus), memory_mib / 1024,
                coalesce(accelerators, 0), max_attached_disks
            from azure_public_shapes""").fetchall()
    return {name: tuple(shape) for name, *shape in rows}


def listed(sizes):
    return {
        f"linux-{name.lower().replace('_', '')}-standard": {"cores": vcpus, "ram": gib}
        for name, (vcpus, gib) in sizes.items()
    }


TWO_SERIES = {
    f"E{vcpus}{letters}_v5": (vcpus, min(8 * vcpus, 672))
    for letters in ("s", "ds")
    for vcpus in (2, 4, 8, 16, 96)
}


def test_the_calculators_real_faults_and_oddities():
    offers = listed(
        TWO_SERIES
        | {"E96-24s_v5": (96, 672), "B2s": (2, 4), "ND96amsr": (96, 1900)}
        | {"d3s": (4, 14), "d4s": (8, 28), "d12s": (4, 28), "d13s": (8, 56)}
        | {f"EC{vcpus}as_v6": (vcpus, 8 * vcpus) for vcpus in (2, 4, 8)}
        | {"EC32as_v6": (32, 192), "EC64as_v6": (64, 384)}
        | {"E248s_v7": (248, 1984), "H8": (8, 56)}
    )
    right = {
        "E96s_v5": (96, 672, 0, 32),
        "E96ds_v5": (96, 672, 0, 32),
        "E96-24s_v5": (24, 672, 0, 32),
        "B2s": (2, 4, 0, 4),
        "DS3": (4, 14, 0, 16),
        "DS13": (8, 56, 0, 32),
        "EC8as_v6": (8, 64, 0, 16),
        "E248s_v7": (248, 1888, 0, 64),
        "ND96amsr_A100_v4": (96, 1800, 8, 16),
        "ND96isr_MI300X_v5": (96, 1850, 8, 16),
    }
    # Wrong twice alike; with nothing to bear it out; priced, but in no list of sizes.
    left_out = ["EC32as_v6", "EC64as_v6", "H8", "E8-2s_v5", "E96s-24_v5"]
    found = shapes(offers, {*right, *left_out, *TWO_SERIES, "DS4", "DS12", "EC2as_v6", "EC4as_v6"})
    assert {name: found.get(name) for name in right} == right
    assert not found.keys() & left_out


@settings(max_examples=12)
@given(st.sampled_from(list(TWO_SERIES)), st.booleans(), st.sampled_from([0.5, 0.85, 1.05, 1024]))
def test_one_wrong_figure_is_never_published(name, is_memory, factor):
    vcpus, gib = TWO_SERIES[name]
    wrong = (vcpus, gib * factor) if is_memory else (vcpus * factor, gib)
    found = shapes(listed(TWO_SERIES | {name: wrong}), TWO_SERIES)
    assert name not in found
    assert len(found) >= len(TWO_SERIES) - 2
    assert all(shape[:2] == TWO_SERIES[size] for size, shape in found.items())


def test_the_whole_calculator_against_resource_skus_and_the_csi_driver():
    def load(name):
        return json.loads(gzip.decompress(shared(f"clouds/azure/{name}.json.gz").read_bytes()))

    skus = {
        name.removeprefix("Standard_"): sku["capabilities"]
        for name, sku in load("skus").items()
        if sku["resourceType"] == "virtualMachines"
    }
    offers = {
        name: {key: offer.get(key) for key in ("cores", "ram", "gpu")}
        for name, offer in load("calculator")["offers"].items()
    }
    driver = dict(csv.reader(shared("planning/azure-volume-limits.csv").read_text().splitlines()))
    found = shapes(offers, skus)
    assert len(found) >= 1280
    assert {name for name in skus if name.startswith("N")} - found.keys() == set()
    for name, (vcpus, gib, _, disks) in found.items():
        sku = skus[name]
        assert (vcpus, gib) == (int(sku["vCPUsAvailable"]), float(sku["MemoryGB"])), name
        most = int(driver[f"STANDARD_{name.upper()}"])
        assert most / 2 <= disks <= most, name
