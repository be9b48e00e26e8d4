"""Workloads as the packer's shapes, with the rules that keep pods on different hosts as bits."""

from catalog.planning.filters.base import Apart, PodIndex
from catalog.planning.model import Workload
from catalog.planning.packing.bin_packing import Demand, Shape
from catalog.planning.templates import Templates


class PodShapes:
    """A rule is two bits. One marks the pods that have the rule and one its peers, and each side
    avoids the other's.
    """

    def __init__(self, templates: Templates) -> None:
        self.pods, self.others = templates.pods, templates.resources.others
        self.index = PodIndex(self.pods)
        holders: dict[Apart, list[Workload]] = {}
        for workload in sorted(self.pods, key=lambda workload: workload.key):
            for rule in templates.peer_rules[workload]:
                if isinstance(rule, Apart) and not rule.by_zone:
                    holders.setdefault(rule, []).append(workload)
        self.first_free_bit = 2 * len(holders)

        marks, avoids = dict.fromkeys(self.pods, 0), dict.fromkeys(self.pods, 0)
        for at, (rule, holding) in enumerate(holders.items()):
            has_rule, is_peer = 1 << 2 * at, 2 << 2 * at
            for workload in holding:
                marks[workload] |= has_rule
                avoids[workload] |= is_peer
            for workload in rule.peers:
                if not workload.is_daemon:
                    marks[workload] |= is_peer
                    avoids[workload] |= has_rule

        self.of = {}
        for w in self.pods:
            cpu, memory, pods, gpus, *others = templates.resources.requests[w]
            self.of[w] = Shape(cpu, memory, pods, gpus, marks[w], avoids[w], tuple(others))
        self.demand = Demand(((self.of[w], w.replicas) for w in self.pods), self.others)
