"""The empty nodes of some pools, numbered from 0, and which of them each pod may use."""

from collections import deque
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

from catalog.planning import filters
from catalog.planning.constraints import UNKNOWN, Zone
from catalog.planning.filters.base import Node, PeerRule
from catalog.planning.model import NodeTemplate, Pool, Workload
from catalog.planning.resources import CPU, EPHEMERAL_STORAGE, MEMORY, Resources, fits
from catalog.planning.scheduling.preferences import soft_rules
from catalog.planning.templates import Templates
from catalog.platforms.labels import is_users_label

NO_DOMAIN = -1


class EmptyNode(NamedTuple):
    """Any node of one pool in one zone."""

    node: Node
    available: Resources
    takes: frozenset[Workload]
    """The workloads that pass its filters, and fit it while it is empty."""


class EmptyNodes:
    """Shows any pool's nodes to all the pods, since nothing ties a pod to its own pool."""

    def __init__(self, templates: Templates) -> None:
        self.templates = templates
        self.soft_rules = {
            of_all: soft_rules(templates.pods, spreads_all_pods=of_all) for of_all in (False, True)
        }
        self._known: dict[tuple[NodeTemplate, Zone], EmptyNode] = {}

    def of(self, template: NodeTemplate, zone: Zone) -> EmptyNode:
        if (template, zone) not in self._known:
            node, available = self._node(template, zone), self._available(template)
            takes = frozenset(
                workload
                for workload in self.templates.pods
                if fits(self.templates.resources.requests[workload], available)
                and workload.gpu_maker in (None, template.offer.gpu_maker)
                and not filters.refusal(workload, node)
            )
            self._known[template, zone] = EmptyNode(node, available, takes)
        return self._known[template, zone]

    def _node(self, template: NodeTemplate, zone: Zone) -> Node:
        """A custom label is there only if the pool sets it."""
        node = self.templates.node(template.offer, zone)
        labels = {
            key: None if value is UNKNOWN and is_users_label(key) else value
            for key, value in node.labels.items()
        }
        taints = () if self.templates.rules.may_lack_tolerations else template.taints
        return node._replace(labels={**labels, **template.labels}, taints=taints, is_named=True)

    def _available(self, template: NodeTemplate) -> Resources:
        """A template counts only the resources that its own pods request, so this adds the rest."""
        names, offer = self.templates.resources.names, template.offer
        if template.resource_names == names:
            return template.available
        whole = self.templates.resources.available(offer, [0] * len(names), is_named=False)
        amounts = dict(zip(names, whole, strict=True))
        amounts[EPHEMERAL_STORAGE] = offer.disks[0].allocatable_bytes
        amounts |= zip(template.resource_names, template.available, strict=True)
        return Resources(*(amounts[name] for name in names))


class Domains(NamedTuple):
    """The hosts or zones over which a rule counts pods."""

    of_node: Sequence[int]
    """Each node's domain, numbered from 0. NO_DOMAIN for a node that the rule does not count."""
    size: int


class Cluster:
    def __init__(
        self, pools: Sequence[Pool], empty_nodes: EmptyNodes, margin: float = 0, turn: int = 0
    ) -> None:
        """`margin` is a share of each node's CPU and memory that pods do not get.

        The cloud chooses which of a pool's zones get its extra nodes. Each `turn` moves them on,
        by another distance in each pool.
        """
        self._pools, self._empty_nodes = pools, empty_nodes
        self.requests = empty_nodes.templates.resources.requests
        self.peer_rules = empty_nodes.templates.peer_rules
        self.soft_rules = empty_nodes.soft_rules
        self.nodes: list[EmptyNode] = []
        self.pool_of: list[int] = []
        self.alike: list[tuple[EmptyNode, range]] = []
        """The nodes of each pool in each zone."""
        amounts: list[Sequence[int]] = []
        shift = 0
        # In a fixed order, so that a trial goes the same way however the pools are listed.
        for at, pool in sorted(enumerate(pools), key=lambda each: _identity(each[1])):
            counts = deque(pool.nodes_by_zone.values())
            if min(counts) < max(counts):
                counts.rotate(shift := shift + turn)
            for zone, count in zip(pool.nodes_by_zone, counts, strict=True):
                empty, first = empty_nodes.of(pool.template, zone), len(self.nodes)
                self.alike.append((empty, range(first, first + count)))
                self.nodes += [empty] * count
                self.pool_of += [at] * count
                amounts += [self._less(margin, empty)] * count
        self.available = list(zip(*amounts, strict=True))
        """For each resource, what each node has."""
        self.zone_of = [each.node.zone for each in self.nodes]
        zones = list(dict.fromkeys(self.zone_of))
        self.zones = Domains([zones.index(zone) for zone in self.zone_of], len(zones))
        self.hosts = Domains(range(len(self.nodes)), len(self.nodes))
        offers = [each.node.offer for each in self.nodes]
        self.allocatable = [
            (max(1, offer.available_cpu_millicores), max(1, offer.available_memory_bytes))
            for offer in offers
        ]
        self._usable: dict[Workload, list[int]] = {}
        self._counted: dict[PeerRule, tuple[bool, ...]] = {}
        self._domains: dict[tuple[bool, tuple[bool, ...], tuple[int, ...]], Domains] = {}

    def _less(self, margin: float, empty: EmptyNode) -> Sequence[int]:
        """No margin takes away the room for a node's largest pod."""
        amounts = list(empty.available)
        for resource in (CPU, MEMORY) if margin else ():
            largest = max((self.requests[each][resource] for each in empty.takes), default=0)
            amounts[resource] = max(largest, int(amounts[resource] * (1 - margin)))
        return amounts

    def usable(self, workload: Workload) -> list[int]:
        if workload not in self._usable:
            self._usable[workload] = [
                node for empty, nodes in self.alike if workload in empty.takes for node in nodes
            ]
        return self._usable[workload]

    def possible_zones(self, workload: Workload) -> set[Zone]:
        """Those where some pool could have a node for it, whether or not it has."""
        return {
            zone
            for pool in self._pools
            for zone in pool.template.zones
            if workload in self._empty_nodes.of(pool.template, zone).takes
        }

    def domains(self, rule: PeerRule, lost: tuple[int, ...]) -> Domains:
        """A lost node has left the cluster, so it is in no domain."""
        if (counted := self._counted.get(rule)) is None:
            counted = tuple(rule.counts_on(empty.node) for empty, _ in self.alike)
            self._counted[rule] = counted
        key = rule.by_zone, counted, lost
        if (domains := self._domains.get(key)) is None:
            numbers: dict[int | Zone, int] = {}
            of_node = [NO_DOMAIN] * len(self.nodes)
            nodes = {node for _, alike in compress(self.alike, counted) for node in alike}
            for node in nodes.difference(lost):
                domain = self.zone_of[node] if rule.by_zone else node
                of_node[node] = numbers.setdefault(domain, len(numbers))
            domains = self._domains[key] = Domains(of_node, len(numbers))
        return domains


def _identity(pool: Pool) -> tuple[str, ...]:
    template = pool.template
    return pool.offer.instance_type, str((pool.nodes_by_zone, template.labels, template.taints))
