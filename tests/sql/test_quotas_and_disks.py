"""Quotas, Azure's ephemeral OS disks and EBS's volume types. Figures are the providers' own."""

import csv
import gzip
import json

import pytest

from catalog.common import database, models
from catalog.pipeline.archive.records import Unit
from tests.support import shared
from tools.replies import azure_location, azure_price, azure_sku

GIB = 1 << 30


def quotas(cloud, names):
    """By name: its vCPU quota, that for spot, and the same two for its GPUs."""
    columns = ("quota", "spot_quota", "gpu_quota", "spot_gpu_quota")
    rows = [
        {"cloud": cloud, "instance_type": name, "family": name.split(".-"[cloud == "gcp"])[0]}
        for name in names
    ]
    with database.connect() as connection:
        database.load(connection, "asked", dict.fromkeys([*rows[0], *columns], "varchar"), rows)
        models.run(connection, ["with_quotas()"])
        found = connection.execute(
            f"select instance_type, {', '.join(columns)} from with_quotas('asked')"
        ).fetchall()
    assert len(found) == len(rows)
    return {name: tuple(rest) for name, *rest in found}


def test_quotas_go_by_the_start_of_a_name():
    aws = {
        "m5.large": "L-1216C47A",
        "im4gn.large": "L-1216C47A",
        "inf2.xlarge": "L-1945791B",
        "trn1.2xlarge": "L-2C3B7624",
        "u-6tb1.56xlarge": "L-43DA4232",
        "mac2.metal": None,
    }
    assert {name: found[0] for name, found in quotas("aws", aws).items()} == aws
    gcp = {
        "e2-medium": ("CPUS", "PREEMPTIBLE_CPUS", None, None),
        "n2d-standard-4": ("N2D_CPUS", "PREEMPTIBLE_CPUS", None, None),
        "c4a-highmem-8": ("CPUS_PER_VM_FAMILY vm_family=C4A", "PREEMPTIBLE_CPUS", None, None),
        "a2-highgpu-1g": (None, None, "NVIDIA_A100_GPUS", "PREEMPTIBLE_NVIDIA_A100_GPUS"),
        "a3-ultragpu-8g": (None, None, None, "PREEMPTIBLE_NVIDIA_H200_GPUS"),
        "q9-standard-2": (None,) * 4,
    }
    assert quotas("gcp", gcp) == gcp


def test_every_series_of_the_reference_table_has_its_quota():
    for row in csv.DictReader(shared("planning/quota-families.csv").read_text().splitlines()):
        series = row["series"].replace("(with im and is)", "im is").split()
        if row["on_demand_quota"] != "GPU quota only":
            ending = "5.large" if row["cloud"] == "aws" else "-standard-4"
            found = quotas(row["cloud"], [each + ending for each in series])
            for each in series:
                quota = row["on_demand_quota"].replace("<SERIES>", each.upper())
                assert found[each + ending][:2] == (quota, row["spot_quota"] or None)


@pytest.fixture(scope="module")
def azure(modelled):
    def size(name, vcpus, temp_gib, places, **more):
        shape = {"vCPUs": vcpus, "MemoryGB": 4 * vcpus, "MaxResourceVolumeMB": temp_gib * 1024}
        shape |= {"EphemeralOSDiskSupported": bool(places), **more}
        shape |= {"SupportedEphemeralOSDiskPlacements": places} if places else {}
        return azure_sku(f"Standard_{name}", "eastus", **shape)

    both = "ResourceDisk,CacheDisk"
    skus = [
        size("NC24ads_A100_v4", 24, 64, both, CachedDiskBytes=256 * GIB, NvmeDiskSizeInMiB=915527),
        size("D8s_v3", 8, 64, both, CachedDiskBytes=200 * GIB) | {"family": "standardDSv3Family"},
        size("D16s_v3", 16, 128, both, CachedDiskBytes=400 * GIB),
        size("D2s_v3", 2, 16, both, CachedDiskBytes=50 * GIB),
        size("D16d_v5", 16, 600, "ResourceDisk"),
        size("D4ds_v6", 4, 0, "NvmeDisk", NvmeDiskSizeInMiB=225280),
        size("D16_v3", 16, 400, None),
    ]
    rows = {
        Unit("azure", "regions"): [azure_location("eastus")],
        Unit("azure", "skus", "eastus"): skus,
        Unit("azure", "prices", "eastus"): [azure_price("Standard_D8s_v3", "eastus", 0.384, "m")],
    }
    return modelled(rows, ["nodes", "fit_boot_disk_type()"])


def test_an_ephemeral_os_disk_must_fit_one_of_the_sizes_places(azure):
    found = azure.execute("""
        select instance_type[10:], disk_gib,
            fit_boot_disk_type(cloud, instance_type, local_disk_gib, disk_gib),
            fit_boot_disk_type(cloud, instance_type, local_disk_gib, 300)
        from nodes join instance_types using (cloud, instance_type)
        where profile = 'aks-overlay'""").fetchall()
    assert {name: tuple(rest) for name, *rest in found} == {
        "NC24ads_A100_v4": (256, "Ephemeral", "Premium_LRS"),
        "D8s_v3": (200, "Ephemeral", "Premium_LRS"),
        "D16s_v3": (128, "Ephemeral", "Ephemeral"),
        "D2s_v3": (128, "Premium_LRS", "Premium_LRS"),
        "D16d_v5": (600, "Ephemeral", "Ephemeral"),
        "D4ds_v6": (220, "Ephemeral", "Premium_LRS"),
        "D16_v3": (512, "StandardSSD_LRS", "StandardSSD_LRS"),
    }


def test_azures_quota_is_the_skus_family(azure):
    query = "select quota, spot_quota from instance_types where instance_type = 'Standard_D8s_v3'"
    assert azure.execute(query).fetchall() == [("standardDSv3Family", "lowPriorityCores")]


def test_every_volume_type_of_the_recorded_ebs_feed():
    recorded = json.loads(gzip.decompress(shared("clouds/aws/ebs.json.gz").read_bytes()))
    places = {"a": {"name": "US East (N. Virginia)", "code": "us-east-1"}}
    with database.connect() as connection:
        connection.execute(
            "create table raw_aws_public_disk_prices (about varchar[], page json); "
            "insert into raw_aws_public_disk_prices values (['locations'], ?), (['json'], ?)",
            [json.dumps(places), json.dumps({"regions": recorded})],
        )
        models.run(connection, ["stg_aws_public_disk_prices"])
        query = "select disk_type, part, usd_per_month from stg_aws_public_disk_prices order by all"
        assert connection.execute(query).fetchall() == [
            ("gp2", "capacity", 0.10),
            ("gp3", "capacity", 0.08),
            ("gp3", "iops", 0.005),
            ("gp3", "throughput", 0.04),
            ("io1", "capacity", 0.125),
            ("io1", "iops", 0.065),
            ("io2", "capacity", 0.125),
            ("io2", "iops", 0.065),
            ("io2", "iops_over_32000", 0.0455),
            ("io2", "iops_over_64000", 0.03185),
            ("sc1", "capacity", 0.015),
            ("st1", "capacity", 0.045),
            ("standard", "capacity", 0.05),
        ]
