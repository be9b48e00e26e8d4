"""GCP's traps beyond on demand and spot. Rates are Google's for us-central1, or else round."""

import pytest

from catalog.pipeline.archive.records import Unit
from tests.sql.priced import TARGETS, cluster_fees, disk, near, plans
from tests.sql.test_gcp import HERE, machine, pair, sku, world

DECOY = 9
LICENCE = "Licensing Fee for Windows Server 2022 {} Edition on {}"


def commit(part, usd, unit="h", term="1 Year", start="Commitment v1: ", place=" in Americas"):
    return sku(start + part, usd, unit, f"Commit{term[0]}Yr", place=f"{place} for {term}")


def commit_pair(label, core, ram, unit="GiBy.h", **more):
    return [commit(f"{label}Cpu", core, **more), commit(f"{label}Ram", ram, unit, **more)]


def everywhere(name, usd):
    return sku(name, usd, regions=["global"], place="")


@pytest.fixture(scope="module")
def tables(modelled):
    older_c2 = {"start": "Commitment: ", "place": " running in Americas"}
    standard = sku("Storage PD Capacity", 0.04, "GiBy.mo", place="")
    tiers = standard["pricingInfo"][0]["pricingExpression"]["tieredRates"]
    tiers.insert(0, {"unitPrice": {"units": "0", "nanos": 0}})
    skus = [
        *pair("N2 Instance", 0.031611, 0.004237),
        *pair("Spot Preemptible N2 Instance", 0.01499, 0.00201, usage="Preemptible"),
        *commit_pair("N2 ", 0.019915, 0.002669),
        *commit_pair("N2 ", 0.014225, 0.001907, term="3 Year"),
        commit("N2 Cpu", 0.0199),  # The cheaper of two SKUs for one rate.
        sku("Commitment v1: N2 Cpu", DECOY, usage="Commit", place=" in Americas for 5 Years"),
        sku("Committed Use Discount Premium for N2 Instance Core", DECOY, usage="CmtCudPremium"),
        commit("GCE", DECOY, start="Commitment - dollar based v1: ", place=""),
        commit("RHEL for VM with 5 or more VCPU", DECOY, place=""),
        *pair("N1 Predefined Instance", 0.031611, 0.004237),
        *commit_pair("", 0.019915, 0.002669),
        *commit_pair("N1 ", 0.014225, 0.001907, term="3 Years"),
        *pair("Compute optimized", 0.033982, 0.004555),
        commit("Compute optimized Core", 0.021405, **older_c2),
        commit("Compute optimized Ram", 0.00287, "GiBy.h", **older_c2),
        *commit_pair("Compute optimized ", 0.01, 0.001, term="3 Years"),
        *pair("T2A Arm Instance", 0.0249, 0.0034),
        *pair("C2D AMD Instance", 0.029563, 0.003959),
        *commit_pair("C2D AMD ", 0.018625, 0),
        *pair("E2 Instance", 0.02181159, 0.00292353),
        *commit_pair("E2 ", 0.013741, 0.001842),
        *pair("Memory-optimized Instance", 0.0348, 0.0051),
        *pair("Memory Optimized Upgrade Premium for Memory-optimized Instance", 0.004, 0.001),
        *commit_pair("Memory-optimized ", 0.02, 0.003),
        sku("SSD backed Local Storage", 0.073, "GiBy.mo", place=""),
        commit("Local SSD", 0.0365, "GiBy.mo", place=" In Americas"),
        *pair("C3 Instance", 0.03, 0.004),
        *commit_pair("C3 ", 0.02, 0.002),
        *pair("C4 Instance", 0.03, 0.004),
        sku("C4 Instance Local SSD", 0.146, "GiBy.mo"),
        *commit_pair("C4 ", 0.02, 0.002),
        *commit_pair("C4D ", 0.02, 0.002, "GBy.h"),
        *pair("G2 Instance", 0.025, 0.003),
        sku("Nvidia L4 GPU", 0.56),
        *commit_pair("G2 ", 0.015, 0.002),
        commit("Nvidia L4 GPU", 0.35, place=" running in Americas"),
        *commit_pair("G2 ", 0.01, 0.001, term="3 Year"),
        *pair("H4D Instance", 0.03, 0.004),
        *pair("Z3 Instance", 0.0496531, 0.0066553),
        sku("Z3 Instance Local SSD", 0.08, "GiBy.mo"),
        *pair("Z4D-HIGHMEM-HIGHLSSD Instance", 0.05, 0.005),
        sku("Z4D-HIGHMEM-HIGHLSSD Instance Local SSD", 0.146, "GiBy.mo"),
        *commit_pair("Z4D-HIGHMEM-HIGHLSSD ", 0.03, 0.003),
        *pair("Z4D-HIGHMEM-STANDARDLSSD Instance", 0.04, 0.004),
        commit("A4 Nvidia B200 (1 gpu slice)", 7.0884, term="3 Years"),
        sku("Micro Instance with burstable CPU", 0.0076),
        everywhere(LICENCE.format("Datacenter", "VM"), 0.046),
        everywhere(LICENCE.format("Datacenter", "f1-micro"), 0.023),
        everywhere(LICENCE.format("Standard", "VM"), DECOY),
        everywhere("Licensing Fee for Windows Server 2019 Datacenter Edition (CPU cost)", DECOY),
        standard,
        *(
            sku(name, usd, unit, place=" in Iowa")
            for name, usd, unit in [
                ("Balanced PD Capacity", 0.1, "GiBy.mo"),
                ("Regional Balanced PD Capacity", DECOY, "GiBy.mo"),
                ("Hyperdisk Balanced Capacity", 0.08, "GiBy.mo"),
                ("Hyperdisk Balanced High Availability Capacity", DECOY, "GiBy.mo"),
                ("Hyperdisk Balanced IOPS", 0.005, "mo"),
                ("Hyperdisk Balanced Throughput", 0.04, "mo"),
            ]
        ),
    ]
    types = [
        machine("n2-standard-8", 8, 32),
        machine("n1-standard-4", 4, 15),
        machine("c2-standard-8", 8, 32),
        machine("t2a-standard-4", 4, 16, architecture="ARM64"),
        machine("c2d-standard-4", 4, 16),
        machine("e2-medium", 2, 4, isSharedCpu=True),
        machine("m2-ultramem-208", 208, 5888),
        machine("c3-standard-4-lssd", 4, 16, ssds=1),
        machine("c4-standard-4-lssd", 4, 15, ssds=1),
        machine("c4d-standard-4", 4, 15),
        machine("g2-standard-4", 4, 16, "nvidia-l4"),
        machine("h4d-highmem-192-lssd", 192, 1488, ssds=10),
        machine("z3-highmem-8-highlssd", 8, 64, ssds=1),
        machine("z4d-highmem-16-highlssd", 16, 128, ssds=2),
        machine("z4d-highmem-16-standardlssd", 16, 128, ssds=1),
        machine("a4-highgpu-8g", 224, 3968, "nvidia-b200", 8, ssds=32),
        machine("f1-micro", 1, 0.6, isSharedCpu=True),
    ]
    fees = {"Regional": 0.1, "Zonal": 0.1, "Extended Period": 0.5}
    gke = [everywhere(f"{kind} Kubernetes Clusters", usd) for kind, usd in fees.items()]
    return modelled(world(types, skus) | {Unit("gcp", "gke_skus"): gke}, TARGETS)


