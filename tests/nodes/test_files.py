"""Machines, profiles, manifests and nodes as people write them: read rightly, or refused."""

import textwrap
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.common.documents import parse_documents
from catalog.common.errors import InputError
from catalog.nodes import cluster_nodes, lookup
from catalog.nodes.own import files as own_files
from catalog.nodes.own import numerals
from tests.nodes.test_verify import DESCRIBED


@pytest.fixture
def machines(tmp_path):
    def read(text, *columns, name="m.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        rows = own_files.read_machines(tmp_path / name, set())
        return [row[column] for row in rows for column in columns]

    return read


@pytest.mark.parametrize(
    ("column", "cell", "field", "expected"),
    [
        ("memory", "256 GB", "memory_mib", 262144),
        ("memory", "256G", "memory_mib", 262144),
        ("memory", "1,5 tb", "memory_mib", 1572864),
        ("memory", "1 024 GB", "memory_mib", 1048576),
        ("RAM (GB)", "64", "memory_mib", 65536),
        ("memory_mb", "1.048.576", "memory_mib", 1048576),
        ("memory_gib", "3.750", "memory_mib", 3840),
        ("MemTotal", "1048576 kB", "capacity_memory_kib", 1048576),
    ],
)
def test_ram_is_in_powers_of_1024(machines, column, cell, field, expected):
    assert machines(f"name\tvcpus\t{column}\na\t4\t{cell}\n", field) == [expected]


def test_disks_are_in_powers_of_1000(machines):
    text = "name;vcpus;memory;disk;disk_gb\na;4;8Gi;1,92 TB\nb;4;8Gi;;500\nc;4;8Gi;500 GiB\n"
    assert machines(text, "disk_gib") == [1788, 465, 500]


@pytest.mark.parametrize(
    "text",
    [
        "name;vcpus;memory_gib;usd_per_hour\na;4;1.536;2,5",
        "name,vcpus,memory_gib\na,4,2.048",
        "name,vcpus,memory\na,4,2.048 GB",
        "name;vcpus;memory_mib\na;4;256.000",
        "name;vcpus;memory;disk\na;4;8Gi;1.920 GB",
        "name\tvcpus\tmemory\tusd_per_hour\na\t4\t8Gi\t1.250\nb\t4\t8Gi\t0,5",
    ],
)
def test_a_point_that_may_part_thousands_is_refused(machines, text):
    with pytest.raises(InputError, match=r"line 2, \w+: [\d.]+ is ambiguous"):
        machines(text)


def test_another_cell_can_show_that_the_point_is_decimal(machines):
    text = "name;vcpus;memory;usd_per_hour\na;4;8Gi;1.536\nb;4;8Gi;0.25\n"
    assert machines(text, "on_demand_usd_per_hour") == [Decimal("1.536"), Decimal("0.25")]


@given(st.integers(0, 10**11), st.sampled_from([",.", ".,", " ,", "'.", "\N{NO-BREAK SPACE},"]))
def test_any_amount_with_cents_survives_any_pair_of_marks(cents, marks):
    amount = Decimal(cents) / 100
    written = f"{amount:,.2f}".translate(str.maketrans(",.", marks))
    assert Decimal(numerals.plain(written, "", is_point_decimal=False)) == amount


@pytest.mark.parametrize(
    "rows",
    [
        'a,4,8Gi,"2U\nb,4,8Gi,x\n',
        'a,4,8Gi,"2U\nb,4,8Gi,"tower"\n',
        'a,4,8Gi,"2U\nb,4,8Gi,rack 19"\n',
        'a,4,8Gi,"2U',
    ],
)
def test_a_stray_quote_is_refused_with_its_line(machines, rows):
    with pytest.raises(InputError, match="line 3: a quote opens"):
        machines("name,vcpus,memory,notes\nz,4,8Gi,\n" + rows)


def test_a_note_may_span_lines(machines):
    text = 'name,vcpus,memory,notes\na,4,8Gi,"old,\nloud, hot, 19"" wide"\nb,4,8Gi,19" rack\n'
    assert machines(text, "instance_type") == ["a", "b"]


def test_a_hash_starts_a_comment_or_a_number(machines, notes):
    text = "tag,name,vcpus,memory\n# rack 1\n#7,a,4,8Gi\n#B2,b,4,8Gi\n"
    assert machines(text, "instance_type") == ["a", "b"]
    assert machines("name,vcpus,memory\n#7,4,8Gi\n#sold,4,8Gi\n", "instance_type") == ["#7"]
    assert "line 3 is left out" in notes[-1].text


@pytest.mark.parametrize("last", [",Total,8", ",grand total:,8", "SUM,,8", "Subtotal,2,8"])
def test_a_total_is_left_out_with_a_note(machines, notes, last):
    text = f"tag,name,vcpus,memory\n1,a,4,8Gi\n2,total-1,4,8Gi\n{last},16Gi\n"
    assert machines(text, "instance_type") == ["a", "total-1"]
    assert "line 4 is left out" in notes[0].text


@pytest.mark.parametrize("nothing", ["n/a", "#N/A", "-", "TBD", "NA", "None"])
def test_a_placeholder_is_an_empty_cell(machines, nothing):
    text = f"name,vcpus,memory,region,gpus,usd_per_month\na,4,8Gi,NA,{nothing},{nothing}\n"
    assert machines(text, "region", "gpus", "on_demand_usd_per_hour") == ["na", 0, None]


def test_none_does_not_leave_a_profile_its_bases_setting(db, tmp_path):
    (tmp_path / "p.csv").write_text("name,eviction_memory\na,none\n")
    with pytest.raises(InputError, match="'none' is not a Kubernetes quantity"):
        own_files.read_profiles(tmp_path / "p.csv", lookup.all_profiles(db))


def test_an_entry_that_lost_its_indent_gets_a_warning(machines, notes):
    text = "machines:\n  a: {vcpus: 4, memory: 8Gi}\nb: {vcpus: 4, memory: 8Gi}\n"
    assert machines(text, "instance_type", name="m.yaml") == ["a"]
    assert "'b' is ignored" in notes[-1].text


def test_a_workbook_is_told_to_be_exported(machines):
    with pytest.raises(InputError, match="Export the sheet as CSV"):
        machines("PK\x03\x04\x14", name="m.xlsx")


def test_yaml_is_read_as_typed(machines, db, tmp_path):
    text = "0640: {vcpus: 016, memory: 8Gi, region: NO, family: 1.10, gpu_model: 1:30}"
    columns = ("instance_type", "vcpus", "region", "family", "gpu_model")
    assert machines(text, *columns, name="m.yaml") == ["0640", 16, "no", "1.10", "1:30"]
    (tmp_path / "p.yaml").write_text("- {name: off, maxPods: 050}")
    (profile,) = own_files.read_profiles(tmp_path / "p.yaml", lookup.all_profiles(db))
    assert (profile["profile"], profile["max_pods"]) == ("off", 50)


def test_a_manifest_is_read_as_kubectl_does_and_octal_gets_a_warning(notes):
    (document,) = parse_documents("replicas: 010\ndefaultMode: 0644\nat: 1:30", "in")
    assert document.value == {"replicas": 8, "defaultMode": 420, "at": "1:30"}
    (warning,) = map(str, notes)
    assert "line 1" in warning and "counts as 8" in warning


@pytest.mark.parametrize(
    "text",
    [
        "containers:\n- name: a\n  name: b",
        "- a:\n    name: {x: 1}\n    name: {y: 1}",
        '{"a": [{"name": "}"},\n{"name": "a", "b": {"name": 1},\n"name": "b"}]}',
    ],
)
def test_a_repeated_key_is_refused_at_any_depth(text):
    with pytest.raises(InputError, match="line 3: 'name' appears twice"):
        parse_documents(text, "in")


def test_a_key_may_repeat_its_value_or_override_a_merge():
    (document,) = parse_documents("a: &a {x: 1, x: 1}\nb: {<<: *a, x: 2}", "in")
    assert document.value == {"a": {"x": 1}, "b": {"x": 2}}


def test_an_indented_stream_keeps_its_documents():
    found = parse_documents("  a: 1\r\n\r\n  ---\r\n  a: 2\r\n", "in")
    assert [document.value for document in found] == [{"a": 1}, {"a": 2}]


@pytest.mark.parametrize(
    "pasted",
    [
        textwrap.indent(DESCRIBED, "    "),
        textwrap.indent(DESCRIBED, "\t").lstrip(),
        textwrap.indent(DESCRIBED, "> "),
        "$ kubectl describe nodes\n```\n" + DESCRIBED + "```\n",
        "\n".join(map(str.strip, DESCRIBED.splitlines())),
        DESCRIBED.replace(" ", "\N{NO-BREAK SPACE}"),
        DESCRIBED.replace("Capacity:", "\x1b[1mCapacity\x1b[0m:"),
        DESCRIBED.replace("Capacity:", " " * 22 + "Name: in an annotation\nCapacity:"),
    ],
    ids=range(8),
)
def test_a_pasted_description_is_read(tmp_path, pasted):
    (tmp_path / "n").write_text(pasted, encoding="utf-8")
    (node,) = cluster_nodes.read_nodes(str(tmp_path / "n"))
    assert (node.name, node.instance_type) == ("ip-10-0-1-5", "m5.large")
    assert (node.allocatable.cpu, node.os_image) == (1930, "Amazon Linux 2023.6")


def test_a_description_that_lost_its_name_is_not_merged_into_another(tmp_path):
    (tmp_path / "n").write_text(DESCRIBED + DESCRIBED.partition("\n")[2])
    with pytest.raises(InputError, match="line 26: this Roles belongs to no node"):
        cluster_nodes.read_nodes(str(tmp_path / "n"))
