"""Why a node type cannot hold the pods: a code for programs, and a sentence for people."""

from enum import StrEnum
from typing import NamedTuple


class ReasonCode(StrEnum):
    """The values of the column `reason_code`. The SQL macros give the first six too."""

    NOT_IN_REGION = "not_in_region"
    NOT_IN_ZONE = "not_in_zone"
    INSUFFICIENT_CPU = "insufficient_cpu"
    INSUFFICIENT_MEMORY = "insufficient_memory"
    TOO_MANY_PODS = "too_many_pods"
    INSUFFICIENT_GPUS = "insufficient_gpus"
    INSUFFICIENT_OTHER = "insufficient_other_resource"
    OTHER_GPUS = "other_gpus"
    NODE_SELECTOR = "node_selector"
    DAEMONSET_CONFLICT = "daemonset_conflict"
    TAINT = "taint"
    TOPOLOGY = "topology"
    UNKNOWN_VOLUME_LIMIT = "unknown_volume_limit"
    DISK_TYPE = "disk_type"
    POD_AFFINITY = "pod_affinity"


SUMMARIES = {
    ReasonCode.NOT_IN_REGION: "Not offered in the region",
    ReasonCode.NOT_IN_ZONE: "Not offered in a zone",
    ReasonCode.INSUFFICIENT_CPU: "Insufficient cpu",
    ReasonCode.INSUFFICIENT_MEMORY: "Insufficient memory",
    ReasonCode.TOO_MANY_PODS: "Too many pods",
    ReasonCode.INSUFFICIENT_GPUS: "Insufficient gpus",
    ReasonCode.INSUFFICIENT_OTHER: "Insufficient storage or extended resources",
    ReasonCode.OTHER_GPUS: "Other GPUs",
    ReasonCode.NODE_SELECTOR: "Node selector not matched",
    ReasonCode.DAEMONSET_CONFLICT: "Host port or anti-affinity",
    ReasonCode.TAINT: "Untolerated taint",
    ReasonCode.TOPOLOGY: "Topology not met",
    ReasonCode.UNKNOWN_VOLUME_LIMIT: "Unknown volume limit",
    ReasonCode.DISK_TYPE: "Disk type not supported",
    ReasonCode.POD_AFFINITY: "Pod affinity not met",
}
SHORTAGES = (
    ReasonCode.INSUFFICIENT_CPU,
    ReasonCode.INSUFFICIENT_MEMORY,
    ReasonCode.TOO_MANY_PODS,
    ReasonCode.INSUFFICIENT_GPUS,
)
"""In the order of RESOURCES."""


class Refusal(NamedTuple):
    code: ReasonCode
    summary: str
    detail: str | None = None

    @classmethod
    def because(cls, code: ReasonCode, detail: str) -> "Refusal":
        return cls(code, SUMMARIES[code], detail)

    def __str__(self) -> str:
        return f"{self.summary}: {self.detail}" if self.detail else self.summary
