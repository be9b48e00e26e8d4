"""The addresses that nodes take, against the clouds' own tables and worked examples."""

import csv
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.platforms.addresses import (
    SUBNETS,
    CniSettings,
    NodeNetwork,
    gke_block,
    taken_by_node,
    vpc_cni,
)
from catalog.platforms.versions import past_standard_support
from tests.planning.builders import offer
from tests.support import shared

LIMITS = {"t3.small": (3, 4), "m5.large": (3, 10), "p3dn.24xlarge": (15, 50)}
DEFAULTS = CniSettings()


def test_the_vpc_cnis_own_tables():
    with shared("planning/vpc-cni-addresses.csv").open() as file:
        rows = list(csv.DictReader(file))
    differing = []
    for row in rows:
        warm, prefixes = int(row["warm_enis_or_prefixes"] or 1), row["mode"] == "prefix"
        targets = (int(row[name] or 0) for name in ("warm_ip_target", "minimum_ip_target"))
        cni, pods = CniSettings(warm, warm, *targets), int(row["pods"])
        held = vpc_cni(*LIMITS[row["instance_type"]], pods, cni, prefixes=prefixes)
        if held.slots != int(row["prefixes"] or row["secondary_addresses"]):
            differing.append((row["instance_type"], row["minimum_ip_target"], pods))
        if not prefixes or row["instance_type"] == "t3.small":
            assert held.interfaces == int(row["interfaces"]), row
    # That row has one prefix, of 16 addresses, under a minimum of 20.
    assert (len(rows), differing) == (36, [("t3.small", "20", 0)])


@pytest.mark.parametrize(
    ("name", "pods", "addressing", "unused", "taken"),
    [
        ("m5.large", 1, "secondary", 0, {"subnet": 20}),
        ("m5.large", 9, "secondary", 0, {"subnet": 20}),
        ("m5.large", 10, "secondary", 0, {"subnet": 30}),
        ("m5.large", 27, "secondary", 0, {"subnet": 30}),
        ("p3dn.24xlarge", 3, "secondary", 0, {"subnet": 100}),
        ("m5.large", 17, "prefix", 0, {"subnet": 3 * 16 + 1}),
        ("m5.large", 18, "secondary", 1, {"subnet": 1, "pod_subnet": 20}),
    ],
)
def test_an_eks_node(name, pods, addressing, unused, taken):
    network = NodeNetwork(*LIMITS[name], addressing, unused)
    assert taken_by_node(offer(), network, pods, DEFAULTS) == taken


def test_a_type_whose_interfaces_are_unknown_has_no_figure():
    assert taken_by_node(offer(), NodeNetwork(None, None, "secondary"), 5, DEFAULTS) is None


def test_gkes_blocks():
    table = {
        8: 28,
        9: 27,
        16: 27,
        17: 26,
        32: 26,
        33: 25,
        64: 25,
        65: 24,
        128: 24,
        256: 23,
        512: 22,
    }
    assert {pods: gke_block(pods) for pods in table} == {p: 2 ** (32 - n) for p, n in table.items()}
    prefixes = [SUBNETS["gcp"].smallest_prefix("pod_range", n * gke_block(32)) for n in (512, 513)]
    assert prefixes == [17, 16]


def test_aks_modes():
    def taken(profile, max_pods, pods=0, cni=DEFAULTS):
        node = offer(pods=max_pods, cloud="azure", platform="aks", profile=profile)
        return taken_by_node(node, NodeNetwork(), pods, cni)

    subnets = SUBNETS["azure"]
    assert 51 * taken("aks-node-subnet", 30)["subnet"] == 1581
    assert subnets.smallest_prefix("subnet", 1581) == 21
    assert subnets.smallest_prefix("pod_range", 256 * taken("aks-overlay", 250)["pod_range"]) == 16
    static = CniSettings(has_static_blocks=True)
    assert [taken("aks-pod-subnet", n, 1, static)["pod_subnet"] for n in (30, 31, 32)] == [
        32,
        32,
        48,
    ]
    assert [taken("aks-pod-subnet", 110, n)["pod_subnet"] for n in (8, 9)] == [16, 32]


@given(st.sampled_from(sorted(SUBNETS)), st.integers(12, 10**6))
def test_the_smallest_prefix_holds_them_and_the_next_does_not(cloud, addresses):
    size = 2 ** (32 - SUBNETS[cloud].smallest_prefix("subnet", addresses))
    assert size // 2 < addresses + (4 if cloud == "gcp" else 5) <= size


@pytest.mark.parametrize(
    ("platform", "versions", "day", "old"),
    [
        ("eks", ["v1.34.1-eks-113cf36"], "2026-12-02", None),
        ("eks", ["v1.34.1-eks-113cf36"], "2026-12-03", "1.34"),
        ("eks", ["v1.27.9-eks-5e0fdde"], "2026-12-03", "1.27"),
        ("eks", ["v1.33.1-eks-1", "v1.35.0-eks-1"], "2026-12-03", None),
        ("eks", ["v1.30.4", ""], "2026-12-03", None),
        ("eks", ["v1.99.0-eks-1"], "2026-12-03", None),
        ("gke", ["v1.34.1-gke.1200"], "2026-12-03", None),
        ("gke", ["v1.33.1-gke.1200"], "2026-12-03", "1.33"),
    ],
)
def test_the_end_of_standard_support(platform, versions, day, old):
    assert past_standard_support(platform, versions, date.fromisoformat(day)) == old
