"""The hardware columns and `regions`. The figures are the providers' published ones."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.common import database, models
from catalog.common.marts import marts
from catalog.pipeline.archive.records import Unit
from catalog.pipeline.modeling import checks
from tests.fakes import world
from tests.fakes.world import aws_type
from tools.replies import azure_location, azure_sku, gcp_type

TARGETS = ("instance_types", "regions", "scraped_offerings", "eni_corrections")


def ec2(name, performance="Up to 10 Gigabit", cards=((0.75, 10),), **more):
    listed = aws_type(name, 4, 16384, cards=[2] * len(cards), **more)
    listed["networkInfo"]["networkPerformance"] = performance
    for card, (baseline, peak) in zip(listed["networkInfo"]["networkCards"], cards, strict=True):
        card |= {"baselineBandwidthInGbps": baseline, "peakBandwidthInGbps": peak}
    return listed


def device(name, count, mib, **more):
    return [{"name": name, "count": count, "memoryInfo": {"sizeInMiB": mib}} | more]


def nvidia(name, count, mib, **more):
    return {"gpus": device(name, count, mib, manufacturer="NVIDIA", **more)}


def storage(count, kind, nvme):
    disks = {"totalSizeInGB": 100, "disks": [{"count": count, "type": kind}], "nvmeSupport": nvme}
    return {"instanceStorageSupported": True, "instanceStorageInfo": disks}


def gce(name, vcpus, card=None, count=1, zone="us-east1-b", **more):
    cards = [{"guestAcceleratorType": card, "guestAcceleratorCount": count}] if card else []
    return gcp_type(name, zone, vcpus, vcpus * 4096, accelerators=cards, **more)


def size(name, vcpus=4, region="eastus", **more):
    shape = {"vCPUs": vcpus, "MemoryGB": vcpus * 4, "MaxResourceVolumeMB": 0} | more
    return azure_sku(f"Standard_{name}", region, **shape)


EBS = {
    "maximumEbsAttachments": 27,
    "attachmentLimitType": "shared",
    "ebsOptimizedInfo": {"maximumIops": 18750, "maximumThroughputInMBps": 593.75},
}
TOO_LARGE = [2**31 - 1, 2**63 - 1, 10**30, -1, "1e999", "nan", "many"]
AWS = [
    ec2("m5d.large", ebsInfo=EBS, **storage(1, "ssd", "required")),
    ec2("d3.xlarge", **storage(3, "hdd", "required")),
    ec2("c3.large", "Moderate", [(0.5, 1.2)], **storage(2, "ssd", "unsupported")),
    ec2("c6in.32xlarge", "200 Gigabit", [(200, 200)] * 2),
    ec2("p4d.24xlarge", "4x 100 Gigabit", [(100, 100)] * 4, gpuInfo=nvidia("A100", 8, 40960)),
    ec2("g6f.large", gpuInfo=nvidia("L4", 0, 2861, gpuPartitionSize=0.125)),
    ec2("g7e.2xlarge", gpuInfo=nvidia("RTX PRO Server 6000", 1, 98304)),
    ec2(
        "trn2.48xlarge",
        neuronInfo={"neuronDevices": device("Trainium2", 16, 524288, coreInfo={"count": 8})},
    ),
    ec2("f2.6xlarge", fpgaInfo={"fpgas": device("Virtex UltraScale+ (VU47P)", 1, 81920)}),
    ec2("u-6tb1.56xlarge"),
    ec2("q12i.large"),
]
CARDS = [{"MaximumNetworkInterfaces": 15, "NetworkCardIndex": index} for index in range(4)]
LIMITS = [
    {"name": "m5d.large", "IsTrunkingCompatible": True, "BranchInterface": 9},
    {"name": "c3.large", "IsTrunkingCompatible": False, "BranchInterface": 0, "Interface": 3},
    {"name": "d3.xlarge", "IsTrunkingCompatible": True, "BranchInterface": 10**30},
    {"name": "p4d.24xlarge", "Interface": 60, "IPv4PerInterface": 50, "BranchInterface": 62}
    | {"DefaultNetworkCardIndex": 0, "NetworkCards": CARDS, "Hypervisor": "nitro"},
]
GCP = [
    gce("a2-ultragpu-1g", 12, "nvidia-a100-80gb"),
    gce("a3-ultragpu-8g", 224, "nvidia-h200-141gb", 8),
    gce("g4-standard-6", 6, "nvidia-rtx-pro-6000"),
    gce("ct6e-standard-8t", 360, "ct6e", 8),
    gce("t2a-standard-8", 8),
    gce("e2-medium", 2),
    gce("n2d-standard-8", 8, maximumPersistentDisks=128),
    gce("n1-ultramem-40", 40, deprecated={"obsolete": "2027-01-31T00:00:00-08:00"}),
    gce(
        "c3-standard-8-lssd", 8, bundledLocalSsds={"partitionCount": 2, "defaultInterface": "NVME"}
    ),
    gce("a9-highgpu-1g", 8, "nvidia-z900"),
]
AZURE = [
    size("ND96asr_v4", 96, GPUs=8),
    size("NC144ds_xl_RTXPRO6000BSE_v6", 144, GPUs=1),
    size("NV12s_v3", 12, GPUs=1),
    size("NP20s", 20, GPUs=2),
    size("E32-8s_v5", 32, vCPUsAvailable=8, vCPUsPerCore=2, MaxDataDiskCount=32),
    size("D8ds_v6", 8, NvmeDiskSizeInMiB=450560, NvmeSizePerDiskInMiB=450560),
    size("D2s_v7", 2, RetirementDateUtc="01/01/9999"),
    size("D2s_v4", 2, RetirementDateUtc="03/04/2031"),
    size("DC2s_v3", 2),
    size("Z4s_v9"),
]


@pytest.fixture(scope="module")
def tables(modelled):
    rows = world.plain()
    rows[Unit("aws", "instance_types")] += AWS
    rows[Unit("aws", "eni_limits")] = LIMITS
    rows[Unit("gcp", "machine_types")] += GCP
    rows[Unit("azure", "skus", "eastus")] += AZURE
    for name, latitude, longitude in (("spaincentral", 40.4259, 3.4209), ("newland", 10, 20)):
        place = azure_location(name) | {"displayName": name.title()}
        place["metadata"] |= {"latitude": str(latitude), "longitude": str(longitude)}
        rows[Unit("azure", "regions")].append(place)
        rows[Unit("azure", "skus", name)] = [size("Z4s_v9", region=name)]
    return modelled(rows, TARGETS)


def listed(tables, name):
    query = "from instance_types where instance_type in (?, 'Standard_' || ?)"
    return database.records(tables.execute(query, [name, name]))[0]


def card(kind, model, count, gib):
    columns = ("accelerator_kind", "accelerator_model", "accelerators", "accelerator_memory_gib")
    return dict(zip(columns, (kind, model, count, gib), strict=True))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("m5d.large", {"network_gbps": 10, "network_baseline_gbps": 0.75, "generation": 5}),
        ("m5d.large", {"max_attached_disks": 27, "is_disk_limit_shared": True}),
        ("m5d.large", {"disk_iops": 18750, "disk_mib_per_second": 566.2}),
        ("m5d.large", {"local_disk_kind": "nvme", "category": "general"}),
        ("m5d.large", {"branch_enis": 9}),
        ("c3.large", {"branch_enis": 0}),
        ("d3.xlarge", {"branch_enis": None}),
        ("g6f.large", {"branch_enis": None}),
        ("m5d.large", card(None, None, 0, None)),
        ("d3.xlarge", {"local_disk_kind": "hdd", "local_disks": 3, "category": "storage"}),
        ("c3.large", {"local_disk_kind": "ssd", "network_gbps": 1.2}),
        ("c6in.32xlarge", {"network_gbps": 200, "network_baseline_gbps": 200}),
        ("p4d.24xlarge", card("gpu", "A100", 8, 40) | {"network_gbps": 400}),
        ("g6f.large", card("gpu", "L4", 0.125, 22.35)),
        ("g7e.2xlarge", card("gpu", "RTX PRO 6000", 1, 96) | {"gpu_model": "RTX PRO Server 6000"}),
        ("trn2.48xlarge", card("neuron", "Trainium2", 16, 96) | {"gpus": 0, "neuron_cores": 128}),
        ("f2.6xlarge", card("fpga", "VU47P", 1, 80)),
        ("u-6tb1.56xlarge", {"generation": 1, "category": "memory"}),
        ("q12i.large", {"generation": 12, "category": None, "cpu_model": None}),
        ("a2-ultragpu-1g", card("gpu", "A100", 1, 80) | {"cores": 6, "network_gbps": 24}),
        ("a3-ultragpu-8g", {"cpu_model": "Emerald Rapids", "network_gbps": 3600}),
        ("g4-standard-6", card("gpu", "RTX PRO 6000", 0.125, 96)),
        ("ct6e-standard-8t", card("tpu", "TPU v6e", 8, 32) | {"gpus": 0, "generation": 6}),
        ("t2a-standard-8", {"cores": 8, "cpu_manufacturer": "ampere", "is_confidential": False}),
        ("e2-medium", {"cpu_manufacturer": None, "network_gbps": 2}),
        ("n2d-standard-8", {"is_confidential": True, "max_attached_disks": 128}),
        ("n1-ultramem-40", {"category": "memory", "retires_on": date(2027, 1, 31)}),
        ("c3-standard-8-lssd", {"local_disks": 2, "local_disk_kind": "nvme"}),
        ("a9-highgpu-1g", card("gpu", None, 1, None) | {"cores": None, "network_gbps": None}),
        ("ND96asr_v4", card("gpu", "A100", 8, 40) | {"gpu_model": "A100"}),
        ("NC144ds_xl_RTXPRO6000BSE_v6", card("gpu", "RTX PRO 6000", 1, 96)),
        ("NC144ds_xl_RTXPRO6000BSE_v6", {"gpu_model": "RTXPRO6000BSE"}),
        ("NV12s_v3", {"retires_on": date(2026, 9, 30), "is_deprecated": True, "gpu_model": "M60"}),
        ("NP20s", card("fpga", "U250", 2, 64) | {"gpus": 0, "gpu_model": None}),
        ("E32-8s_v5", {"cores": 4, "network_gbps": 16, "max_attached_disks": 32, "generation": 5}),
        ("D8ds_v6", {"local_disk_kind": "nvme", "local_disks": 1, "cpu_model": "Emerald Rapids"}),
        ("D2s_v7", {"retires_on": None, "is_deprecated": False}),
        ("D2s_v4", {"retires_on": date(2031, 3, 4), "is_deprecated": True}),
        ("DC2s_v3", {"is_confidential": True}),
        ("Z4s_v9", {"cpu_manufacturer": None, "category": None, "network_gbps": None}),
    ],
)
def test_hardware(tables, name, expected):
    found = listed(tables, name)
    assert {column: found[column] for column in expected} == expected


def test_a_new_series_or_region_is_a_warning(tables):
    regions, series = (each for each in checks.warnings(tables) if "new to sql/reference" in each)
    assert regions.endswith("[1 rows, such as azure newland]")
    assert series.endswith(
        "[3 rows, such as aws q12i (categories.csv, cpus.csv); "
        "azure Zsv9 (categories.csv, cpus.csv); gcp a9 (accelerators.csv, cpus.csv)]"
    )


def test_limits_go_gives_the_default_cards_interfaces(tables):
    found = tables.execute(
        "select instance_type, max_enis, ipv4_per_eni from stg_aws_eni_limits where max_enis > 0"
    )
    assert sorted(found.fetchall()) == [("c3.large", 3, None), ("p4d.24xlarge", 15, 50)]


def test_regions(tables):
    found = {row[1]: row[2:] for row in tables.execute(marts()["regions"].select()).fetchall()}
    assert found["eu-west-1"][:4] == ("Europe (Ireland)", "Dublin", "IE", "Europe")
    assert found["us-east1"][:4] == ("South Carolina", "Moncks Corner", "US", "North America")
    assert found["spaincentral"][1:] == ("Madrid", "ES", "Europe", 40.42, -3.7, True, None)
    assert found["newland"] == ("Newland", None, None, None, 10, 20, True, None)


def test_each_value_is_the_one_that_most_regions_report(modelled):
    reports = {
        "aa": {"MaxDataDiskCount": 4, "UncachedDiskIOPS": 100, "GPUs": 1},
        "bb": {"MaxDataDiskCount": 8, "UncachedDiskIOPS": 200},
        "cc": {"MaxDataDiskCount": 8, "UncachedDiskIOPS": 300},
    }
    rows = {Unit("azure", "regions"): list(map(azure_location, reports))}
    rows |= {Unit("azure", "skus", r): [size("D4s_v5", 4, r, **v)] for r, v in reports.items()}
    found = listed(modelled(rows, ["instance_types"]), "D4s_v5")
    assert (found["max_attached_disks"], found["disk_iops"], found["gpus"]) == (8, 100, 0)


@pytest.fixture(scope="module")
def macros():
    connection = database.connect()
    models.run(connection, ["most_reported()"])
    return connection


@given(st.lists(st.tuples(st.sampled_from([None, 1, 2]), st.integers(1, 3)), min_size=1))
def test_the_vote_goes_to_the_most_places_and_then_the_first(macros, groups):
    reports = [
        {"value": value, "places": places, "first_place": f"{at:04}"}
        for at, (value, places) in enumerate(groups)
    ]
    votes = [value for value, places in groups for _ in range(places)]
    found = macros.execute("select most_reported(?)", [reports[::-1]]).fetchall()
    assert found == [(max(votes, key=votes.count),)]


def spoilt(value, number):
    """With every figure replaced."""
    if isinstance(value, dict):
        return {key: spoilt(each, number) for key, each in value.items()}
    if isinstance(value, list):
        return [spoilt(each, number) for each in value]
    return number if type(value) in (int, float) else value


def test_no_figure_in_a_reply_fails_a_model(modelled):
    rows = world.plain()
    capabilities = [
        "vCPUsPerCore",
        "MaxResourceVolumeMB",
        "NvmeDiskSizeInMiB",
        "NvmeSizePerDiskInMiB",
        "GPUs",
        "MaxDataDiskCount",
        "UncachedDiskIOPS",
        "UncachedDiskBytesPerSecond",
        "RetirementDateUtc",
    ]
    for at, number in enumerate([0, *TOO_LARGE]):
        rows[Unit("aws", "instance_types")] += [
            spoilt(each, number) | {"instanceType": f"{each['instanceType']}{at}"} for each in AWS
        ]
        rows[Unit("gcp", "machine_types")] += [
            spoilt(each, number) | {"name": f"{each['name']}{at}"} for each in GCP
        ]
        rows[Unit("azure", "skus", "eastus")] += [
            size(f"NP{at}s_v{'9' * 30}", **dict.fromkeys(capabilities, number)),
            size(f"L{at}s_v3", **dict.fromkeys(capabilities, number) | {"NvmeSizePerDiskInMiB": 1}),
        ]
    tables = modelled(rows, ["scraped_instance_types"])
    whole = [
        name for name, each in marts()["instance_types"].columns.items() if each.type == "integer"
    ]
    casts = ", ".join(f"{name}::integer" for name in whole)
    assert len(tables.execute(f"select {casts} from scraped_instance_types").fetchall()) > 200


@pytest.mark.parametrize(
    ("table", "key"),
    [
        ("known_cpus", "cloud, series"),
        ("known_categories", "cloud, series"),
        ("known_accelerators", "cloud, provider_name"),
        (
            "(select *, unnest(range(min_vcpus, max_vcpus + 1)) as n from known_bandwidths)",
            "cloud, series, n",
        ),
    ],
)
def test_no_two_reference_rows_speak_of_the_same_thing(tables, table, key):
    assert not tables.execute(
        f"select {key} from {table} group by all having count(*) > 1"
    ).fetchall()
