"""kube-scheduler's default scores, each from 0 to 100, under its plug-ins' names.

Its other scores are 0 for pods without preferred affinities, on nodes without cached images.
"""

import math

SPREAD_WEIGHT = 2
"""Of PodTopologySpread. The two resource scores weigh 1 each."""
UNSET_CPU, UNSET_MEMORY = 100, 200 * 2**20
"""What LeastAllocated counts for a pod that requests none."""
HOST_SKEW, ZONE_SKEW = 3, 5
"""Of the soft spreads that a controller's pods get if they have none of their own."""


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


def spreading(pods: list[tuple[int, int]], hosts: int, zones: int) -> list[int]:
    """The score of each node, given the workload's pods on it and in its zone.

    `hosts` and `zones` count those that the pod could go to.
    """
    by_host, by_zone, skews = math.log(hosts + 2), math.log(zones + 2), HOST_SKEW + ZONE_SKEW - 2
    raw = [int(on_host * by_host + in_zone * by_zone + skews + 0.5) for on_host, in_zone in pods]
    least, most = min(raw), max(raw)
    return [100 * (most + least - each) // most for each in raw]
