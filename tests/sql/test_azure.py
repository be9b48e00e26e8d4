"""Azure's traps. Shapes and prices are Azure's published ones, but for the decoys."""

import pytest

from catalog.pipeline.archive.records import Unit
from tools.replies import azure_location, azure_price, azure_sku

HERE = "westus3"


def size(name, vcpus, gib, zones="", location="WestUS3", **capabilities):
    usual = {"CpuArchitectureType": "x64", "MaxResourceVolumeMB": 0, "MaxNetworkInterfaces": 2}
    shape = usual | {"vCPUs": vcpus, "MemoryGB": gib} | capabilities
    return azure_sku(f"Standard_{name}", location, zones, **shape)


def rate(name, usd, suffix="", **more):
    return azure_price(f"Standard_{name}", HERE, usd, f"meter-{name.strip()}-{usd}", suffix, **more)


@pytest.fixture(scope="module")
def tables(modelled):
    barred = [{"type": "Location", "values": [HERE]}, {"type": "Zone", "values": [HERE]}]
    skus = [
        size("D4as_v5", 4, 16, "312") | {"restrictions": barred},
        size("B16as_v2", 16, 64),
        size("NCC40ads_H100_v5", 40, 320, GPUs=1),
        size("DC2s_v3", 2, 16),
        size("EC2as_v6", 2, 16),
        size("D2s_v3", 2, 8, MaxResourceVolumeMB=16384),
        size("E8-4ds_v5", 8, 64, vCPUsAvailable=4, MaxResourceVolumeMB=307200),
        size("B1ls", 1, 0.5),
        size("M8ms", 8, 218.75),
        size("E4s_v5", 4, 32),
        size("NM16ads_MA35D", 16, 32),
        size("D2als_v7", 2, 4),
        size("D4ps_v5", 4, 16, CpuArchitectureType="Arm64"),
        size("NV6ads_A10_v5", 6, 55, GPUs=1),
        size("NP10s", 10, 168, GPUs=1),
        size("ND144isr_NDR_GB200_v6", 144, 900),
        size("L8s_v3", 8, 64, MaxResourceVolumeMB=81920),
        size("D2ds_v6", 2, 8, NvmeDiskSizeInMiB=112640),
        size("D8s_v5", 8, 32, location="eastus"),
        size("DSv3-Type1", 64, 448) | {"resourceType": "hostGroups/hosts"},
    ]
    prices = [
        rate("D4as_v5", 0.172),
        rate("D4as_v5", 0.0344, " Low Priority"),
        rate("D4as_v5", 0.031786, " Spot"),
        rate("D4as_v5", 0.356, productName="Dasv5 Series Cloud Services"),
        rate("D4as_v5", 0.356, productName="Virtual Machines Dasv5 Series Windows"),
        rate("D4as_v5", 889, type="Reservation"),
        rate("D4as_v5", 0.171, type="DevTestConsumption"),
        rate("D4as_v5", 5.3, productName="Dasv5 Series Dedicated Host"),
        rate("B16as_v2", 0.602),
        rate("B16as_v2", 0.675, productName="Basv2 Series CloudServices"),
        rate("NCC40ads_H100_v5", 6.98),
        rate("NCC40ads_H100_v5", 8.82, productName="Virtual Machines NCCadsv5 Srs Win"),
        rate("DC2s_v3", 0.192, productName="DCsv3 Series Linux"),
        rate("EC2as_v6", 0.132, productName="ECasv6 Series VM"),
        rate("EC2as_v6", 0.224, productName="ECasv6 Series Windows VM"),
        rate("D2s_v3", 0.096, isPrimaryMeterRegion=False),
        rate("E4s_v5", 0.234, effectiveStartDate="2021-01-01T00:00:00Z"),
        rate("E4s_v5", 0.252, effectiveStartDate="2023-01-01T00:00:00Z"),
        rate("E4s_v5", 0.272, effectiveStartDate="2022-01-01T00:00:00Z"),
        rate("E4s_v5", 0.3, effectiveStartDate="2999-01-01T00:00:00Z"),
        rate("NM16ads_MA35D  ", 1.5),
        rate("D2als_v7", 0),
        rate("M8ms", 1.997),
        rate("M8ms", 2.1),
        rate("F2s_v2", 0.0846),
        rate("", 1) | {"armSkuName": ""},
    ]
    card = [
        {"MeterId": "METER-D2S_V3-0.096", "Unit": "1 Hour", "MeterRates": {"0": 0.08}},
        {"MeterId": "other", "MeterName": "D4as v5", "Unit": "1 Hour", "MeterRates": {"0": 9}},
    ]
    return modelled(
        {
            Unit("azure", "regions"): [azure_location(HERE)],
            Unit("azure", "skus", HERE): skus,
            Unit("azure", "prices", HERE): prices,
            Unit("azure", "skus", "taiwannorth"): [size("D2s_v3", 2, 8, location="taiwannorth")],
            Unit("azure", "ratecard"): card,
        }
    )


