import json
from decimal import Decimal

import pytest

from catalog.common.errors import InputError
from catalog.nodes import lookup
from catalog.nodes.own import files as own_files

CLEAN = "name,vcpus,memory,usd_per_hour\nr650,32,256Gi,0.85\n"
PROFILES = """
profiles:
  - name: our-eks
    based_on: eks-al2023
    maxPods: 58
    systemReserved: {cpu: 100m, memory: 500Mi}
  - name: racks
    kubeReserved:
      cpu: 2%
      memory: {base: 255Mi, per_pod: 11Mi, tiers: {4Gi: 10%, rest: 1%}}
"""


@pytest.fixture
def write(tmp_path):
    def saved(text, name="machines.csv"):
        (tmp_path / name).write_text(text, newline="")
        return tmp_path / name

    return saved


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("m.csv", "\ufeffName;vCPUs;Memory;USD per hour\r\nr650;32;256 GiB;0,85\r\n;;;\r\n"),
        ("m.csv", "Our racks, 2026\n\nname,cpu,memory (GiB),price_per_hour\n\nr650, 32,256,$0.85"),
        ("m.tsv", "name\tvcpus\tmemory_mib\tusd_per_month\tnotes\nr650\t32.0\t262144\t620.50\tx\n"),
        ("m.yaml", "machines:\n- {name: r650, vcpus: 32, memory: 256Gi, usd_per_hour: 0.85}\n"),
        ("m.yml", "r650: {vcpus: 32, memory: 256Gi, usdPerHour: '0.85', arch: x86_64}\n"),
        ("m", '[{"name": "r650", "vcpus": 32, "memory": "256Gi", "usd_per_hour": 0.85}]'),
    ],
)
def test_a_file_as_people_save_it(write, name, text):
    (row,) = own_files.read_machines(write(text, name), set())
    assert [row] == own_files.read_machines(write(CLEAN), set())
    assert (row["vcpus"], row["memory_mib"]) == (32, 262144)
    assert row["on_demand_usd_per_hour"] == Decimal("0.85")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header row"),
        ("name,vcpus,memory\n", "lists no machines"),
        ("name,vcpus,memory\na,4,64\n", "line 2, memory: 64 has no unit"),
        ("name,vcpus,memory\na,4.5,64Gi\n", "not a whole number"),
        ("name,vcpus,memory\na,nan,64Gi\n", "not a number"),
        ("name,vcpus,memory\na,4,\n", "memory is missing"),
        ("name,vcpus,memory\n,4,1Gi\n", "name is missing"),
        ("name,vcpus,memory\nM5.large,4,1Gi\n", "Choose another name"),
        ("name,vcpus,memory\na,4,1Gi\nA,4,1Gi\n", "line 3, name: a is listed twice"),
        ("name,vcpus,memory,usd_per_huor\na,4,1Gi,1\n", "Did you mean usd_per_hour"),
        ("name,vcpus,memory,usd_per_hour\na,4,1Gi,0,85\n", "more cells than the header"),
        ("name,vcpus,memory,usd_per_hour\na,4,1Gi,0\n", "not between"),
        ("name;vcpus;memory;usd_per_month\na;4;1Gi;1,200\n", "could be 1200 or 1.200"),
        ("name;vcpus;memory;usd_per_month\na;4;1Gi;1.200\n", "thousands mark"),
        ("name,vcpus,memory,usd_per_month\na,4,1Gi,1.200\n", "thousands mark"),
        ("name,vcpus,memory,capacity_memory\na,4,1Gi,2Gi\n", "cannot count more"),
        pytest.param("name,vcpus\n" + "a,1\n" * 10_001, "the limit", id="too many"),
    ],
)
def test_a_wrong_file_names_its_cause(write, text, message):
    with pytest.raises(InputError, match=message):
        own_files.read_machines(write(text), {"m5.large"})


def test_other_columns_are_passed_over_with_a_word(write, notes):
    (row,) = own_files.read_machines(write("name,rack,vcpus,memory,price\na,7,4,1Gi,3\n"), set())
    assert (row["vcpus"], row["on_demand_usd_per_hour"]) == (4, None)
    assert "'price' is ignored" in notes[-1].text


def test_own_machines_work_wherever_a_type_does(run, write, monkeypatch):
    text = "name,vcpus,memory,capacity_memory,disk,usd_per_hour\nO'Neil,8,33Gi,32Gi,500Gi,0.5\n"
    monkeypatch.setenv("CATALOG_MACHINES", str(write(text)))
    node = json.loads(run("show", "o'neil", "--max-pods", "50", "--format", "json"))
    assert (node["profile"], node["disk_gib"]) == ("kubeadm", 500)
    assert node["allocatable_memory_low_kib"] == (32768 - 100) * 1024
    assert 'memory: "3645Mi"' in run("kubelet-config", "O'Neil", "--for", "kubeadm")
    query = "select usd_per_core_hour from node_prices where cloud = 'own' and profile = 'k3s'"
    assert run("sql", query, "--format", "csv").split() == ["usd_per_core_hour", "0.0625"]
    fits = json.loads(run("fit", "--cpu", "1", "--type", "O'Neil", "--format", "json"))
    assert [row["pods_per_node"] for row in fits] == [8]


def test_own_profiles_change_only_what_they_name(run, write):
    profiles = ("--profiles", write(PROFILES, "p.yaml"), "--format", "json")
    node = json.loads(run("show", "m5.large", "--profile", "our-eks", *profiles))
    assert (node["max_pods"], node["allocatable_cpu_millicores"]) == (58, 1830)
    assert node["capacity_memory_kib"] - node["allocatable_memory_kib"] == (574 + 500 + 100) * 1024
    machine = ("--capacity-cpu", "10", "--capacity-memory", "14096Mi")
    node = json.loads(run("show", *machine, "--profile", "racks", *profiles))
    assert node["kube_reserved_cpu_millicores"] == 200
    assert node["kube_reserved_memory_kib"] == int((255 + 11 * 110 + 409.6 + 100) * 1024)


def test_a_profile_from_a_spreadsheet_equals_one_from_yaml(db, write):
    released = lookup.all_profiles(db)
    text = "Profile,Based on,Max pods,System reserved CPU,system_reserved_memory\n"
    (flat,) = own_files.read_profiles(write(text + "our-eks,eks-al2023,58,100m,500Mi\n"), released)
    nested, _ = own_files.read_profiles(write(PROFILES, "p.yaml"), released)
    assert flat | {"source": "p.yaml"} == nested


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name: Total", "neither based_on nor any setting"),
        ("name: Tiered", "already a profile"),
        ("{name: a, based_on: gke}", "based_on: No profile 'gke'. Did you mean gke-136"),
        ("{name: a, kubeReserved: {memory: [1]}}", "kubeReserved.memory: expected a quantity"),
        ("{name: a, kubeReserved: {cpu: {tiers: {4: 1%, 2: 1%}}}}", "tiers must rise"),
        ("{name: a, kubeReserved: {cpu: {tiers: {4: 1}}}}", "expected a percentage"),
        ("{name: a, reservedSystemCPUs: 3-1}", "not a list of CPUs"),
        ("just words", "expected a list of profiles"),
    ],
)
def test_a_wrong_profile_names_its_cause(db, write, text, message):
    with pytest.raises(InputError, match=message):
        own_files.read_profiles(write(text, "p.yaml"), lookup.all_profiles(db))
