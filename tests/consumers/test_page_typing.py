"""What people type into the page's fields and its search."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.common.database import records
from catalog.common.errors import InputError
from catalog.nodes.own.files import read_machines

MIB = 2**20


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        *(("cpu", text, 500) for text in ("500 m", "0,5", ".5 cores", "\u200b500m\ufeff", "5e-1")),
        *(("memory", text, 512 * MIB) for text in ("512 Mi", "512mi", "512\xa0MiB", "0,5Gi")),
        ("memory", "129M", 129_000_000),
        *(("count", text, 1000) for text in ("1,000", "1 000", "1\u202f000", " 1000\u200b")),
        *(("dollars", text, 0.5) for text in ("0,50", "0,500", "$0.50", "0,5 $", "0.5 USD")),
    ],
)
def test_a_plain_meaning_is_taken(js, kind, text, value):
    assert js("typed", kind, text) == {"value": value}


@pytest.mark.parametrize(
    ("kind", "text", "words"),
    [
        ("cpu", "1g", "“g” is not a unit of CPU. Write 1."),
        ("cpu", "1Ki", "not a unit of CPU"),
        ("cpu", "250M", "million cores. Write 250m."),
        ("cpu", "250Mi", "not a unit of CPU. Write 250m."),
        ("cpu", "1,500", "thousands or decimals"),
        ("cpu", "1.2.3", "one number"),
        ("cpu", "-1", "negative"),
        ("cpu", "1e999", "larger than any machine"),
        ("memory", "512MB", "Write 512Mi or 512M."),
        ("memory", "1g", "Write 1Gi or 1G."),
        ("memory", "2 cores", "not a unit of memory"),
        ("machineMemory", "128", "Write the unit too"),
        ("count", "1.000", "whole number"),
        ("count", "1,5", "whole number"),
        ("dollars", "1,250", "thousands or decimals"),
        ("dollars", "0.5 EUR", "US dollars"),
    ],
)
def test_a_refusal_names_the_cause(js, kind, text, words):
    assert words in js("typed", kind, text)["refusal"]


@settings(max_examples=300)
@given(
    st.sampled_from(["cpu", "memory"]),
    st.from_regex(r"[0-9]{1,9}([.,][0-9]{1,2})? ?[kmgtKMGT]?[iI]?[bB]?", fullmatch=True),
)
def test_every_value_that_a_refusal_suggests_is_accepted(js, kind, text):
    advice = js("typed", kind, text).get("refusal", "").partition("Write")[2]
    for suggestion in re.findall(r"\d[\d.]*[A-Za-z]*", advice.removesuffix(".")):
        assert "value" in js("typed", kind, suggestion), advice


# Makers of RAM count in 1,024s, whatever they write. None is a refusal.
MACHINE_MIB = {
    **dict.fromkeys(("128G", "128g", "128GB", "128 gb", "128Gi", "128 GiB", "131072M"), 131_072),
    **dict.fromkeys(("1T", "1 TB", "1024G", "1048576 MB"), 2**20),
    **dict.fromkeys(("3.75G", "3,75 GB", "3.750 GiB", "3840Mi", "3932160 kB"), 3840),
    **dict.fromkeys(
        ("128", "128m", "128 cores", "-1G", "G", "2000 TB", "1,024 GB", "1.024 GB"), None
    ),
}


@pytest.mark.parametrize(("text", "mib"), MACHINE_MIB.items())
def test_an_own_machines_memory_is_read_as_on_the_command_line(js, tmp_path, text, mib):
    path = tmp_path / "machines.yaml"
    path.write_text(f'machines: [{{name: rack, vcpus: 8, memory: "{text}"}}]')
    try:
        from_file = read_machines(path, set())[0]["memory_mib"]
    except InputError:
        from_file = None
    assert (js("typed", "machineMemory", text).get("value"), from_file) == (mib, mib)


@pytest.fixture
def types(release):
    with release.connect() as connection:
        return records(connection.execute("from instance_types order by instance_type desc"))


def test_a_search_puts_the_exact_name_first(js, types):
    names = [each["instance_type"] for each in types][:: len(types) // 100]
    for spell in (str, lambda name: re.sub(r"[._-]", " ", name.upper().removeprefix("STANDARD_"))):
        assert [found[0] for found in js("search", types, list(map(spell, names)))] == names


def test_a_size_means_the_cards_memory(js, types):
    found = js("search", types, ["a100 80gb", "A100 80 GB", "nvidia-a100-80gb", "a100 80gib"])
    cards = [
        t for t in types if (t["accelerator_model"], t["accelerator_memory_gib"]) == ("A100", 80)
    ]
    assert found == [[each["instance_type"] for each in cards]] * 4
    assert "Standard_NC24ads_A100_v4" in found[0]
    assert "g5.xlarge" in js("search", types, ["a10g 24gb"])[0]  # AWS lists 22.35 GiB.


def test_plain_words_mean_the_hardware(js, types):
    def named(test):
        return [each["instance_type"] for each in types if test(each)]

    def made_by(maker):
        return named(lambda t: maker in (t["cpu_manufacturer"], t["accelerator_manufacturer"]))

    gpu, nvidia, amd, m5 = js("search", types, ["GPU", "nvidia", "amd", "aws m5 large"])
    assert gpu == named(lambda each: each["gpus"] or each["accelerator_kind"] == "gpu")
    assert (nvidia, amd) == (made_by("nvidia"), made_by("amd"))
    assert {"g5.xlarge", "Standard_NC4as_T4_v3"} <= set(gpu) & set(nvidia)
    assert "m6a.xlarge" in amd
    assert "m5.large" not in amd
    assert m5[0] == "m5.large"
    assert "m5.xlarge" not in m5
