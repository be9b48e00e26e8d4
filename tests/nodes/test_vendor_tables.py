"""Every row of the vendors' own tables, and real nodes."""

import re
from statistics import median

import pytest

from benchmarks import accuracy
from catalog.common import database, models
from catalog.common.locations import SQL
from catalog.releases.open import open_release
from tests.nodes.helpers import MI, ec2, machine, nodes, table
from tests.support import shared
from tools import refit


def test_eks_max_pods_from_the_boot_table(db):
    listed = {row["instance_type"]: int(row["max_pods"]) for row in table("eks-max-pods.csv")}
    booted = [
        ec2(row["instance_type"], 2, 8192, row["default_card_enis"], row["ipv4_per_eni"])
        for row in table("eks-nodeadm-enis.csv")
    ]
    found = nodes(db, [row | {"profile": "eks-al2023"} for row in booted])
    assert len(found) > 1300
    assert [node for node in found if node["max_pods"] != listed[node["instance_type"]]] == []


@pytest.mark.standins
def test_eks_max_pods_from_the_api(full_home, monkeypatch):
    monkeypatch.setenv("CATALOG_HOME", str(full_home))
    listed = {row["instance_type"]: int(row["max_pods"]) for row in table("eks-max-pods.csv")}
    query = "select instance_type, max_pods from nodes where profile = 'eks-al2023'"
    found = dict(open_release().connect().execute(query).fetchall())
    both = found.keys() & listed.keys()
    assert len(both) > 1300
    assert {name: found[name] for name in both} == {name: listed[name] for name in both}


@pytest.mark.standins
def test_karpenters_published_estimates(full_home, monkeypatch):
    monkeypatch.setenv("CATALOG_HOME", str(full_home))
    listed = {
        row["instance_type"]: (
            int(row["allocatable_cpu_m"]),
            int(row["allocatable_memory_mib"]) * MI,
        )
        for row in table("karpenter-aws-allocatable.csv")
    }
    query = (
        "select instance_type, (launcher_cpu_millicores, launcher_memory_kib) "
        "from nodes where profile = 'eks-karpenter'"
    )
    found = dict(open_release().connect().execute(query).fetchall())
    both = found.keys() & listed.keys()
    assert len(both) > 1300
    assert {name: found[name] for name in both} == {name: listed[name] for name in both}


def test_gke_reservations(db):
    rows = [row for row in table("gke-reservations.csv") if row["image_streaming"] == "false"]
    asked = [
        machine(
            "gke-136" if row["rule"] == "1.36" else f"gke-137-{row['os']}",
            int(row["capacity"]) // 1000 if row["resource"] == "cpu_m" else 4,
            int(row["capacity"]),
            max_pods=row["max_pods"] or None,
            instance_type="e2-medium" if row["shared_core_e2"] == "true" else None,
        )
        for row in rows
    ]
    assert len(rows) == 14
    for row, node in zip(rows, nodes(db, asked), strict=True):
        cpu, memory = node["kube_reserved_cpu_millicores"], node["kube_reserved_memory_kib"] / MI
        assert (cpu if row["resource"] == "cpu_m" else memory) == int(row["reserved"]), row


def test_gkes_filesystem_sizes_are_googles(db):
    rows = [
        row
        for row in table("gke-os-reserved.csv")
        if row["confidential"] == "false" and row["resource"] != "memory"
    ]
    asked = [
        machine(f"gke-137-{row['os']}", architecture=row["arch"])
        | {"disk_gib": int(row["physical_bytes"]) >> 30}
        for row in rows
    ]
    assert rows
    for row, node in zip(rows, nodes(db, asked), strict=True):
        kib = (int(row["physical_bytes"]) - int(row["reserved_bytes"])) // 1024
        assert node["capacity_ephemeral_bytes"] == kib * 1024, row


def test_gkes_capacity_is_predicted_at_a_size_that_the_fit_left_out():
    errors = []
    for group, points in refit.read_gke(shared("nodes/gke-os-reserved.csv")).items():
        for mib, lost in sorted(points)[1:-1]:
            lines = refit.fit_gke({group: [point for point in points if point[0] != mib]})
            line = max(line for line in lines if line.above_mib < mib)
            predicted = (line.base_kib + (mib - line.above_mib) * line.kib_per_gib / 1024) / 1024
            errors.append(abs(predicted - lost) / (mib - lost))
    assert len(errors) > 20
    assert median(errors) <= 0.002
    assert sorted(errors)[int(0.95 * len(errors))] <= 0.02


@pytest.mark.slow
def test_an_aws_series_is_predicted_by_a_fit_that_left_it_out():
    found = accuracy.unseen_series(shared("nodes/memtotal.csv"))
    best, low = sorted(map(abs, found[accuracy.OURS])), found[accuracy.LOW]
    assert median(best) <= 0.2
    assert best[int(0.95 * len(best))] <= 2
    assert sum(percent <= 0 for percent in low) >= 0.97 * len(low)