def test_every_plan_of_one_type_among_the_look_alikes(tables):
    linux = {
        "on_demand": 0.388472,
        "spot": 0.18424,
        "sustained_use": 0.310855,
        "committed_use:1": 0.244728,
        "committed_use:3": 0.174824,
        "flexible_commitment:1": 0.388472 * (1 - 0.28),
        "flexible_commitment:3": 0.388472 * (1 - 0.46),
    }
    assert plans(tables, "n2-standard-8") == near(linux)
    windows = {plan: usd + 8 * 0.046 for plan, usd in linux.items()}
    assert plans(tables, "n2-standard-8", "windows") == near(windows)


M2_PREMIUM = 208 * 0.004 + 5888 * 0.001
M2_ON_DEMAND = 208 * 0.0348 + 5888 * 0.0051 + M2_PREMIUM
H4D_CORES_AND_RAM = 192 * 0.03 + 1488 * 0.004


@pytest.mark.parametrize(
    ("name", "pricing", "usd"),
    [
        # Each wording of N1 and C2.
        ("n1-standard-4", "committed_use:1", 0.119695),
        ("n1-standard-4", "committed_use:3", 0.085505),
        ("c2-standard-8", "committed_use:1", 0.26308),
        ("c2-standard-8", "committed_use:3", 0.112),
        # A bare `Cpu` is N1's alone, a rate of 0 is not sold, and a missing part is not filled in.
        ("t2a-standard-4", "committed_use:1", None),
        ("c2d-standard-4", "committed_use:1", None),
        ("g2-standard-4", "committed_use:3", None),
        ("c4-standard-4-lssd", "committed_use:1", None),
        # The quantities and units are those of on demand.
        ("e2-medium", "committed_use:1", 0.013741 + 4 * 0.001842),
        ("c3-standard-4-lssd", "committed_use:1", 0.08 + 0.032 + 375 * 0.0365 / 730),
        ("c4d-standard-4", "committed_use:1", 0.08 + 15 * 0.002 * 1.073741824),
        ("g2-standard-4", "committed_use:1", 0.06 + 0.032 + 0.35),
        ("a4-highgpu-8g", "committed_use:3", 56.7072),
        ("m2-ultramem-208", "committed_use:1", 208 * 0.02 + 5888 * 0.003 + M2_PREMIUM),
        # Sustained use and flexible commitments go by series, and never repeat on demand.
        ("n1-standard-4", "sustained_use", 0.132999),
        ("f1-micro", "sustained_use", 0.00532),
        ("m2-ultramem-208", "sustained_use", 0.7 * M2_ON_DEMAND),
        ("c2d-standard-4", "sustained_use", None),
        ("t2a-standard-4", "sustained_use", None),
        ("f1-micro", "flexible_commitment:1", None),
        ("m2-ultramem-208", "flexible_commitment:1", None),
        ("m2-ultramem-208", "flexible_commitment:3", (1 - 0.63) * M2_ON_DEMAND),
        ("g2-standard-4", "flexible_commitment:3", (1 - 0.43) * (0.1 + 0.048 + 0.56)),
        ("h4d-highmem-192-lssd", "flexible_commitment:1", 0.83 * H4D_CORES_AND_RAM + 0.72 * 0.375),
        ("c4d-standard-4", "flexible_commitment:1", None),
        ("z3-highmem-8-highlssd", "flexible_commitment:1", 0.829390409),
        ("z3-highmem-8-highlssd", "flexible_commitment:3", 0.622042807),
        # Each kind of Z4D has SKUs of its own, and the common SSD's never stand in.
        ("z4d-highmem-16-highlssd", "on_demand", 0.8 + 0.64 + 7000 * 0.146 / 730),
        ("z4d-highmem-16-highlssd", "committed_use:1", None),
        ("z4d-highmem-16-standardlssd", "on_demand", None),
    ],
)
def test_a_plans_price(tables, name, pricing, usd):
    assert plans(tables, name).get(pricing) == near(usd)


