"""Volumes per node, against the CSI drivers' own figures."""

import csv

import pytest

from catalog.common.database import load
from catalog.releases.open import open_release
from tests.support import shared

COLUMNS = {
    "profile": "varchar",
    "cloud": "varchar",
    "instance_type": "varchar",
    "vcpus": "integer",
    "max_attached_disks": "integer",
    "is_disk_limit_shared": "boolean",
    "max_enis": "integer",
    "hypervisor": "varchar",
}
EXAMPLES = {
    ("eks-al2023", "aws", "m5.large", 2, 27, True, 3): 24,
    ("eks-al2023", "aws", "m6i.4xlarge", 16, 27, True, 8): 19,
    ("eks-al2023", "aws", "m5d.large", 2, 26, True, 3): 23,
    ("eks-al2023", "aws", "m7i.large", 2, 32, False, 3): 31,
    ("eks-al2023", "aws", "t2.medium", 2, 40, True, 3, "xen"): 38,
    ("eks-al2023", "aws", "r9g.large", 2, 32, False, 3): 24,
    ("eks-al2023", "aws", "i7i.metal-24xl", 96, 39, True, 15): 38,
    ("eks-al2023", "aws", "d3.8xlarge", 32, 3, True, 3): 1,
    ("eks-bottlerocket", "aws", "m5.large", 2, 27, True, 3): 23,
    ("kubeadm", "aws", "m5.large", 2, 27, True, 3): 26,
    ("eks-al2023", "aws", "q1.large", 2, None, None, 3): None,
    ("aks-overlay", "azure", "Standard_D4s_v6", 4, 12): 12,
    ("gke-136", "gcp", "e2-medium", 2, 16): 15,
    ("gke-136", "gcp", "n2-standard-4", 4, 128): 127,
    ("gke-136", "gcp", "c4-standard-2", 2, 128): 7,
    ("gke-136", "gcp", "c4-standard-96", 96, 128): 127,
    ("gke-136", "gcp", "c4a-highmem-72", 72, 128): 63,
    ("gke-136", "gcp", "c4d-standard-4", 4, 128): 7,
    ("gke-136", "gcp", "n4-standard-16", 16, 128): 31,
    ("gke-136", "gcp", "c3-highcpu-192-metal", 192, 128): 15,
    ("kubeadm", "own", "r650", 32): None,
}


def test_worked_examples(db):
    rows = [
        dict(zip(COLUMNS, example, strict=False)) | {"label": at, "memory_mib": 8192}
        for at, example in enumerate(EXAMPLES)
    ]
    load(db, "examples", COLUMNS | {"label": "integer", "memory_mib": "bigint"}, rows)
    found = db.execute("select max_volumes from node_terms('examples') order by label::integer")
    assert dict(zip(EXAMPLES, (n for (n,) in found.fetchall()), strict=True)) == EXAMPLES


def driver_table(name):
    with shared(f"planning/{name}-volume-limits.csv").open() as file:
        return {first: rest for first, *rest in csv.reader(file)}


@pytest.mark.standins
def test_every_scraped_type_agrees_with_its_drivers_table(full_home, monkeypatch):
    monkeypatch.setenv("CATALOG_HOME", str(full_home))
    ebs, azure = driver_table("ebs"), driver_table("azure")
    query = """
        select cloud, instance_type, coalesce(booted.max_enis, listed.max_enis), max_volumes
        from nodes
        inner join instance_types as listed using (cloud, instance_type)
        left join eni_corrections as booted using (instance_type)
        where profile in ('eks-al2023', 'aks-overlay')"""
    rows = open_release().connect().execute(query).fetchall()
    assert len(rows) > 2500
    for cloud, name, enis, volumes in rows:
        if cloud == "azure":
            assert [str(volumes)] == azure[name.upper()], name
        else:
            limit, kind = ebs.get(name, (27, "shared"))
            assert volumes == max(1, int(limit) - 1 - (enis - 1) * (kind == "shared")), name
