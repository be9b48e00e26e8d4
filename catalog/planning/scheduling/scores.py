"""kube-scheduler's default scores, each from 0 to 100, under its plug-ins' names.

Its other scores are 0 for pods without preferred node affinity, on nodes without cached images.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

SPREAD_WEIGHT, AFFINITY_WEIGHT = 2, 2
"""Of PodTopologySpread and InterPodAffinity. The two resource scores weigh 1 each."""
UNSET_CPU, UNSET_MEMORY = 100, 200 * 2**20
"""What LeastAllocated counts for a pod that requests none."""
REMEMBERED = 16_384
"""Trials meet the same few states again and again, so the latest scores are kept."""

Amounts = tuple[int, int]
"""Of CPU and memory."""


class Term(NamedTuple):
    """A soft spread, or a preferred affinity, as far as its score needs it."""

    is_spread: bool
    by_zone: bool
    amount: int
    """As that of a `Preference`."""


@lru_cache(REMEMBERED)
def by_resources(
    cpu: int,
    memory: int,
    free_cpu: int,
    free_memory: int,
    allocatable: Amounts,
    unrequested: Amounts,
    is_gained: bool,
) -> int:
    """The sum of a node's two resource scores.

    `unrequested` is what LeastAllocated counts for the node's pods that request nothing.
    """
    all_cpu, all_memory = allocatable
    score = least_allocated(
        free_cpu - (cpu or UNSET_CPU) - unrequested[0],
        all_cpu,
        free_memory - (memory or UNSET_MEMORY) - unrequested[1],
        all_memory,
    )
    if not (cpu or memory):
        return score
    balance = balanced_allocation(free_cpu - cpu, all_cpu, free_memory - memory, all_memory)
    if is_gained:
        before = balanced_allocation(free_cpu, all_cpu, free_memory, all_memory)
        balance = balance_gained(balance, before)
    return score + balance


@lru_cache(REMEMBERED)
def by_peers(
    terms: tuple[Term, ...], peers: tuple[tuple[int, ...], ...], hosts: int, zones: int
) -> list[int]:
    """The weighted sum of each node's other two scores.

    For each term, `peers` has the pods that it finds in each node's domain. `hosts` and `zones`
    count those that the pod could go to.
    """
    spread, affinity = [0.0] * len(peers[0]), [0] * len(peers[0])
    for (is_spread, by_zone, amount), counts in zip(terms, peers, strict=True):
        if is_spread:
            weight = math.log((zones if by_zone else hosts) + 2)
            spread = [raw + n * weight + amount - 1 for raw, n in zip(spread, counts, strict=True)]
        else:
            affinity = [raw + n * amount for raw, n in zip(affinity, counts, strict=True)]
    both = zip(pod_topology_spread(spread), inter_pod_affinity(affinity), strict=True)
    return [SPREAD_WEIGHT * first + AFFINITY_WEIGHT * second for first, second in both]


def least_allocated(free_cpu: int, cpu: int, free_memory: int, memory: int) -> int:
    """Takes what the node would have free with the pod, and what it can allocate."""
    by_cpu = free_cpu * 100 // cpu if free_cpu > 0 else 0
    by_memory = free_memory * 100 // memory if free_memory > 0 else 0
    return (by_cpu + by_memory) // 2


def balanced_allocation(free_cpu: int, cpu: int, free_memory: int, memory: int) -> int:
    """The score through Kubernetes 1.35."""
    return int((1 - abs(free_cpu / cpu - free_memory / memory) / 2) * 100)


def balance_gained(with_pod: int, without_pod: int) -> int:
    """The score from 1.36, given the earlier one with and without the pod."""
    return 50 + (50 + with_pod - without_pod) // 2


def pod_topology_spread(raw: Sequence[float]) -> list[int]:
    rounded = [int(each + 0.5) for each in raw]
    least, most = min(rounded), max(rounded)
    return [100 * (most + least - each) // most if most else 100 for each in rounded]


def inter_pod_affinity(raw: Sequence[int]) -> list[int]:
    least, most = min(raw), max(raw)
    return [100 * (each - least) // (most - least or 1) for each in raw]
