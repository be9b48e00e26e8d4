"""One pod shape, as the options give it."""

from dataclasses import dataclass

from catalog.planning import cgroups
from catalog.planning.model import Workload


@dataclass(frozen=True)
class SinglePod:
    """In millicores and bytes. A limit of 0 is no limit."""

    cpu: int
    memory: int
    cpu_limit: int = 0
    memory_limit: int = 0
    gpus: int = 0
    replicas: int | None = None

    @property
    def qos_class(self) -> str:
        return cgroups.qos_class([(self.cpu, self.cpu_limit), (self.memory, self.memory_limit)])

    def workload(self) -> Workload:
        return Workload(
            ("Deployment", "default", "pod"),
            self.replicas or 1,
            self.cpu,
            self.memory,
            self.gpus,
            cpu_limit=self.cpu_limit,
            memory_limit=self.memory_limit,
        )