@pytest.mark.parametrize(
    ("trap", "name", "expected"),
    [
        ("the wrong row wins", "D4as_v5", {"on_demand_usd_per_hour": 0.172}),
        ("low priority is not spot", "D4as_v5", {"spot_usd_per_hour": 0.031786}),
        ("CloudServices without a space", "B16as_v2", {"on_demand_usd_per_hour": 0.602}),
        ("Win is Windows", "NCC40ads_H100_v5", {"on_demand_usd_per_hour": 6.98}),
        ("Windows VM is Windows", "EC2as_v6", {"on_demand_usd_per_hour": 0.132}),
        ("a VM without the prefix", "DC2s_v3", {"on_demand_usd_per_hour": 0.192}),
        ("not the primary meter region", "D2s_v3", {"on_demand_usd_per_hour": 0.096}),
        ("superseded and future prices", "E4s_v5", {"on_demand_usd_per_hour": 0.252}),
        ("spaces after the name", "NM16ads_MA35D", {"on_demand_usd_per_hour": 1.5}),
        ("zero is no price", "D2als_v7", {"unpriced_reason": "no Linux on-demand price is listed"}),
        ("two prices", "M8ms", {"unpriced_reason": "the price list has conflicting prices"}),
        ("constrained vCPUs", "E8-4ds_v5", {"vcpus": 4, "parent_vcpus": 8, "family": "Edsv5"}),
        ("no vCPUsAvailable", "D2s_v3", {"vcpus": 2, "parent_vcpus": None}),
        ("MemoryGB is GiB", "B1ls", {"memory_mib": 512, "is_burstable": True}),
        ("MemoryGB has decimals", "M8ms", {"memory_mib": 224000}),
        ("a sixth of a card", "NV6ads_A10_v5", {"gpus": 0.166667, "gpu_model": "A10"}),
        ("an FPGA", "NP10s", {"gpus": 0}),
        ("no GPU count", "ND144isr_NDR_GB200_v6", {"gpus": None, "gpu_model": "GB200"}),
        ("Arm64", "D4ps_v5", {"architecture": "arm64"}),
        ("interfaces give no addresses", "D2s_v3", {"max_enis": 2, "ipv4_per_eni": None}),
        ("the temporary disk", "D2s_v3", {"local_disk_gib": 16}),
        ("an NVMe disk", "D2ds_v6", {"local_disk_gib": 110}),
        ("NVMe disks without a figure", "L8s_v3", {"local_disk_gib": None}),
    ],
)
def test_trap(row, trap, name, expected):
    assert row(f"Standard_{name}", HERE).items() >= expected.items()


@pytest.mark.parametrize("name", ["F2s_v2", "D8s_v5", "DSv3-Type1"])
def test_priced_alone_or_elsewhere_or_no_vm_is_left_out(row, name):
    assert row(f"Standard_{name}", HERE) is None


def test_the_ratecard_joins_by_meter_id_and_never_by_name(tables):
    rates = tables.execute("select instance_type, usd_per_hour from offer_prices").fetchall()
    assert rates == [("Standard_D2s_v3", 0.08)]


def test_restrictions_remove_nothing_and_no_zone_is_null(tables):
    zones = "select list(zone order by zone) from offerings where instance_type = ?"
    assert tables.execute(zones, ["Standard_D4as_v5"]).fetchall() == [(["1", "2", "3"],)]
    assert tables.execute(zones, ["Standard_B1ls"]).fetchall() == [([None],)]


def test_regions_are_those_listed_in_lower_case(tables):
    assert tables.sql("select distinct region from prices").fetchall() == [(HERE,)]
