"""`catalog alternatives` on the sample: one type, and fleets as people have them."""

import json

import pytest

import catalog
from catalog.nodes.fleet.machine import system

CLEAN = """name,type,region,os,count
web,m5.large,us-east-1,linux,12
db,Standard_D4s_v5,eastus,linux,2
ci,n2-standard-4,us-east1,linux,1200
"""
EXPORTS = [
    "Q3 inventory;;\n\nOwner;VM Size;Location;Qty;Name;TYPE\n"
    "a;M5.Large;US East (N. Virginia);12;web;Virtual machine\n;;;;;\n"
    "b;Standard D4s v5 (4 vcpus, 16 GiB memory);(US) East US;2,00;db;Virtual machine\n"
    "c;n2-standard-4;us-east1 (South Carolina);1.200;ci;Virtual machine\nTotal;;;1214;;\n",
    "\ufeffName\tInstance Type\tAvailability Zone\tPlatform details\tInstances\r\n"
    "web\tm5.large\tus-east-1c\tLinux/UNIX\t12\r\n"
    "db\td4s_v5\tEast US (Zone 2)\tUbuntu 24.04\t2\r\n"
    "ci\tn2-standard-4\tus-east1-b\t-\t1200\r\nTotal\t\t\t\t1214\r\n",
]


@pytest.fixture
def fleet(run, tmp_path):
    def ask(text, **keywords):
        (tmp_path / "fleet").write_text(text if isinstance(text, str) else json.dumps(text))
        return catalog.alternatives(files=tmp_path / "fleet", **keywords)

    return ask


def test_one_type_is_the_same_in_python_sql_and_the_command(run):
    """AWS lists m5.large at $0.096 an hour, and m6g.large at $0.077."""
    found = catalog.alternatives("M5.large")
    assert found.usd_per_month == 70.08
    assert [(row.to_instance_type, row.to_usd_per_month) for row in found[:2]] == [
        (None, None),
        ("m6g.large", 56.21),
    ]
    assert found.to_records() == json.loads(run("alternatives", "m5.large", "--format", "json"))
    in_sql = json.loads(
        run("sql", "from alternatives('m5.large', 'us-east-1')", "--format", "json")
    )
    for row, record in zip(in_sql, found.to_records(), strict=True):
        assert row.items() <= record.items()
    assert "m6g.large" in run("alternatives", "m5.large")


def test_a_saving_allows_for_the_discount_for_sustained_use(run):
    """Google lists n2-standard-4 at $141.79 a month, $113.46 with sustained use, and $89.33 with a
    commitment for a year."""
    (year,) = (row for row in catalog.alternatives("n2-standard-4") if row.change == "1yr")
    figures = year.usd_per_month, year.to_usd_per_month, year.saving_usd_per_month
    assert figures == pytest.approx((141.79, 89.33, 113.46 - 89.33), abs=0.01)
    assert "sustained-use" in run("alternatives", "n2-standard-4")


@pytest.mark.parametrize("export", EXPORTS)
def test_an_export_gives_what_a_clean_file_gives(fleet, export):
    clean = fleet(CLEAN)
    assert [row.reason for row in clean.today] == [None] * 3
    assert fleet(export).rows == clean.rows


def test_no_machine_is_dropped_and_the_table_leads_with_totals(fleet, run, tmp_path):
    found = fleet(
        "name,type,region,os,count,state\n"
        "sum,m5.large,us-east-1,,10\nb,m5.lrage,us-east-1,,2\nc,m5.large,Atlantis,,3\n"
        "d,m5.large,us-east-1,Red Hat Enterprise Linux,4\ne,,us-east-1,,5\nf,m5.large,,,6\n"
        "g,m5.large,us-east-1,,7,Stopped\nh,n2-custom-3-1024,us-east1,,8\n"
        "i,m5.large,us-east-1,Windows Server 2022,1\n"
    )
    causes = ["Did you mean m5.large", "no aws region", "not red hat", "No type", "No region"]
    for row, cause in zip(found.today[1:8], [*causes, "not running", "cannot exist"], strict=True):
        assert (cause in row.reason, row.usd_per_month) == (True, None), row
    assert found.usd_per_month == pytest.approx(730 * (10 * 0.096 + 0.188))
    assert (found.totals[1].machines, found.totals[1].saving_usd_per_month) == (10, 138.7)
    first, totals, *_ = run("alternatives", "-f", tmp_path / "fleet").split("\n\n")
    assert first.startswith("The fleet has 46 machines. 11 have a price")
    assert "138.70" in totals


def test_each_clouds_own_listing(fleet):
    ec2 = {"InstanceType": "m5.large", "Placement": {"AvailabilityZone": "us-east-1a"}}
    instances = [
        ec2 | {"Tags": [{"Key": "Name", "Value": "web"}], "PlatformDetails": "Linux/UNIX"},
        ec2 | {"InstanceId": "i-1", "Platform": "windows", "PlatformDetails": "Windows"},
        ec2 | {"InstanceId": "i-2", "InstanceLifecycle": "spot"},
        ec2 | {"InstanceId": "i-3", "State": {"Name": "stopped"}},
    ]
    zone = "https://www.googleapis.com/compute/v1/projects/p/zones/us-east1-b"
    gce = {"name": "g", "zone": zone, "machineType": f"{zone}/machineTypes/n2-standard-4"}
    rhel = {"disks": [{"licenses": ["projects/rhel-cloud/global/licenses/rhel-9-server"]}]}
    vm = {"name": "v", "location": "eastus", "hardwareProfile": {"vmSize": "Standard_D4s_v5"}}
    windows = {"storageProfile": {"osDisk": {"osType": "Windows"}}, "licenseType": "Windows_Server"}
    listings = {"Reservations": [{"Instances": instances}]}, [gce, gce | rhel], [vm, vm | windows]
    found = fleet("\n".join(map(json.dumps, listings)))
    assert [(row.name, row.region, row.os, row.usd_per_month) for row in found.today] == [
        ("web", "us-east-1", "linux", 70.08),
        ("i-1", "us-east-1", "windows", 137.24),
        ("i-2", "us-east-1", "linux", None),
        ("i-3", "us-east-1", "linux", None),
        ("g", "us-east1", "linux", pytest.approx(141.79, abs=0.01)),
        ("g", "us-east1", "rhel", None),
        ("v", "eastus", "linux", 140.16),
        ("v", "eastus", "windows with hybrid benefit", None),
    ]
    assert catalog.alternatives(fleet=listings[1]).rows == found.rows[24:36]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("host,size_gb\na,4\n", "found no header row"),
        ("type,count\nm5.large,4\n", "no column `region`"),
        ("type,region,count\nm5.large,us-east-1,many\n", "line 2, count: 'many' is not a number"),
        ("type;region;count\nm5.large;us-east-1;12.000\n", "ambiguous"),
        ('{"Volumes": []}', "names no instance type"),
        ('{"Reservations": []}', "lists no machines"),
    ],
)
def test_a_wrong_file_names_its_cause(fleet, text, message):
    with pytest.raises(catalog.InputError, match=message):
        fleet(text)


def test_a_licence_is_never_taken_for_a_plain_system():
    plain = {"Linux/UNIX": "linux", "openSUSE": "linux", "Microsoft Windows Server": "windows"}
    assert {name: system(name) for name in plain} == plain
    for name in ("SUSE Linux", "Ubuntu Pro", "Windows with SQL Server Web", "Windows BYOL", "AIX"):
        assert system(name) == name.lower()
