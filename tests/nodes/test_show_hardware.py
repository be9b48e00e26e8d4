"""The hardware that `show` prints."""

from datetime import date

from catalog.cli.render.show_hardware import hardware
from catalog.common.marts import marts

UNKNOWN = dict.fromkeys(marts()["instance_types"].columns) | {"family": "x", "shape_source": "skus"}


def printed(**facts):
    return " ".join(" ".join(hardware(UNKNOWN | facts)).split())


def test_a_listed_type(run):
    result = run("show", "n2-standard-4")
    assert "2 cores, Intel Cascade Lake or Ice Lake" in result
    assert "up to 10 Gbit/s" in result


def test_what_is_unknown_is_left_out():
    assert printed() == "Hardware Series x"
    assert printed(accelerator_kind="gpu").endswith("Accelerators (gpu)")


def test_a_row_of_an_earlier_release_prints_nothing():
    assert list(hardware({"instance_type": "m5.large", "family": "m5"})) == []


def test_part_of_a_card():
    share = {"accelerator_kind": "gpu", "accelerators": 0.5, "accelerator_memory_gib": 24}
    assert "0.5 × A10 (gpu), 12 of the card's 24 GiB" in printed(accelerator_model="A10", **share)


def test_retired_and_retiring():
    assert printed(retires_on=date(2025, 9, 30)).endswith("RETIRED on 2025-09-30")
    assert printed(retires_on=date(2999, 1, 1)).endswith("retires on 2999-01-01")
