"""Amounts of the resources that a pod requests and a node has, as whole numbers."""

from collections.abc import Sequence
from operator import le

RESOURCES = ("cpu", "memory", "pods", "gpus")
CPU, MEMORY, PODS, GPUS = range(len(RESOURCES))
AVAILABLE_COLUMNS = (
    "available_cpu_millicores",
    "available_memory_bytes",
    "available_pods",
    "available_gpus",
)
"""What a release calls a node's RESOURCES."""

EPHEMERAL_STORAGE = "ephemeral-storage"
HUGEPAGES = "hugepages"
VOLUMES = "volumes"
ADDRESSES = "addresses"
GPU_MAKERS = {"nvidia.com/gpu": "nvidia", "amd.com/gpu": "amd"}

MAX_PODS = 150_000  # the most that Kubernetes supports in one cluster


class Resources(tuple[int, ...]):
    """Millicores, bytes, pod slots, GPUs, and then any further resources."""

    def __new__(cls, cpu: int, memory: int, pods: int, gpus: int = 0, *others: int) -> "Resources":
        return super().__new__(cls, (cpu, memory, pods, gpus, *others))

    def __getnewargs__(self) -> tuple[int, ...]:
        return tuple(self)

    @property
    def cpu(self) -> int:
        return self[CPU]

    @property
    def memory(self) -> int:
        return self[MEMORY]

    @property
    def gpus(self) -> int:
        return self[GPUS]


def fits(requests: Sequence[int], available: Sequence[int]) -> bool:
    return all(map(le, requests, available))


def ceil_div(amount: int, size: int) -> int:
    return -(-amount // size)