def test_the_windows_licence_is_flat_on_f1_and_absent_on_arm_and_a4(tables):
    assert plans(tables, "f1-micro", "windows") == near(
        {"on_demand": 0.0306, "sustained_use": 0.02832}
    )
    assert plans(tables, "e2-medium", "windows")["on_demand"] == near(0.033506 + 2 * 0.046)
    assert plans(tables, "t2a-standard-4", "windows") == {}
    assert plans(tables, "a4-highgpu-8g", "windows") == {}


@pytest.mark.parametrize(
    ("disk_type", "gib", "usd"),
    [
        ("pd-balanced", 100, 10),
        ("pd-standard", 100, 4),
        ("hyperdisk-balanced", 100, 17),
        ("hyperdisk-balanced", 2000, 160 + 12_000 * 0.005 + (2400 - 140) * 0.04),
        ("pd-ssd", 100, None),
    ],
)
def test_a_boot_disk_pays_for_what_it_gets_by_default(tables, disk_type, gib, usd):
    assert disk(tables, "gcp", HERE, disk_type, gib) == near(usd)


def test_a_boot_disk_without_a_price_ranks_as_the_dearest(tables):
    query = """select disk_type, boot_disk_ranking_usd_per_month(cloud, region, disk_type, size_gib)
        from (select 'gcp' as cloud, ? as region, 100 as size_gib, unnest(?) as disk_type)"""
    kinds = ["pd-balanced", "pd-ssd"]
    assert dict(tables.execute(query, [HERE, kinds]).fetchall()) == {
        "pd-balanced": 10,
        "pd-ssd": 17,
    }
    assert dict(tables.execute(query, ["nowhere", kinds]).fetchall()) == dict.fromkeys(kinds)


def test_a_global_fee_holds_in_each_region_that_offers_machines(tables):
    assert cluster_fees(tables, HERE) == {"standard": 0.1, "zonal": 0.1, "extended": 0.6}
    assert tables.execute("select distinct region from fees").fetchall() == [(HERE,)]