def test_aks_cpu(db):
    rows = table("aks-cpu.csv")
    found = nodes(db, [machine("aks-overlay", row["vcpus"]) for row in rows])
    assert [str(node["kube_reserved_cpu_millicores"]) for node in found] == [
        row["kube_reserved_cpu_m"] for row in rows
    ]


def test_aks_memory(db):
    rows = table("aks-reservations.csv")
    asked = [
        machine("aks-hardened" if row["hardened"] == "true" else "aks-overlay", row["vcpus"])
        | {"memory_mib": row["advertised_memory_mib"], "max_pods": row["max_pods"]}
        | {"cloud": "azure"}
        for row in rows
    ]
    for row, node in zip(rows, nodes(db, asked), strict=True):
        for term in ("kube_reserved", "system_reserved", "eviction"):
            assert node[f"{term}_memory_kib"] == int(row[f"{term}_memory_mib"]) * MI, row
        rounded = float(row["allocatable_memory_gib_rounded"])
        assert node["allocatable_memory_kib"] / 2**20 == pytest.approx(rounded, abs=0.1)


def real_nodes():
    """Each row of real-nodes.csv, with its machine as the catalogue knows it."""
    enis = {row["instance_type"]: row for row in table("eks-nodeadm-enis.csv")}
    for row in table("real-nodes.csv"):
        name, limits = row["instance_type"], enis.get(row["instance_type"], {})
        yield (
            row,
            machine(row["profile"], row["advertised_vcpus"], row["advertised_memory_mib"])
            | {"cloud": row["cloud"], "instance_type": name}
            | {"architecture": "arm64" if re.search(refit.ARM_NAME, name) else "amd64"}
            | {"max_enis": limits.get("default_card_enis")}
            | {"ipv4_per_eni": limits.get("ipv4_per_eni")},
        )


def test_real_nodes_lose_exactly_what_the_rules_say(db):
    rows, asked = [], []
    for row, given in real_nodes():
        rows.append(row)
        disk = row["capacity_ephemeral_kib"]
        asked.append(
            given
            | {"max_pods": row["capacity_pods"] or None}
            | {"capacity_cpu_millicores": row["capacity_cpu_millicores"] or None}
            | {"capacity_ephemeral_bytes": int(disk) * 1024 if disk else None}
            | {"disk_gib": 50 if disk == "47259264" else None}
        )
    assert sum(row["plain"] == "true" for row in rows) > 60
    for row, node in zip(rows, nodes(db, asked), strict=True):
        if row["plain"] == "true":
            lost = int(row["capacity_memory_kib"]) - int(row["allocatable_memory_kib"])
            assert node["capacity_memory_kib"] - node["allocatable_memory_kib"] == lost, row
        for column in ("allocatable_cpu_millicores", "allocatable_ephemeral_bytes"):
            assert row[column] in ("", str(node[column])), row


def test_capacity_meets_its_targets_on_real_nodes(db):
    rows, asked = zip(*real_nodes(), strict=True)
    best, low = [], []
    for row, node in zip(rows, nodes(db, asked), strict=True):
        best.append(abs(node["capacity_memory_kib"] / int(row["capacity_memory_kib"]) - 1))
        low.append(1 - node["capacity_memory_low_kib"] / int(row["capacity_memory_kib"]))
    assert median(best) <= 0.002
    assert sorted(best)[int(0.95 * len(best))] <= 0.02
    assert sum(margin >= 0 for margin in low) >= 0.97 * len(low)
    assert median(low) <= 0.01


def test_the_coefficients_are_what_the_refit_gives(capsys):
    """That the file is current. How good it is, only nodes outside the fit can say."""
    refit.main(shared("nodes/memtotal.csv"), shared("nodes/gke-os-reserved.csv"))
    assert capsys.readouterr().out == (SQL / "reference" / "memory_model.csv").read_text()


def test_a_line_is_fitted_through_outliers():
    points = [(mib, 100 + 0.03 * mib) for mib in (1024, 2048, 4096, 8192, 16384)] + [(4096, 900)]
    line = refit.fit_line(points)
    assert (line.fixed, line.share) == pytest.approx((100, 0.03), rel=0.01)
    assert refit.fit_line(points, 0.98).at(4096) == pytest.approx(900, rel=0.01)


@pytest.mark.parametrize(("enis", "warned"), [(8, []), (15, [("i7ie.48xlarge",)])])
def test_a_correction_that_the_api_has_caught_up_with_is_reported(enis, warned):
    connection = database.connect()
    models.run(connection, ["ref_eni_corrections"])
    connection.execute(
        "create table instance_types as select 'aws' as cloud, 'i7ie.48xlarge' as instance_type, "
        f"{enis} as max_enis, 50 as ipv4_per_eni, 'instance_types' as shape_source"
    )
    check = (SQL / "checks" / "warn" / "eni_corrections_not_needed.sql").read_text()
    assert connection.execute(check).fetchall() == warned
